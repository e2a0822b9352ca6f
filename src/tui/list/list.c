#include "prowl/tui/list/list.h"

#include "prowl/base/checked.h"
#include "prowl/base/jobs.h"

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
    list->scroller.cursor = MIN(list->scroller.cursor, last);
    list->scroller.top = MIN(list->scroller.top, last);
}

void list_set_table(struct list *list, struct table *table, enum list_place place) {
    table_free(list->table);
    list->table = table;
    list->tables++;
    list->visual = false;
    list->widths.count = 0;
    list->placed.count = 0;
    if (table && list->filter && list->filter != list->prefiltered)
        table_filter(table, list->filter);
    list->prefiltered = NULL;
    if (table)
        apply_order(list);
    if (place == LIST_START) {
        list->scroller.cursor = table && !list->filter ? table->start_row : 0;
        list->shift = 0;
        list->scroller.recentre = true;
    }
    clamp_cursor(list);
}

struct list list_arranged_like(const struct list *list) {
    return (struct list){
        .filter = pattern_retain(list->filter), .sorted_by = list->sorted_by, .reversed = list->reversed};
}

void list_free(struct list *list) {
    list_set_table(list, NULL, LIST_KEEP);
    pattern_free(list->filter);
    VEC_FREE(&list->widths);
    VEC_FREE(&list->placed);
    VEC_FREE(&list->totals);
}

struct row list_row(struct list *list) {
    return list_count(list) ? table_row(list->table, list->scroller.cursor) : ROW_DEFAULT;
}

void list_move_to(struct list *list, size_t row) {
    scroller_move_to(&list->scroller, list_count(list), row);
}

