// The one list widget: shows any table, with a cursor, scrolling, search, a filter and sorting.
#ifndef PROWL_TUI_LIST_LIST_H
#define PROWL_TUI_LIST_LIST_H

#include "prowl/tui/draw/canvas.h"
#include "prowl/tui/list/scroller.h"
#include "prowl/view/format.h"

enum search_move { SEARCH_PREVIOUS = -1, SEARCH_HERE, SEARCH_NEXT };

// Where a column was last drawn.
struct list_column {
    size_t column;
    int x, width;
};

// Of the main cost in all the rows before one.
struct running_total {
    uint64_t wrapped; // a difference of two is exact unless it overflows,
    double rough;     // which this tells
    size_t misfits;   // rows whose costs can't be added to others
};

// A zeroed list is empty.
struct list {
    struct table *table; // owned; NULL for none
    unsigned tables;     // that it has had
    struct scroller scroller;
    int shift;       // columns of text scrolled out to the left
    bool no_heading; // leaves out the column titles

    bool visual;
    size_t anchor; // the other end of the visual selection

    VEC(struct running_total) totals; // by row, while there is such a selection
    struct pattern *filter;
    const struct pattern *prefiltered; // what a job has filtered the next table by already
    struct column sorted_by; // the user's choice, kept for later tables; without a title if there is none
    bool reversed;

    int first_line;  // of the rows in view: 1 under a heading
    VEC(int) widths; // by column: the widest cell seen, so that columns hold still while scrolling
    VEC(struct list_column) placed;
};

enum list_place {
    LIST_START, // centre the cursor on the table's `start_row`
    LIST_KEEP,  // keep the cursor's row number and the scrolling
};

// Frees the old table, and gives the new one the user's filter and order. `table` may be NULL.
void list_set_table(struct list *list, struct table *table, enum list_place place);
// An empty list with the same filter and order, with which a job can prepare a table.
struct list list_arranged_like(const struct list *list);
void list_free(struct list *list);

static inline size_t list_count(const struct list *list) {
    return list->table ? list->table->rows.count : 0;
}

// The row under the cursor; ROW_DEFAULT in an empty list.
struct row list_row(struct list *list);
// Moves the cursor, and centres it if it was out of view. SIZE_MAX, for "not found", does nothing.
void list_move_to(struct list *list, size_t row);
// The rows of the visual selection, or else the cursor's, both ends included. The list must not be empty.
void list_selection(const struct list *list, size_t *first, size_t *last);
// The column that has the bar and the heat colour, or SIZE_MAX.
size_t list_main_column(const struct list *list);

// Motions, sorting and visual selection. False if the action means nothing to a list.
bool list_act(struct list *list, struct request request);
// Wraps around. False if no row matches.
bool list_search(struct list *list, const struct pattern *pattern, enum search_move move);
// Takes over the pattern; NULL shows every row.
void list_set_filter(struct list *list, struct pattern *pattern);
void list_sort(struct list *list, size_t column, bool reversed);

// Moves the cursor to a row, and is then true; or sorts by the column whose title is there.
bool list_click(struct list *list, int x, int y);
// Appends how many rows the visual selection has, and their summed cost where that means something.
void list_describe_selection(struct list *list, const struct text_style *text_style, struct text *out);

#endif
