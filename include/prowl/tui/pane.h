// What a pane provides, and what it may ask for.
//
// A pane knows nothing of the explorer. It reads its own copies of the result and the query, and whatever it
// asks for is an order that is carried out once its code has returned. So that code can run on any thread:
// all but drawing and plain motions does run as a job, and may take as long as it needs. Meanwhile the screen
// keeps the pane's last picture.
//
// Most panes only name a view, and put its table in their list. What they leave NULL or decline is then
// done for them.
#ifndef PROWL_TUI_PANE_H
#define PROWL_TUI_PANE_H

#include "prowl/tui/input/keys.h"
#include "prowl/tui/list/list.h"
#include "prowl/view/views.h"

#define UNUSED __attribute__((unused))

// What has happened since a pane was last refreshed. Each of the first two comes with the two below them.
enum change {
    CHANGE_PROFILE = 1 << 0,  // the first refresh, a reload or growth: ids may mean something else
    CHANGE_COSTS = 1 << 1,    // another result
    CHANGE_QUERY = 1 << 2,    // grouping, or what percentages are relative to
    CHANGE_FUNCTION = 1 << 3, // the selected function or cycle may be another
    CHANGE_ORDER = 1 << 4,    // the query's order replaces the one that the user gave the list
    CHANGE_OWN = 1 << 5,      // the pane asked for it with `pane_renew`
};

struct pane;

struct pane_type {
    const char *name;  // as bindings name it, such as "source"
    const char *title; // NULL for a pane without a title line
    // For the status line, most useful first, with two blanks between hints. An action's name stands for
    // its key: "{open} follow".
    const char *hints;
    size_t state_size; // of `pane->state`, which starts zeroed
    bool fills_height; // so that a new height is a CHANGE_OWN

    // For a pane that shows a table: the view to build for these changes, or NULL if its table stays. It may
    // adjust the query. The old table stays in use while a job builds the new one, so this and `refresh` run
    // on the key loop, and must be quick.
    const struct view *(*view)(struct pane *pane, unsigned changes, struct query *query);
    // Catches up with `pane->result` and `pane->query`. `table` is the view's, to be taken over, or NULL.
    void (*refresh)(struct pane *pane, unsigned changes, struct table *table);

    // All the rest are optional.

    // Frees what the state holds.
    void (*close)(struct pane *pane);
    // The area is blank, and at least 1 by 1. Each job ends with a draw, so what this caches is made there.
    void (*draw)(struct pane *pane, struct area area);
    // Draws one cell of the list, scrolled left by `list.shift` if it is text; false leaves it to the list.
    // The cursor and other emphasis are added afterwards.
    bool (*draw_cell)(struct pane *pane, size_t row, size_t column, struct area cell);
    // The rows it wants, out of the screen's; 0 hides it. For the strip, a bottom pane or an overlay.
    int (*height)(struct pane *pane, int screen_height);

    // False passes the request on to the list, and then to the action's own handler.
    bool (*act)(struct pane *pane, struct request request);
    // False passes it on: a list moves its cursor, the wheel scrolls, and a double click is ACTION_OPEN.
    // The place is within the area last drawn; a drag stays with the pane where it began, and may leave that.
    bool (*mouse)(struct pane *pane, struct mouse mouse);
    // Goes to a match of `pane->search`. SEARCH_HERE comes with each key typed. False if there is none.
    bool (*search)(struct pane *pane, enum search_move move);
    // For a pane whose place is more than its list's row: remembers it as a search starts, or goes back.
    void (*search_origin)(struct pane *pane, bool go_back);
    // The user has moved the list's cursor to another row, by whatever means.
    void (*moved)(struct pane *pane);

    // What the cursor is on: for following, details, copying, editing, and focus, ignore and hide.
    struct row (*current)(struct pane *pane);
    // These append raw text. The title replaces the whole default: title, position and subject.
    void (*describe_title)(struct pane *pane, struct text *out);
    // Appending nothing leaves the default, which is the current function's full name and place.
    void (*describe_status)(struct pane *pane, struct text *out);
    // Lines for the details page, put before those about the current function.
    void (*describe_details)(struct pane *pane, struct text *out);
};

