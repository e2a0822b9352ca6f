#include "prowl/base/checked.h"
#include "prowl/model/paths/tree_walk.h"
#include "prowl/view/paths/side_trees.h"
#include "prowl/view/paths/views.h"

enum field { FIELD_NAME, FIELD_SELF };

struct stack_row {
    uint32_t node;
    bool stands_for_callees; // of a node too small to expand, so that the total holds
};

struct folded_data {
    struct call_tree *tree;
    VEC(struct stack_row) rows;
    id_vec path;
    struct side_trees sides;
};

static int64_t cost_of(const struct path_cost *cost, struct stack_row row) {
    return row.stands_for_callees ? saturated_difference(cost->inclusive, cost->self) : cost->self;
}

// The format has no escapes, so a semicolon within a name becomes a colon.
static void add_frame(struct text *out, const char *name) {
    size_t start = out->length;
    text_add(out, *name ? name : "[unknown]");
    for (char *at = out->data + start; (at = strchr(at, ';'));)
        *at = ':';
}

static struct cell folded_cell(struct table *table, size_t item, int field, enum side side) {
    struct folded_data *data = table->data;
    struct stack_row row = data->rows.items[item];
    if (field == FIELD_SELF)
        return INTEGER_CELL(
            cost_of(path_cost_on(&data->sides, table->result, side, data->tree, row.node), row));

    tree_path(data->tree, row.node, &data->path);
    for (size_t i = 0; i < data->path.count; i++) {
        text_add(&table->scratch, i ? ";" : "");
        add_frame(&table->scratch,
                  costs_function_name(table->result->costs[SIDE_CURRENT], data->path.items[i]));
    }
    text_add(&table->scratch, row.stands_for_callees ? ";[smaller calls]" : "");
    return TEXT_CELL(text_string(&table->scratch));
}

static void describe_row(struct table *table, size_t item, struct row *row) {
    const struct folded_data *data = table->data;
    row->function = call_tree_node(data->tree, data->rows.items[item].node)->function;
}

static void free_data(void *opaque) {
    struct folded_data *data = opaque;
    call_tree_free(data->tree);
    side_trees_free(&data->sides);
    VEC_FREE(&data->rows);
    VEC_FREE(&data->path);
    free(data);
}

static void add_row(struct folded_data *data, struct stack_row row) {
    const struct path_cost *costs = call_tree_node(data->tree, row.node)->cost;
    if (cost_of(&costs[PROFILE_OWN], row) || cost_of(&costs[PROFILE_BASELINE], row))
        VEC_PUSH(&data->rows, row);
}

struct table *folded_view(const struct result *result, const struct query *query) {
    static const struct table_source source = {folded_cell, describe_row, free_data};
    struct folded_data *data = NEW(struct folded_data);
    data->tree = result_call_tree(result, TO_CALLEES, NO_ID);
    tree_expand_all(data->tree, TREE_ROOT, false);
    for (uint32_t node = TREE_ROOT; (node = tree_next(data->tree, node, true)) != NO_ID;) {
        add_row(data, (struct stack_row){node, false});
        if (!call_tree_node(data->tree, node)->child_count)
            add_row(data, (struct stack_row){node, true});
    }
    struct table *table = table_new(result, &source, data, data->rows.count);
    table_add_cost(table, (struct column){"self", "Self", COLUMN_COST, FIELD_SELF, SORT_SELF, .main = true});
    table_add_column(table, (struct column){"name", "Stack", COLUMN_PATH, .field = FIELD_NAME});
    table_sort_by(table, SORT_SELF, SORT_SELF);
    if (data->tree->estimated)
        note_estimate(table, query);
    return table;
}
