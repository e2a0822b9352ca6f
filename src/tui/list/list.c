#include "prowl/tui/list/list.h"

#include "prowl/base/checked.h"

#include <math.h>

enum { SHIFT_STEP = 8, MOST_SHIFT = 100000 };

// A line below this share of the costliest in its list is not worth stopping at.
#define LEAST_COSTLY 0.01

static bool is_sortable(const struct column *column) {
    return column->title && *column->title;
}

static bool is_same_column(const struct column *a, const struct column *b) {
    return a->field == b->field && a->type == b->type && a->side == b->side && a->change == b->change;
}

static void apply_order(struct list *list) {
    struct table *table = list->table;
    if (!list->sorted_by.title || table->fixed_order)
        return;
    for (size_t i = 0; i < table->columns.count; i++) {
        if (!is_sortable(&table->columns.items[i]) ||
            !is_same_column(&table->columns.items[i], &list->sorted_by))
            continue;
        if (table->sort_column != i || table->reversed != list->reversed)
            table_sort(table, i, list->reversed);
        return;
    }
}

static void clamp_cursor(struct list *list) {
    size_t last = list_count(list) ? list_count(list) - 1 : 0;
    list->cursor = MIN(list->cursor, last);
    list->top = MIN(list->top, last);
}

void list_set_table(struct list *list, struct table *table, enum list_place place) {
    table_free(list->table);
    list->table = table;
    list->visual = false;
    list->widths.count = 0;
    list->placed.count = 0;
    if (table && list->filter)
        table_filter(table, list->filter);
    if (table)
        apply_order(list);
    if (place == LIST_START) {
        list->cursor = table && !list->filter ? table->start_row : 0;
        list->shift = 0;
        list->recentre = true;
    }
    clamp_cursor(list);
}

void list_free(struct list *list) {
    list_set_table(list, NULL, LIST_KEEP);
    pattern_free(list->filter);
    VEC_FREE(&list->widths);
    VEC_FREE(&list->placed);
}

struct row list_row(struct list *list) {
    return list_count(list) ? table_row(list->table, list->cursor) : ROW_DEFAULT;
}

void list_move_to(struct list *list, size_t row) {
    if (row >= list_count(list))
        return;
    list->cursor = row;
    if (row < list->top || row >= list->top + (size_t)list->page)
        list->recentre = true;
}

void list_selection(const struct list *list, size_t *first, size_t *last) {
    size_t other = list->visual ? list->anchor : list->cursor;
    *first = MIN(other, list->cursor);
    *last = MAX(other, list->cursor);
}

size_t list_main_column(const struct list *list) {
    const struct table *table = list->table;
    if (!table)
        return SIZE_MAX;
    if (table->sort_column != SIZE_MAX && table->columns.items[table->sort_column].type == COLUMN_COST)
        return table->sort_column;
    for (size_t i = 0; i < table->columns.count; i++)
        if (table->columns.items[i].main)
            return i;
    return SIZE_MAX;
}

void list_describe_selection(struct list *list, const struct text_style *text_style, struct text *out) {
    struct table *table = list->table;
    size_t first, last, column = 0;
    list_selection(list, &first, &last);
    text_addf(out, "%zu selected", last - first + 1);
    while (column < table->columns.count && !table->columns.items[column].main)
        column++;
    // Rows of a tree hold each other's costs, and rows of different events have different units.
    if (column == table->columns.count || table->columns.items[column].type != COLUMN_COST)
        return;
    int64_t sum = 0;
    bool overflow = false;
    for (size_t i = first; i <= last; i++) {
        struct row row = table_row(table, i);
        struct cell cell = table_cell(table, i, column);
        if (row.event != NO_ID || (row.indent && table->columns.items[column].sort != SORT_SELF))
            return;
        if (cell.kind == CELL_INTEGER && !row.cycle)
            checked_add(&sum, cell.integer, &overflow);
    }
    const struct result *result = table->result;
    bool is_change = table->columns.items[column].change;
    text_add(out, ": ");
    format_title(out, table, column, text_style->charset);
    text_addf(out, " %s%s", overflow ? "overflows " : "", is_change && sum > 0 ? "+" : "");
    format_cost(out, sum, result_event(result), text_style->charset);
    text_add(out, ", ");
    if (is_change)
        format_change_percent(out, sum, result_scaled_base(result, table->whole[SIDE_BASE]),
                              text_style->precision);
    else
        format_percent(out, sum, table->whole[SIDE_CURRENT], text_style->precision);
}

static size_t offset_row(const struct list *list, size_t row, int64_t by) {
    return (size_t)CLAMP((int64_t)row + by, 0, (int64_t)list_count(list) - 1);
}

static size_t last_top(const struct list *list) {
    return offset_row(list, list_count(list), -MAX(list->page, 1));
}

// Moves the view, and the cursor only if it would be left behind.
static void scroll(struct list *list, int64_t by) {
    list->top = MIN(offset_row(list, list->top, by), last_top(list));
    list->cursor = CLAMP(list->cursor, list->top, offset_row(list, list->top, MAX(list->page, 1) - 1));
}

static void turn_page(struct list *list, int64_t by) {
    list->cursor = offset_row(list, list->cursor, by);
    scroll(list, by);
}

static double row_heat(struct list *list, size_t row) {
    double heat = 0;
    for (size_t i = 0; i < list->table->columns.count; i++)
        if (list->table->columns.items[i].type == COLUMN_COST)
            heat = fmax(heat, fabs(cell_share(list->table, row, i)));
    return heat;
}

