#include "prowl/model/paths/tree_walk.h"
#include "prowl/view/function_columns.h"
#include "prowl/view/paths/side_trees.h"
#include "prowl/view/paths/views.h"

enum field { FIELD_DEPTH = FUNCTION_FIELD_COUNT, FIELD_SELF, FIELD_INCLUSIVE, FIELD_CALLS };

struct tree_data {
    struct call_tree *tree;
    bool owns_tree, relative;
    tree_row_vec rows;
    struct side_trees sides;
};

void note_estimate(struct table *table, const struct query *query) {
    static const char why[] = "the profile has no stacks, so costs are shared out in proportion";
    text_addf(&table->note, "Estimated: %s.\n", why);
    if (query->for_scripts && query->warnings)
        diagnostics_add(query->warnings, SEVERITY_NOTE, "", 0, "these are estimates: %s", why);
}

const char *path_status(const struct call_tree *tree, uint32_t node) {
    const struct path_cost *cost = call_tree_node(tree, node)->cost;
    bool now = cost[PROFILE_OWN].inclusive || cost[PROFILE_OWN].calls;
    bool before = cost[PROFILE_BASELINE].inclusive || cost[PROFILE_BASELINE].calls;
    if (!tree->sides[PROFILE_BASELINE].costs || now == before)
        return "";
    return now ? "new" : "gone";
}

static const char *label(struct table *table, const struct call_tree *tree, const struct tree_row *row) {
    const char *name =
        costs_function_name(table->result->costs[SIDE_CURRENT], call_tree_node(tree, row->node)->function);
    const char *status = path_status(tree, row->node);
    bool inlined = table->result->profile->functions.items[call_tree_node(tree, row->node)->function].inlined;
    if (row->skipped)
        text_addf(&table->scratch, "[via %u more] ", row->skipped);
    text_add(&table->scratch, name[0] ? name : "???");
    text_add(&table->scratch, inlined ? INLINED_MARK : "");
    if (status[0])
        text_addf(&table->scratch, " [%s]", status);
    return table->scratch.data;
}

static struct cell tree_cell(struct table *table, size_t item, int field, enum side side) {
    struct tree_data *data = table->data;
    const struct call_node *node = call_tree_node(data->tree, data->rows.items[item].node);
    const struct path_cost *cost =
        path_cost_on(&data->sides, table->result, side, data->tree, data->rows.items[item].node);
    switch (field) {
    case FIELD_LABEL:
        return TEXT_CELL(label(table, data->tree, &data->rows.items[item]));
    case FIELD_DEPTH:
        return INTEGER_CELL(node->depth - 1);
    case FIELD_SELF:
        return INTEGER_CELL(cost->self);
    case FIELD_INCLUSIVE:
        return INTEGER_CELL(cost->inclusive);
    case FIELD_CALLS:
        return table->result->costs[SIDE_CURRENT]->counts_calls ? INTEGER_CELL(cost->calls) : NO_CELL;
    default:
        return function_cell(table, node->function, field);
    }
}

static void describe_row(struct table *table, size_t item, struct row *row) {
    const struct tree_data *data = table->data;
    const struct call_node *node = call_tree_node(data->tree, data->rows.items[item].node);
    row->function = node->function;
    row->indent = data->rows.items[item].indent;
    if (data->relative)
        row->whole = call_tree_cost(data->tree, node->parent)->inclusive;
}

static void free_data(void *opaque) {
    struct tree_data *data = opaque;
    if (data->owns_tree)
        call_tree_free(data->tree);
    side_trees_free(&data->sides);
    VEC_FREE(&data->rows);
    free(data);
}

static void add_cost(struct table *table, struct column column) {
    size_t first = table->columns.count;
    table_add_cost(table, column);
    // Names need the room, so people get only the change in self cost.
    if (table->result->costs[SIDE_BASE] && !column.main)
        table->columns.items[first].title = table->columns.items[first + 1].title = NULL;
}

// In TSV, a second event's columns go last, so that the others keep their places.
static void put_second_keys_last(struct table *table) {
    for (size_t i = 0, count = table->columns.count; i < count; i++) {
        struct column column = table->columns.items[i];
        if (column.side != SIDE_SECOND)
            continue;
        column.title = table->columns.items[i].key = NULL;
        table_add_column(table, column);
    }
}

struct table *tree_table(const struct result *result, struct call_tree *tree, tree_row_vec rows,
                         const struct query *query) {
    static const struct table_source source = {tree_cell, describe_row, free_data};
    struct tree_data *data = NEW(struct tree_data);
    *data = (struct tree_data){.tree = tree, .relative = query->relative, .rows = rows};
    struct table *table = table_new(result, &source, data, rows.count);
    table->fixed_order = true;
    table_add_column(table, (struct column){"depth", NULL, COLUMN_NUMBER, .field = FIELD_DEPTH});
    function_columns_add_keys(table);
    add_cost(table,
             (struct column){"inclusive", "Incl", COLUMN_COST, .field = FIELD_INCLUSIVE, .main = true});
    add_cost(table, (struct column){"self", tree->direction == TO_CALLEES ? "Self" : NULL, COLUMN_COST,
                                    .field = FIELD_SELF, .optional = result->costs[SIDE_BASE] != NULL});
    table_add_column(table,
                     (struct column){"calls", result->costs[SIDE_CURRENT]->counts_calls ? "Calls" : NULL,
                                     COLUMN_COUNT, .field = FIELD_CALLS, .optional = true});
    table_add_column(table, (struct column){NULL, "Function", COLUMN_NAME, .field = FIELD_LABEL});
    put_second_keys_last(table);
    if (!rows.count)
        text_add(&table->note, "Nothing that is selected has a cost.\n");
    return table;
}

static struct table *build(const struct result *result, const struct query *query, enum direction direction) {
    struct call_tree *tree = result_call_tree(result, direction, NO_ID);
    tree_row_vec rows = {0};
    bool complete;
    if (query->outline_rows) {
        rows = tree_outline(tree, query->outline_rows, &complete);
    } else {
        complete = tree_expand_all(tree, TREE_ROOT, query->interactive);
        for (uint32_t node = TREE_ROOT; (node = tree_next(tree, node, true)) != NO_ID;)
            VEC_PUSH(&rows, (struct tree_row){node, call_tree_node(tree, node)->depth - 1, 0});
    }
    struct table *table = tree_table(result, tree, rows, query);
    ((struct tree_data *)table->data)->owns_tree = true;
    if (tree->estimated)
        note_estimate(table, query);
    if (!complete && query->outline_rows)
        text_add(&table->note, "These are the paths that matter most; -n 0 shows all.\n");
    else if (!complete && query->warnings)
        diagnostics_add(query->warnings, SEVERITY_WARNING, "", 0,
                        "the tree is too large to list, so its cheapest paths end early; narrow it with "
                        "--focus or --hide");
    return table;
}

struct table *tree_view(const struct result *result, const struct query *query) {
    return build(result, query, TO_CALLEES);
}

struct table *bottom_up_view(const struct result *result, const struct query *query) {
    return build(result, query, TO_CALLERS);
}
