// The explorer's state, and the plainest things done to it. It has no terminal: keystrokes go in, and a
// canvas comes out. What must happen outside is left in `effects` for whoever runs it.
#ifndef PROWL_TUI_EXPLORER_H
#define PROWL_TUI_EXPLORER_H

#include "prowl/tui/draw/theme.h"
#include "prowl/tui/input/prompt.h"
#include "prowl/tui/panel.h"
#include "prowl/tui/request.h"
#include "prowl/tui/tabs.h"

// Work that has lasted this many nanoseconds is shown, and Esc then cancels it.
#define NOTICEABLE_WAIT INT64_C(150000000)

struct settings {
    struct text_style style;
    bool ascii, colour, mouse, strip, watch;
    int escape_wait; // milliseconds
    struct theme theme;
    struct keymap keymap;
};

enum divider { DIVIDER_NONE, DIVIDER_SIDE, DIVIDER_UPPER, DIVIDER_BOTTOM, DIVIDER_COUNT };

struct tab_state {
    struct panel *panels[SLOT_COUNT]; // opened on first use
    enum slot focus;
    bool zoomed;
    int moved[DIVIDER_COUNT]; // how far the user has moved each, in cells
    int at[DIVIDER_COUNT];    // where each was last drawn
};

// Somewhere to come back to.
struct waypoint {
    bool valid;
    struct query query;
    enum tab_id tab;
    enum slot focus;
    size_t row;
    struct row place; // in the Timeline; else it is not timed
};

typedef VEC(struct waypoint) waypoint_vec;

// A keystroke or, if `command` is set, a command line.
struct input_item {
    struct keystroke stroke;
    char *command;
    bool seen; // the user had seen what the keys before it did
};

// Keys that don't yet make an action.
struct pending_keys {
    struct key_sequence sequence;
    int count;
    void (*wants_letter)(struct explorer *explorer, keycode letter);
};

struct pointer {
    struct panel *held;   // gets the drag
    enum divider divider; // or this does
};

typedef VEC(struct choices) choices_vec;

struct effects {
    bool quit, suspend, repaint;
    char *copy;    // text for the clipboard
    char *edit;    // a file for the editor
    uint32_t line; // in that file
};

// How a load comes to be shown.
enum arrival {
    ARRIVAL_ASKED,  // the user waits for it, and may cancel it
    ARRIVAL_GROWTH, // in parts, which the user can pause
    ARRIVAL_LINES,  // it only adds the lines to a profile on show
};

struct growth_state {
    struct partial shown; // that of the result; its `loaded` is NULL once the profile is whole
    struct partial taken; // likewise, of the explorer's `loaded`
    struct partial next;  // its `loaded` is owned, and NULL until there is a newer one
    bool next_is_whole;
    bool paused;
    int64_t taken_at;
    struct id_map mentioned; // kinds of diagnostic
};

enum duty { DUTY_LOADING, DUTY_COSTING, DUTY_WRITING, DUTY_COUNT };

struct explorer {
    const struct explorer_request *request;
    struct job_queue *jobs;
    struct job *duties[DUTY_COUNT]; // NULL for those not under way

    enum arrival arrival;
    struct growth_state growth;
    char *file; // opened instead of those on the command line; may be NULL

    // What is wanted; `result` follows by way of a job.
    struct loaded *loaded;
    struct choices choices;
    struct code_paths code_paths;
    bool advised;         // they have the rules that the profile is best opened with
    bool outdated;        // that job is still to be started
    enum verdict verdict; // on the rule last tried
    choices_vec undo, redo;

    const struct result *result; // NULL until the first is ready
    struct query query;
    bool function_chosen; // by the user; else the selection stays on the top row as costs change
    struct moment moment;
    struct diagnostics errors; // why there is no first result

    struct settings settings;
    struct diagnostics config_problems;
    bool configured, checked; // the config file has run; the command line has been found to fit
    bool confined;            // refuses to write files or name programs, so that any keys at all can be tried
    string_vec written;       // files, which a reload leaves out
    uint64_t loaded_print, seen_print; // fingerprints of the files; 0 until they are watched

    struct tab_state tabs[TAB_COUNT];
    enum tab_id tab;
    bool strip_focused;
    struct panel *strip;
    VEC(struct panel *) panels;   // all that are open, owned
    VEC(struct panel *) overlays; // the last is on top
    VEC(struct panel *) closed;   // to be freed once their own code has returned

    waypoint_vec back, forward;
    struct waypoint marks['z' - 'a' + 1];

    VEC(struct input_item) held; // waiting for the work that earlier keys began
    int64_t key_at;              // when the last came; 0 before the first
    struct pending_keys pending;
    struct pointer pointer;
    struct prompt prompt;
    struct text message;
    style message_look;
    bool shown; // a frame was drawn since the last key that was no motion
    struct effects effects;

    struct canvas canvas;
    enum charset charset; // the best that the terminal has
    int text_cursor;      // its column on the last row; -1 while no prompt is open
};

// What an action does unless the pane handles it. The pane is NULL if the action doesn't wait for one.
typedef void action_handler(struct explorer *explorer, struct pane *pane, struct request request);

PRINTF_LIKE(3) void explorer_say(struct explorer *explorer, style look, const char *format, ...);
// Marks every pane as stale; `except` may be NULL.
void explorer_announce(struct explorer *explorer, enum change change, const struct panel *except);
// Brings a pane up to date in all that needs no refresh, unless it is lent.
void explorer_brief(struct explorer *explorer, struct panel *panel);
// The function of `result` that a pane means by an id of its own, older, result.
uint32_t explorer_function(const struct explorer *explorer, const struct pane *pane, uint32_t function);
// The load that the user is waiting for, or NULL.
static inline struct job *explorer_awaited_load(const struct explorer *explorer) {
    return explorer->arrival == ARRIVAL_ASKED ? explorer->duties[DUTY_LOADING] : NULL;
}
// Whether the lines of the profile on show are still being read.
static inline bool explorer_awaits_lines(const struct explorer *explorer) {
    return explorer->result->profile->lacks_places &&
           (explorer->duties[DUTY_LOADING] || explorer->loaded != loaded_source(explorer->result->loaded));
}
// Nanoseconds that the oldest work on show has taken so far; -1 if there is none.
int64_t explorer_waited(const struct explorer *explorer);

struct panel *explorer_open_panel(struct explorer *explorer, const struct pane_type *type);
// It is freed later, by `explorer_free_closed`.
void explorer_close_panel(struct explorer *explorer, struct panel *closed);
void explorer_free_closed(struct explorer *explorer);
// NULL for an empty slot.
struct panel *explorer_slot(struct explorer *explorer, enum tab_id tab, enum slot slot);
// The pane of a type that some tab has.
struct panel *explorer_panel(struct explorer *explorer, const struct pane_type *type);
struct panel *explorer_focused(struct explorer *explorer);

// Shows the tab that has such a pane, and gives that the focus.
struct panel *explorer_enter(struct explorer *explorer, const struct pane_type *type);
void explorer_show_tab(struct explorer *explorer, enum tab_id tab);
// Replaces an overlay of the same type. Returns its state, to be filled in.
void *explorer_open_overlay(struct explorer *explorer, const struct pane_type *type);
void explorer_close_overlays(struct explorer *explorer, size_t keep);
// Closes the top overlay, or gives the focus back from the strip.
void explorer_leave(struct explorer *explorer);

// With `headings`, lines that aren't indented stand out.
void show_page(struct explorer *explorer, const char *title, const char *raw_lines, bool headings);
bool show_view(struct explorer *explorer, const char *name, struct text *error);

#endif