static void go_to_costly(struct list *list, int direction, int count) {
    double hottest = 0;
    for (size_t row = 0; row < list_count(list); row++)
        hottest = fmax(hottest, row_heat(list, row));
    for (size_t row = list->cursor; count > 0 && hottest > 0 && offset_row(list, row, direction) != row;) {
        row = offset_row(list, row, direction);
        if (row_heat(list, row) >= hottest * LEAST_COSTLY) {
            list_move_to(list, row);
            count--;
        }
    }
}

void list_sort(struct list *list, size_t column, bool reversed) {
    list->sorted_by = list->table->columns.items[column];
    list->reversed = reversed;
    apply_order(list);
    list->cursor = list->top = 0;
    list->visual = false;
}

static bool sort_by_next(struct list *list) {
    const struct table *table = list->table;
    size_t column = table->sort_column;
    for (size_t tried = 0; tried < table->columns.count; tried++) {
        column = (column + 1) % table->columns.count;
        if (is_sortable(&table->columns.items[column])) {
            list_sort(list, column, false);
            return true;
        }
    }
    return false;
}

static bool change_order(struct list *list, struct request request) {
    const struct table *table = list->table;
    if (table->fixed_order)
        return false;
    if (request.action == ACTION_SORT || table->sort_column == SIZE_MAX)
        return sort_by_next(list);
    list_sort(list, table->sort_column, !table->reversed);
    return true;
}

static bool move_cursor(struct list *list, struct request request) {
    int64_t count = request.count, page = MAX(list->page, 1);
    size_t bottom = offset_row(list, list->top, page - 1);
    switch (request.action) {
    case ACTION_DOWN:
    case ACTION_UP:
        list->cursor = offset_row(list, list->cursor, request.action == ACTION_DOWN ? count : -count);
        return true;
    case ACTION_FIRST:
    case ACTION_LAST:
        list_move_to(list, request.action == ACTION_LAST && !request.counted
                               ? list_count(list) - 1
                               : offset_row(list, 0, count - 1));
        return true;
    case ACTION_HIGH:
        list->cursor = MIN(offset_row(list, list->top, count - 1), bottom);
        return true;
    case ACTION_MIDDLE:
        list->cursor = (list->top + bottom) / 2;
        return true;
    case ACTION_LOW:
        list->cursor = MAX(offset_row(list, bottom, 1 - count), list->top);
        return true;
    case ACTION_NEXT_COSTLY:
    case ACTION_PREVIOUS_COSTLY:
        go_to_costly(list, request.action == ACTION_NEXT_COSTLY ? 1 : -1, request.count);
        return true;
    default:
        return false;
    }
}

static bool move_view(struct list *list, struct request request) {
    int64_t count = request.count, page = MAX(list->page, 1);
    switch (request.action) {
    case ACTION_HALF_DOWN:
    case ACTION_HALF_UP:
        turn_page(list, (page + 1) / 2 * (request.action == ACTION_HALF_DOWN ? count : -count));
        return true;
    case ACTION_PAGE_DOWN:
    case ACTION_PAGE_UP:
        turn_page(list, page * (request.action == ACTION_PAGE_DOWN ? count : -count));
        return true;
    case ACTION_SCROLL_DOWN:
    case ACTION_SCROLL_UP:
        scroll(list, request.action == ACTION_SCROLL_DOWN ? count : -count);
        return true;
    case ACTION_CENTRE:
        list->recentre = true;
        return true;
    case ACTION_LEFT:
    case ACTION_RIGHT:
        count *= request.action == ACTION_RIGHT ? SHIFT_STEP : -SHIFT_STEP;
        list->shift = (int)CLAMP(list->shift + count, 0, MOST_SHIFT);
        return true;
    case ACTION_LEFTMOST:
    case ACTION_RIGHTMOST:
        list->shift = request.action == ACTION_LEFTMOST ? 0 : MOST_SHIFT;
        return true;
    default:
        return false;
    }
}

void list_settle(struct list *list) {
    size_t page = (size_t)MAX(list->page, 1);
    if (!list_count(list))
        return;
    if (list->recentre)
        list->top = offset_row(list, list->cursor, -(int64_t)(page - 1) / 2);
    list->recentre = false;
    list->top = CLAMP(list->top, offset_row(list, list->cursor, 1 - (int64_t)page), list->cursor);
    list->top = MIN(list->top, last_top(list));
}

bool list_act(struct list *list, struct request request) {
    if (!list_count(list))
        return false;
    // Keys that arrive together are not drawn one by one, but must act as if they were.
    if (list->page)
        list_settle(list);
    if (request.action == ACTION_SORT || request.action == ACTION_REVERSE)
        return change_order(list, request);
    if (request.action == ACTION_VISUAL || (request.action == ACTION_CANCEL && list->visual)) {
        list->visual = !list->visual;
        list->anchor = list->cursor;
        return true;
    }
    return move_cursor(list, request) || move_view(list, request);
}

bool list_search(struct list *list, const struct pattern *pattern, enum search_move move) {
    if (!list_count(list))
        return false;
    size_t start = (size_t)((int64_t)(list->cursor + list_count(list)) + move);
    size_t row = table_find_match(list->table, pattern, start, move == SEARCH_PREVIOUS);
    list_move_to(list, row);
    return row != SIZE_MAX;
}

void list_set_filter(struct list *list, struct pattern *pattern) {
    pattern_free(list->filter);
    list->filter = pattern;
    if (!list->table)
        return;
    uint32_t item = list_count(list) ? list->table->rows.items[list->cursor] : NO_ID;
    table_filter(list->table, pattern);
    list->cursor = list->top = 0;
    list->visual = false;
    for (size_t row = 0; !pattern && row < list_count(list); row++)
        if (list->table->rows.items[row] == item)
            list_move_to(list, row);
}