// The last moment that any pane pointed at, which ties the strip, the Timeline and lists of timed rows
// together. `serial` rises with each ORDER_POINT, and is 0 before the first.
struct moment {
    struct row row; // without its file
    unsigned serial;
    bool is_return; // the user has been there, so it needs no closer look
};

enum order_kind {
    ORDER_SELECT,      // the cursor is now on the row's function, and the other panes follow
    ORDER_SUGGEST,     // likewise, unless one is selected; the user hasn't chosen it
    ORDER_FOLLOW,      // selects it in every pane, and remembers the old place for going back
    ORDER_SHOW,        // follows it, and shows it in the list of functions
    ORDER_SHOW_SOURCE, // follows it, and goes to its source
    ORDER_POINT,       // makes the row the moment
    ORDER_DEPART,      // remembers the row, which is timed, for going back
    ORDER_GROUP,       // groups by `value`; with a text, lists the group of that name
    ORDER_CHOOSE,      // adds the rule of kind `value`; without a text, drops such rules
    ORDER_NARROW,      // narrows as the choices do
    ORDER_LEAVE,       // gives the focus back from the strip, or closes the overlay
    ORDER_SAY,         // shows the text in the status line until the next key, in the style `value`
    ORDER_VIEW,        // opens the view of that name as an overlay
    ORDER_DETAILS,     // shows the text as the details page
    ORDER_PROMPT,      // opens the command line with the text
    ORDER_EDIT,        // opens the file of that name at line `value`
};

struct order {
    enum order_kind kind;
    struct row row;
    unsigned value;
    char *text; // may be NULL
    struct choices choices;
};

struct pane {
    const struct pane_type *type;
    void *state;
    struct list list;       // unused while it has no table
    struct pattern *search; // to be highlighted; NULL for none
    size_t search_row;      // the list's, when the search being typed began
    bool search_failed;

    // As of the last refresh. The function is NO_ID only while none has a cost or, in the list of functions,
    // until that has suggested one.
    const struct result *result;
    struct query query;
    const struct result *previous; // during a refresh, the result until then; NULL in the first
    // As of now.
    struct text_style style;
    struct moment moment;
    int width, height, screen_width;
    bool focused;
    bool function_chosen; // by the user; else it is merely the costliest
    bool function_listed; // it is under the cursor of the list of functions

    VEC(struct order) orders;
    const char *hints; // in place of its type's; mostly NULL
    bool wants_renewal;
    bool is_bare; // it has nothing worth its rows, and gives them up unless it has the focus
};

static inline const struct costs *pane_costs(const struct pane *pane) {
    return pane->result->costs[SIDE_CURRENT];
}

struct row pane_current(struct pane *pane);
// Appends "NAME 3/214".
void describe_list_position(struct pane *pane, const char *name, struct text *out);
// Likewise, and then the table's subject.
void describe_list_title(struct pane *pane, const char *name, struct text *out);

// Copies the text.
void pane_order(struct pane *pane, enum order_kind kind, unsigned value, const char *text);
// An order about a function; NO_ID does nothing. `cycle` is mostly 0.
void pane_order_function(struct pane *pane, enum order_kind kind, uint32_t function, uint32_t cycle);
void pane_point_at(struct pane *pane, struct row row);
PRINTF_LIKE(2) void pane_message(struct pane *pane, const char *format, ...);
// Takes over the choices.
void pane_narrow(struct pane *pane, struct choices choices);
void pane_set_window(struct pane *pane, struct window window);
// One flag for each of the profile's own parts. With `only`, parts that appear later don't count.
void pane_set_parts(struct pane *pane, const bool *active, bool only);

// Asks for a refresh with CHANGE_OWN.
static inline void pane_renew(struct pane *pane) {
    pane->wants_renewal = true;
}

#endif
