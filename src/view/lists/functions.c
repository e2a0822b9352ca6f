#include "prowl/base/checked.h"
#include "prowl/base/sort.h"
#include "prowl/model/time/durations.h"
#include "prowl/view/function_columns.h"
#include "prowl/view/lists/grouping.h"
#include "prowl/view/views.h"

enum {
    FIELD_SELF = FUNCTION_FIELD_COUNT,
    FIELD_INCLUSIVE,
    FIELD_CALLS,
    FIELD_CYCLE,
    FIELD_STATUS,
    FIELD_GROUP,
    FIELD_MINIMUM,
    FIELD_MEDIAN,
    FIELD_MEAN,
    FIELD_MAXIMUM,
};

// The cycles' own rows come first.
struct function_list {
    size_t cycle_count;
    id_vec functions;
    enum grouping grouping;
    struct durations *durations; // by function; NULL until a cell needs it
};

static uint32_t cycle_of_item(const struct function_list *list, size_t item) {
    return item < list->cycle_count ? (uint32_t)item + 1 : 0;
}

// A cycle's main member stands for it.
static uint32_t function_of_item(const struct table *table, size_t item) {
    const struct function_list *list = table->data;
    if (item < list->cycle_count)
        return table->result->costs[SIDE_CURRENT]->cycles.items[item].members.items[0];
    return list->functions.items[item - list->cycle_count];
}

static struct cell cycle_name_cell(struct table *table, uint32_t cycle, int field) {
    if (field == FIELD_INLINED)
        return INTEGER_CELL(false);
    if (field == FIELD_LABEL)
        cycle_add_label(&table->scratch, table->result->costs[SIDE_CURRENT], cycle);
    else if (field == FIELD_NAME)
        text_addf(&table->scratch, "<cycle %u>", cycle);
    return TEXT_CELL(text_string(&table->scratch));
}

static struct cell group_name_cell(struct table *table, uint32_t function, enum grouping grouping) {
    struct span name = group_of(table->result->costs[SIDE_CURRENT], function, grouping, &table->scratch);
    if (grouping != GROUP_CYCLE)
        text_add_span(&table->scratch, name);
    return TEXT_CELL(text_string(&table->scratch));
}

static struct cell duration_cell(struct table *table, uint32_t function, int field) {
    struct function_list *list = table->data;
    if (!list->durations)
        list->durations = durations_of_all(table->result->costs[SIDE_CURRENT]);
    const struct durations *of = &list->durations[function];
    const int64_t times[] = {of->minimum, of->median, of->mean, of->maximum};
    return of->count ? INTEGER_CELL(times[field - FIELD_MINIMUM]) : NO_CELL;
}

static struct cell list_cell(struct table *table, size_t item, int field, enum side side) {
    const struct function_list *list = table->data;
    const struct costs *costs = table->result->costs[side];
    uint32_t cycle = cycle_of_item(list, item), function = function_of_item(table, item);
    const struct function_cost *cost = cost_of_row(costs, function, cycle);
    switch (field) {
    case FIELD_SELF:
        return INTEGER_CELL(cost->self);
    case FIELD_INCLUSIVE:
        return INTEGER_CELL(cost->inclusive);
    case FIELD_CALLS:
        return costs->counts_calls ? INTEGER_CELL(cost->calls) : NO_CELL;
    case FIELD_CYCLE:
        return INTEGER_CELL(costs->functions[function].cycle);
    case FIELD_STATUS:
        return TEXT_CELL(function_status(table->result, function));
    case FIELD_MINIMUM:
    case FIELD_MEDIAN:
    case FIELD_MEAN:
    case FIELD_MAXIMUM:
        return duration_cell(table, function, field);
    case FIELD_GROUP:
        return cycle && list->grouping != GROUP_CYCLE ? TEXT_CELL("")
                                                      : group_name_cell(table, function, list->grouping);
    default:
        return cycle ? cycle_name_cell(table, cycle, field) : function_cell(table, function, field);
    }
}

static void list_describe(struct table *table, size_t item, struct row *row) {
    row->function = function_of_item(table, item);
    row->cycle = cycle_of_item(table->data, item);
}

static void list_free(void *data) {
    struct function_list *list = data;
    VEC_FREE(&list->functions);
    free(list->durations);
    free(list);
}

static int compare_inclusive(const void *a, const void *b, void *costs) {
    const struct function_cost *cost = costs;
    return COMPARE(cost[*(const uint32_t *)b].inclusive, cost[*(const uint32_t *)a].inclusive);
}

