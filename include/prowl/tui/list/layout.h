// Decides what of a list's visible rows fits: which columns, how wide, and how names are shortened.
#ifndef PROWL_TUI_LIST_LAYOUT_H
#define PROWL_TUI_LIST_LAYOUT_H

#include "prowl/tui/list/list.h"

enum { INDENT_COLUMNS = 2 };

// The rows in view and how they are written.
struct list_page {
    struct list *list;
    const struct text_style *style;
    size_t count; // from `list->scroller.top`

    // Set by `list_place_columns`.
    size_t subject;       // the column that says what a row is; it gets the room, and scrolls sideways
    int bar_x, bar_width; // after the main column; 0 for none
};

// Appends the direction to the title of the column that orders the rows.
void list_add_sort_mark(const struct table *table, size_t column, enum charset charset, struct text *title);

// Fills `list->placed`.
void list_place_columns(struct list_page *page, int width);

struct row_label {
    char *name;        // raw
    struct text shown; // shortened
    struct text tag;   // tells it from a namesake; mostly empty
    uint32_t function;
    int indent, width;
    bool is_text;
};

// One label for each row of the page, from a column of names. No two functions get the same.
struct row_label *list_make_labels(const struct list_page *page, size_t column, int width);
void list_free_labels(struct row_label *labels, size_t count);

#endif
