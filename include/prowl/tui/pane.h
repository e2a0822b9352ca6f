// What a pane provides, and what it may ask of the explorer.
//
// Most panes only put a table in their list, in `refresh`: the explorer then does for them every operation
// that they leave NULL or decline. A pane is opened when first shown, and refreshed only when it is about
// to be drawn or used.
#ifndef PROWL_TUI_PANE_H
#define PROWL_TUI_PANE_H

#include "prowl/tui/list/list.h"

#define UNUSED __attribute__((unused))

// What has happened since a pane was last refreshed. Each of the first two comes with all below it.
enum change {
    // The first refresh, or a reload. The old result is freed once this refresh returns.
    CHANGE_PROFILE = 1 << 0,
    // A new event or selection. The old costs are gone: free tables built on them without reading them.
    CHANGE_COSTS = 1 << 1,
    CHANGE_QUERY = 1 << 2,    // grouping, or what percentages are relative to
    CHANGE_FUNCTION = 1 << 3, // the selected function or cycle may be another
};

enum mouse_kind { MOUSE_PRESS, MOUSE_DOUBLE, MOUSE_DRAG, MOUSE_RELEASE, MOUSE_WHEEL_UP, MOUSE_WHEEL_DOWN };

// Within the area last drawn. A drag stays with the pane where it began, and may leave that area.
struct mouse {
    enum mouse_kind kind;
    int x, y;
};

struct pane_type {
    const char *name;  // as bindings name it, such as "source"
    const char *title; // NULL for a pane without a title line
    // For the status line, most useful first, with two blanks between hints. An action's name stands for
    // its key: "{open} follow".
    const char *hints;
    size_t state_size; // of `pane->state`, which starts zeroed

    void (*refresh)(struct pane *pane, unsigned changes);

    // All the rest are optional.

    // Frees what the state holds.
    void (*close)(struct pane *pane);
    // The area is blank, and at least 1 by 1.
    void (*draw)(struct pane *pane, struct area area);
    // Draws one cell of the list, scrolled left by `list.shift` if it is text; false leaves it to the list.
    // The cursor and other emphasis are added afterwards.
    bool (*draw_cell)(struct pane *pane, size_t row, size_t column, struct area cell);
    // The rows it wants, out of the screen's; 0 hides it. For the strip, a bottom pane or an overlay.
    int (*height)(struct pane *pane, int screen_height);

    // False passes the request on to the list, and then to the action's own handler.
    bool (*act)(struct pane *pane, struct request request);
    // False passes it on: a list moves its cursor, the wheel scrolls, and a double click is ACTION_OPEN.
    bool (*mouse)(struct pane *pane, struct mouse mouse);
    // Goes to a match of `pane->search`. SEARCH_HERE comes with each key typed. False if there is none.
    bool (*search)(struct pane *pane, enum search_move move);
    // For a pane whose place is more than its list's row: remembers it as a search starts, or goes back.
    void (*search_origin)(struct pane *pane, bool go_back);
    // The user has moved the list's cursor to another row, by whatever means.
    void (*moved)(struct pane *pane);
    // Called every few milliseconds while `pane->busy`, to check on work in the background. True redraws.
    bool (*poll)(struct pane *pane);

    // What the cursor is on: for following, details, copying, editing, and focus, ignore and hide.
    struct row (*current)(struct pane *pane);
    // These append raw text. The title replaces the whole default: title, position and subject.
    void (*describe_title)(struct pane *pane, struct text *out);
    // Appending nothing leaves the default, which is the current function's full name and place.
    void (*describe_status)(struct pane *pane, struct text *out);
    // Lines for the details page, put before those about the current function.
    void (*describe_details)(struct pane *pane, struct text *out);
};

struct pane {
    const struct pane_type *type;
    struct explorer *explorer;
    void *state;
    struct list list;       // unused while it has no table
    struct pattern *search; // to be highlighted; NULL for none
    bool focused;
    bool busy; // set and cleared by the pane

    // The explorer's own.
    unsigned changes;
    struct area area; // empty while it is out of sight
    bool titled, drawn;
    int status_width; // the most that its status has taken since it got the focus
};

enum tab_id { TAB_CALLS, TAB_TREE, TAB_FLAME, TAB_TIMELINE, TAB_GRAPH, TAB_SUMMARY, TAB_COUNT };

const struct result *pane_result(const struct pane *pane);
// Its function is NO_ID only while the selection has no functions.
const struct query *pane_query(const struct pane *pane);
// Whether the user picked the selected function, or it is merely the costliest.
bool pane_function_is_chosen(const struct pane *pane);
const struct text_style *pane_text_style(const struct pane *pane);

static inline const struct costs *pane_costs(const struct pane *pane) {
    return pane_result(pane)->costs[SIDE_CURRENT];
}

// The cursor of `pane` is now on this function: the other panes follow. `cycle` is mostly 0.
void pane_select(struct pane *pane, uint32_t function, uint32_t cycle);
// Selects a function in every pane, this one too, and remembers the old place for going back.
void pane_follow(struct pane *pane, uint32_t function, uint32_t cycle);
// Follows a function, and shows it in the Calls tab.
void pane_show_function(struct pane *pane, uint32_t function);
// Gives the focus back from the strip, or closes the overlay.
void pane_leave(struct pane *pane);

// These two compute new costs at once. The caller is refreshed later like any pane, so until it returns
// it must not use the old costs or its table.
void pane_set_window(struct pane *pane, struct window window);
// One flag for each of the profile's own parts.
void pane_set_parts(struct pane *pane, const bool *active, bool only);

// Shown in the status line until the next key.
PRINTF_LIKE(2) void pane_message(struct pane *pane, const char *format, ...);

// An overlay covers the tab's panes until it is closed. On a table's rows, ACTION_OPEN goes to the function.
void pane_show_view(struct pane *pane, const char *view_name);

// The last moment that any pane pointed at, which ties the strip, the Timeline and lists of timed rows
// together. `serial` rises with each call of `pane_point_at`, and is 0 before the first.
struct moment {
    struct row row; // without its file
    unsigned serial;
};

struct moment pane_moment(const struct pane *pane);
void pane_point_at(struct pane *pane, struct row row);

#endif
