#include "prowl/model/paths/reach.h"
#include "prowl/base/sort.h"
#include "prowl/view/function_columns.h"
#include "prowl/view/paths/views.h"

enum field { FIELD_DISTANCE = FUNCTION_FIELD_COUNT, FIELD_SELF, FIELD_INCLUSIVE };

struct reach_data {
    struct reach *reaches[SIDE_COUNT]; // NULL for a side not in use
    id_vec functions;                  // by item
};

// On the baseline if the function is no longer reached; 0 if on neither side.
static uint32_t distance_of(const struct reach_data *data, uint32_t function) {
    uint32_t distance = data->reaches[SIDE_CURRENT][function].distance;
    return distance || !data->reaches[SIDE_BASE] ? distance : data->reaches[SIDE_BASE][function].distance;
}

static struct cell reach_cell(struct table *table, size_t item, int field, enum side side) {
    const struct reach_data *data = table->data;
    uint32_t function = data->functions.items[item];
    switch (field) {
    case FIELD_DISTANCE:
        return INTEGER_CELL(distance_of(data, function));
    case FIELD_SELF:
        return INTEGER_CELL(data->reaches[side][function].self);
    case FIELD_INCLUSIVE:
        return INTEGER_CELL(data->reaches[side][function].inclusive);
    default:
        return function_cell(table, function, field);
    }
}

static void describe_row(struct table *table, size_t item, struct row *row) {
    row->function = ((const struct reach_data *)table->data)->functions.items[item];
}

static void free_data(void *opaque) {
    struct reach_data *data = opaque;
    for (enum side side = SIDE_CURRENT; side < SIDE_COUNT; side++)
        free(data->reaches[side]);
    VEC_FREE(&data->functions);
    free(data);
}

struct near_function {
    int64_t distance;
    uint32_t function;
};

// The nearest first, which is how ties in cost are then ordered.
static void list_functions(struct reach_data *data, size_t function_count) {
    VEC(struct near_function) reached = {0};
    for (uint32_t function = 0; function < function_count; function++)
        if (distance_of(data, function))
            VEC_PUSH(&reached, (struct near_function){distance_of(data, function), function});
    VEC_SORT_BY(&reached, struct near_function, distance);
    VEC_EACH (const struct near_function, near, &reached)
        VEC_PUSH(&data->functions, near->function);
    VEC_FREE(&reached);
}

static void add_columns(struct table *table, enum direction direction) {
    function_columns_add_keys(table);
    table_add_cost(table, (struct column){"inclusive", "Share", COLUMN_COST, FIELD_INCLUSIVE, SORT_INCLUSIVE,
                                          .main = true});
    if (direction == TO_CALLEES)
        table_add_cost(table,
                       (struct column){"self", "Self", COLUMN_COST, FIELD_SELF, SORT_SELF, .optional = true});
    table_add_column(table, (struct column){"distance", "Dist", COLUMN_NUMBER, .field = FIELD_DISTANCE});
    function_columns_add_titles(table);
}

static struct table *build(const struct result *result, const struct query *query, enum direction direction) {
    static const struct table_source source = {reach_cell, describe_row, free_data};
    struct reach_data *data = NEW(struct reach_data);
    const struct costs *costs = result->costs[SIDE_CURRENT];
    bool estimated = false;
    for (enum side side = SIDE_CURRENT; side < SIDE_COUNT; side++) {
        struct paths paths = result_paths(result, side);
        data->reaches[side] =
            side == SIDE_CURRENT || paths.costs ? reach_compute(paths, query->function, direction) : NULL;
        estimated |= paths.dag != NULL;
    }
    list_functions(data, result->profile->functions.count);

    struct table *table = table_new(result, &source, data, data->functions.count);
    add_columns(table, direction);
    table_sort_by(table, query->sort, SORT_INCLUSIVE);
    if (query->relative)
        table_relate_to(table, query->function, 0);
    text_add(&table->subject, costs_function_name(costs, query->function));
    if (!costs->edges.count && !data->functions.count)
        text_add(&table->note, "No calls were recorded.\n");
    else if (!data->functions.count)
        text_add(&table->note,
                 direction == TO_CALLEES ? "It calls nothing else.\n" : "Nothing else calls it.\n");
    else if (estimated && !query->interactive)
        note_estimate(table, query);
    return table;
}

struct table *all_callers_view(const struct result *result, const struct query *query) {
    return build(result, query, TO_CALLERS);
}

struct table *all_callees_view(const struct result *result, const struct query *query) {
    return build(result, query, TO_CALLEES);
}