static int compare_self(const void *a, const void *b, void *costs) {
    const struct function_cost *cost = costs;
    return COMPARE(cost[*(const uint32_t *)b].self, cost[*(const uint32_t *)a].self);
}

static struct function_list *list_functions(const struct result *result, const struct query *query) {
    const struct costs *costs = result->costs[SIDE_CURRENT];
    struct function_list *list = NEW(struct function_list);
    list->grouping = query->grouping;
    // Cycles of two different runs have no common identity to compare by.
    list->cycle_count = query->group || result->costs[SIDE_BASE] ? 0 : costs->cycles.count;
    struct text scratch = {0};
    for (uint32_t id = 0; id < result->profile->functions.count; id++)
        if (result_lists(result, id) &&
            (!query->group || span_is(group_of(costs, id, query->grouping, &scratch), query->group)))
            VEC_PUSH(&list->functions, id);
    text_free(&scratch);
    // Most functions in samples tie at no self cost; this orders the ties.
    if (costs->has_stacks)
        VEC_SORT(&list->functions, compare_inclusive, costs->functions);
    // Likewise those of a comparison, at no change.
    if (result->costs[SIDE_BASE])
        VEC_SORT(&list->functions, compare_self, costs->functions);
    return list;
}

static void make_relative_to_group(struct table *table, const struct function_list *list) {
    bool overflow = false; // then the total has overflowed too, which is reported
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        table->whole[side] = 0;
        for (size_t i = 0; table->result->costs[side] && i < list->functions.count; i++)
            checked_add(&table->whole[side],
                        table->result->costs[side]->functions[list->functions.items[i]].self, &overflow);
    }
}

static void add_columns(struct table *table, const struct query *query) {
    const struct result *result = table->result;
    function_columns_add_keys(table);
    table_add_cost(table, (struct column){"self", "Self", COLUMN_COST, FIELD_SELF, SORT_SELF, .main = true});
    table_add_cost(
        table, (struct column){"inclusive", "Incl", COLUMN_COST, FIELD_INCLUSIVE, .sort = SORT_INCLUSIVE});
    table_add_column(table,
                     (struct column){"calls", result->costs[SIDE_CURRENT]->counts_calls ? "Calls" : NULL,
                                     COLUMN_COUNT, FIELD_CALLS, SORT_CALLS, .optional = true});
    table_add_column(table, (struct column){"cycle", NULL, COLUMN_NUMBER, .field = FIELD_CYCLE});
    if (result->costs[SIDE_BASE])
        table_add_column(table, (struct column){"status", NULL, COLUMN_TEXT, .field = FIELD_STATUS});
    if (query->grouping != GROUP_NONE)
        table_add_column(table, (struct column){"group", NULL, COLUMN_TEXT, .field = FIELD_GROUP});
    static const char *const duration_keys[] = {"min", "median", "mean", "max"};
    if (costs_have_ranges(result->costs[SIDE_CURRENT]))
        for (int field = FIELD_MINIMUM; field <= FIELD_MAXIMUM; field++)
            table_add_column(table, (struct column){duration_keys[field - FIELD_MINIMUM], NULL, COLUMN_TIME,
                                                    .field = field});
    function_columns_add_titles(table);
}

static void explain_emptiness(struct table *table) {
    const struct result *result = table->result;
    if (result->profile->functions.count == FUNCTION_HIDDEN + 1)
        text_add(&table->note,
                 result->profile->tracks.count
                     ? "This trace has no functions; see its timeline, or the threads and slices reports."
                     : "This profile has no costs.");
    else if (!result->costs[SIDE_CURRENT]->parts.count)
        text_add(&table->note, "No part is active.");
    else
        text_addf(&table->note, "Nothing selected has any %.*s; try another event, window or filter.",
                  SPAN_QUOTE(event_title(result_event(result))));
}

struct table *functions_view(const struct result *result, const struct query *query) {
    static const struct table_source source = {list_cell, list_describe, list_free};
    struct function_list *list = list_functions(result, query);
    struct table *table = table_new(result, &source, list, list->cycle_count + list->functions.count);
    table->texts_are_shareable = true;
    add_columns(table, query);
    if (query->group)
        text_add(&table->subject, query->group);
    if (query->group && query->relative)
        make_relative_to_group(table, list);
    if (!table->item_count)
        explain_emptiness(table);
    table_sort_by(table, query->sort, SORT_SELF);
    return table;
}
