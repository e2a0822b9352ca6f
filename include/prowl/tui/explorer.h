// The explorer without a terminal: keystrokes go in, and a canvas comes out. What must happen outside is
// left in `effects` for whoever runs it.
#ifndef PROWL_TUI_EXPLORER_H
#define PROWL_TUI_EXPLORER_H

#include "prowl/tui/draw/theme.h"
#include "prowl/tui/input/prompt.h"
#include "prowl/tui/loop.h"
#include "prowl/tui/tabs.h"

struct settings {
    struct text_style style;
    bool ascii, colour, mouse, strip, watch;
    int escape_wait; // milliseconds
    struct theme theme;
    struct keymap keymap;
};

enum divider { DIVIDER_NONE, DIVIDER_SIDE, DIVIDER_UPPER, DIVIDER_BOTTOM, DIVIDER_COUNT };

struct tab_state {
    struct pane *panes[SLOT_COUNT]; // opened on first use
    enum slot focus;
    bool zoomed;
    int moved[DIVIDER_COUNT]; // how far the user has moved each, in cells
    int at[DIVIDER_COUNT];    // where each was last drawn
};

// Somewhere to come back to.
struct waypoint {
    bool valid;
    uint32_t function, cycle;
    enum grouping grouping;
    char *group;
    enum tab_id tab;
    enum slot focus;
    size_t row;
};

typedef VEC(struct waypoint) waypoint_vec;

// Keys that don't yet make an action.
struct pending_keys {
    struct key_sequence sequence;
    int count;
    void (*wants_letter)(struct explorer *explorer, keycode letter);
};

// A search or filter that is being typed. It is applied once a frame, however many keys came.
struct typed_search {
    size_t origin; // the list's row when it began
    bool behind;   // the line has changed since
    bool failed;
    struct text error;
};

struct pointer {
    struct pane *held;    // gets the drag
    enum divider divider; // or this does
};

struct effects {
    bool quit, suspend, repaint, reload;
    char *copy;    // text for the clipboard
    char *edit;    // a file for the editor
    uint32_t line; // in that file
};

struct explorer {
    const struct result *result;
    struct query query;   // owns its group
    bool function_chosen; // by the user; else the selection stays on the top row as costs change
    struct choices choices;
    struct code_paths code_paths;
    VEC(struct choices) undo;
    enum verdict verdict; // on the last rule tried
    struct moment moment;
    struct settings settings;
    struct diagnostics config_problems;
    bool confined; // refuses to write files or name programs, so that any keys at all can be tried

    struct tab_state tabs[TAB_COUNT];
    enum tab_id tab;
    struct pane *strip;
    bool strip_focused;
    VEC(struct pane *) panes;    // all that are open, owned
    VEC(struct pane *) overlays; // the last is on top
    VEC(struct pane *) closed;   // overlays to free once their own code has returned

    waypoint_vec back, forward;
    struct waypoint marks['z' - 'a' + 1];

    struct pending_keys pending;
    struct pointer pointer;
    struct prompt prompt;
    struct typed_search typed;
    struct text message;
    style message_look;
    struct text activity; // work in the background, for the status line
    struct effects effects;

    struct canvas canvas;
    enum charset charset; // the best that the terminal has
    int text_cursor;      // its column on the last row; -1 while no prompt is open
};

// Takes over the result, and runs the request's config file and commands.
struct explorer *explorer_new(const struct result *result, const struct query *query,
                              const struct explorer_request *request, int width, int height);
void explorer_free(struct explorer *explorer);

void explorer_key(struct explorer *explorer, struct keystroke stroke);
void explorer_draw(struct explorer *explorer, int width, int height);

// Whether a pane waits for work in the background.
bool explorer_is_busy(const struct explorer *explorer);
// Checks on that work. True if the screen should be drawn again.
bool explorer_poll(struct explorer *explorer);

// Takes over a new load of the same files, and keeps the user's choices and place.
void explorer_replace(struct explorer *explorer, const struct result *fresh);

PRINTF_LIKE(3) void explorer_say(struct explorer *explorer, style look, const char *format, ...);

#endif