void list_selection(const struct list *list, size_t *first, size_t *last) {
    size_t other = list->visual ? list->anchor : list->scroller.cursor;
    *first = MIN(other, list->scroller.cursor);
    *last = MAX(other, list->scroller.cursor);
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

// The cost that a selection sums, or SIZE_MAX.
static size_t summed_column(const struct table *table) {
    for (size_t column = 0; column < table->columns.count; column++)
        if (table->columns.items[column].main)
            return table->columns.items[column].type == COLUMN_COST ? column : SIZE_MAX;
    return SIZE_MAX;
}

// Once, as a selection starts, so that no motion has to pass over the rows.
static void total_rows(struct list *list) {
    struct table *table = list->table;
    size_t column = summed_column(table);
    struct running_total total = {0};
    list->totals.count = 0;
    VEC_PUSH(&list->totals, total);
    for (size_t i = 0; column != SIZE_MAX && i < list_count(list); i++) {
        struct row row = table_row(table, i);
        struct cell cell = table_cell(table, i, column);
        int64_t cost = cell.kind == CELL_INTEGER && !row.cycle ? cell.integer : 0;
        // Rows of a tree hold each other's costs, and rows of different events have different units.
        total.misfits += row.event != NO_ID || (row.indent && table->columns.items[column].sort != SORT_SELF);
        total.wrapped += (uint64_t)cost;
        total.rough += (double)cost;
        VEC_PUSH(&list->totals, total);
    }
}

void list_describe_selection(struct list *list, const struct text_style *text_style, struct text *out) {
    struct table *table = list->table;
    size_t first, last, column = summed_column(table);
    list_selection(list, &first, &last);
    text_addf(out, "%zu selected", last - first + 1);
    if (last + 1 >= list->totals.count ||
        list->totals.items[last + 1].misfits > list->totals.items[first].misfits)
        return;
    int64_t sum = (int64_t)(list->totals.items[last + 1].wrapped - list->totals.items[first].wrapped);
    double rough = list->totals.items[last + 1].rough - list->totals.items[first].rough;
    bool overflow = fabs(rough - (double)sum) > 0x1p63;
    sum = !overflow ? sum : rough > 0 ? INT64_MAX : INT64_MIN;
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
    for (size_t row = list->scroller.cursor + (size_t)direction;
         count > 0 && hottest > 0 && row < list_count(list); row += (size_t)direction) {
        if (row_heat(list, row) >= hottest * LEAST_COSTLY) {
            list_move_to(list, row);
            count--;
        }
    }
}

// A line without text, or the first row of a section.
static bool starts_block(struct table *table, size_t row) {
    struct cell text = table_keyed_cell(table, row, "text");
    if (text.kind == CELL_TEXT)
        return !span_trim(span_of(text.text)).length;
    struct cell section = table_keyed_cell(table, row, "section");
    return section.kind == CELL_TEXT && row &&
           strcmp(section.text, table_keyed_cell(table, row - 1, "section").text) != 0;
}

// Without one, to the end.
static void go_to_block(struct list *list, int direction, int count) {
    size_t row = list->scroller.cursor;
    while (count > 0 && row + (size_t)direction < list_count(list))
        count -= starts_block(list->table, row += (size_t)direction);
    list_move_to(list, row);
}

void list_sort(struct list *list, size_t column, bool reversed) {
    list->sorted_by = list->table->columns.items[column];
    list->reversed = reversed;
    apply_order(list);
    list->scroller.cursor = list->scroller.top = 0;
    list->visual = false;
}

static bool sort_by_next(struct list *list) {
    const struct table *table = list->table;
    // Rows in their own order are first sorted by cost.
    size_t column = table->sort_column;
    if (column == SIZE_MAX && list_main_column(list) != SIZE_MAX)
        column = list_main_column(list) - 1;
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

static bool move_sideways(struct list *list, struct request request) {
    const int steps[ACTION_COUNT] = {[ACTION_LEFT] = -SHIFT_STEP,
                                     [ACTION_RIGHT] = SHIFT_STEP,
                                     [ACTION_LEFTMOST] = -MOST_SHIFT,
                                     [ACTION_RIGHTMOST] = MOST_SHIFT};
    list->shift = (int)CLAMP(list->shift + (int64_t)steps[request.action] * request.count, 0, MOST_SHIFT);
    return steps[request.action];
}

bool list_act(struct list *list, struct request request) {
    if (!list_count(list))
        return false;
    // Keys that arrive together are not drawn one by one, but must act as if they were.
    if (list->scroller.page)
        scroller_settle(&list->scroller, list_count(list));
    if (request.action == ACTION_SORT || request.action == ACTION_REVERSE)
        return change_order(list, request);
    if (request.action == ACTION_VISUAL || (request.action == ACTION_CANCEL && list->visual)) {
        list->visual = !list->visual;
        list->anchor = list->scroller.cursor;
        if (list->visual)
            total_rows(list);
        return true;
    }
    if (request.action == ACTION_NEXT_COSTLY || request.action == ACTION_PREVIOUS_COSTLY) {
        go_to_costly(list, request.action == ACTION_NEXT_COSTLY ? 1 : -1, request.count);
        return true;
    }
    if (request.action == ACTION_NEXT_BLOCK || request.action == ACTION_PREVIOUS_BLOCK) {
        go_to_block(list, request.action == ACTION_NEXT_BLOCK ? 1 : -1, request.count);
        return true;
    }
    return scroller_act(&list->scroller, list_count(list), request) || move_sideways(list, request);
}

bool list_search(struct list *list, const struct pattern *pattern, enum search_move move) {
    if (!list_count(list))
        return false;
    size_t start = (size_t)((int64_t)(list->scroller.cursor + list_count(list)) + move);
    size_t row = table_find_match(list->table, pattern, start, move == SEARCH_PREVIOUS);
    list_move_to(list, row);
    return row != SIZE_MAX;
}

void list_set_filter(struct list *list, struct pattern *pattern) {
    uint32_t item = list_count(list) ? list->table->rows.items[list->scroller.cursor] : NO_ID;
    if (list->table)
        table_filter(list->table, pattern);
    // A cancelled job leaves the rows as they were.
    pattern_free(job_cancelled() ? pattern : list->filter);
    if (job_cancelled())
        return;
    list->filter = pattern;
    list->scroller.cursor = list->scroller.top = 0;
    list->visual = false;
    for (size_t row = 0; !pattern && row < list_count(list); row++)
        if (list->table->rows.items[row] == item)
            list_move_to(list, row);
}
