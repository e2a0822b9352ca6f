// Everything a key can do; handlers.c says how. Bindings, commands, the help page and the manual's check all
// read this table.
#ifndef PROWL_TUI_INPUT_ACTIONS_H
#define PROWL_TUI_INPUT_ACTIONS_H

#include "prowl/base/common.h"

enum action {
    ACTION_DOWN,
    ACTION_UP,
    ACTION_LEFT,
    ACTION_RIGHT,
    ACTION_FIRST,
    ACTION_LAST,
    ACTION_LEFTMOST,
    ACTION_RIGHTMOST,
    ACTION_PAN_LEFT,
    ACTION_PAN_RIGHT,
    ACTION_HALF_DOWN,
    ACTION_HALF_UP,
    ACTION_PAGE_DOWN,
    ACTION_PAGE_UP,
    ACTION_SCROLL_DOWN,
    ACTION_SCROLL_UP,
    ACTION_HIGH,
    ACTION_MIDDLE,
    ACTION_LOW,
    ACTION_CENTRE,
    ACTION_CURSOR_TOP,
    ACTION_CURSOR_BOTTOM,
    ACTION_NEXT_BLOCK,
    ACTION_PREVIOUS_BLOCK,
    ACTION_NEXT_COSTLY,
    ACTION_PREVIOUS_COSTLY,
    ACTION_NEXT_SLOW_FRAME,
    ACTION_PREVIOUS_SLOW_FRAME,
    ACTION_NEXT_ITEM,
    ACTION_PREVIOUS_ITEM,
    ACTION_HOTTEST,
    ACTION_OPEN,
    ACTION_DEFINITION,
    ACTION_CANCEL,
    ACTION_VISUAL,
    ACTION_TOGGLE,
    ACTION_FOLD,
    ACTION_UNFOLD,
    ACTION_FOLD_ALL,
    ACTION_UNFOLD_ALL,
    ACTION_EXPAND,
    ACTION_ZOOM_IN,
    ACTION_ZOOM_OUT,
    ACTION_FIT,
    ACTION_MODE,
    ACTION_INVERT,
    ACTION_SORT,
    ACTION_REVERSE,

    ACTION_BACK,
    ACTION_FORWARD,
    ACTION_MARK,
    ACTION_GO_TO_MARK,
    ACTION_SEARCH,
    ACTION_NEXT_MATCH,
    ACTION_PREVIOUS_MATCH,
    ACTION_FILTER,
    ACTION_NEXT_PANE,
    ACTION_PREVIOUS_PANE,
    ACTION_PANE_LEFT,
    ACTION_PANE_DOWN,
    ACTION_PANE_UP,
    ACTION_PANE_RIGHT,
    ACTION_ZOOM_PANE,
    ACTION_TALLER,
    ACTION_SHORTER,
    ACTION_WIDER,
    ACTION_NARROWER,
    ACTION_EQUALISE,
    ACTION_NEXT_TAB,
    ACTION_PREVIOUS_TAB,
    ACTION_STRIP,
    ACTION_PERCENT,
    ACTION_RELATIVE,
    ACTION_PICK_EVENT,
    ACTION_PICK_SECOND,
    ACTION_PICK_PARTS,
    ACTION_PICK_LABELS,
    ACTION_NEXT_GROUPING,
    ACTION_CYCLES,
    ACTION_INLINE,
    ACTION_FOCUS,
    ACTION_IGNORE,
    ACTION_HIDE,
    ACTION_UNDO,
    ACTION_REDO,
    ACTION_DETAILS,
    ACTION_WARNINGS,
    ACTION_COPY,
    ACTION_EDIT,
    ACTION_RELOAD,
    ACTION_PAUSE,
    ACTION_REDRAW,
    ACTION_SUSPEND,
    ACTION_COMMAND,
    ACTION_HELP,
    ACTION_CLOSE,
    ACTION_QUIT,

    // Bound in one pane only.
    ACTION_ONLY_PART,
    ACTION_ALL_PARTS,
    ACTION_ONLY_LABEL,
    ACTION_ALL_LABELS,
    ACTION_SPLIT,
    ACTION_ADD_EVENT,
    ACTION_CHANGE_EVENT,
    ACTION_PREVIOUS_SLICE,
    ACTION_PARENT_SLICE,
    ACTION_CHILD_SLICE,
    ACTION_LONGEST_CALL,
    ACTION_LONGEST_MATCH,
    ACTION_TAKER,
    ACTION_SLICE_WINDOW,
    ACTION_SHOW_TRACKS,
    ACTION_DURATIONS,

    ACTION_COUNT,
};

// A count repeats a step that takes a pass over the data at most this often.
enum { MOST_REPEATS = 1000 };

struct request {
    enum action action;
    int count;    // at least 1
    bool counted; // the user typed the count
};

// How soon an action can run, which is also where.
enum pace {
    PACE_JOB,    // as a job, once its pane is up to date
    PACE_MOTION, // on the key loop, on whatever figures the pane shows
    PACE_FREE,   // at once: it needs no pane
};

struct action_info {
    const char *name;
    const char *keys; // default sequences with blanks between them, as in "gg <Home> <C-w>j"
    const char *help;
    enum pace pace;
    // If set, the keys work only in the pane of that name, where they come before the general ones.
    const char *pane;
    const char *section; // starts a section of the help page
};

const struct action_info *action_info(enum action action);
// ACTION_COUNT if there is none of that name.
enum action action_find(const char *name);

#endif
