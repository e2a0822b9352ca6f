// The callers and the callees of a function or a cycle.
#include "prowl/base/checked.h"
#include "prowl/view/function_columns.h"
#include "prowl/view/views.h"

enum { FIELD_INCLUSIVE = FUNCTION_FIELD_COUNT, FIELD_CALLS };

struct neighbour {
    int64_t inclusive[SIDE_COUNT], calls;
    bool nested; // a call inside a cycle or to the function itself, whose cost counts nested time again
};

struct neighbours {
    bool are_callers, for_people;
    struct id_map functions;
    VEC(struct neighbour) list;
};

static void add_edges(struct neighbours *neighbours, const struct result *result, enum side side,
                      uint32_t function, uint32_t cycle) {
    const struct costs *costs = result->costs[side];
    const struct function_cost *current = result->costs[SIDE_CURRENT]->functions;
    const struct edge_index *index = neighbours->are_callers ? &costs->incoming : &costs->outgoing;
    bool overflow = false; // then the cycle's own sum has overflowed too, which is reported
    for (uint32_t i = index->first[function]; i < index->first[function + 1]; i++) {
        const struct edge_cost *edge = &costs->edges.items[index->ids[i]];
        uint32_t other = neighbours->are_callers ? edge->caller : edge->callee;
        if (cycle && current[other].cycle == cycle)
            continue;
        if (side >= SIDE_SECOND && id_map_find(&neighbours->functions, other) == NO_ID)
            continue;
        uint32_t id = id_map_intern(&neighbours->functions, other);
        VEC_RESIZE(&neighbours->list, neighbours->functions.count);
        struct neighbour *neighbour = &neighbours->list.items[id];
        checked_add(&neighbour->inclusive[side], edge->inclusive, &overflow);
        checked_add(&neighbour->calls, side == SIDE_CURRENT ? edge->calls : 0, &overflow);
        neighbour->nested =
            costs->has_graph && result->selection.cycles &&
            (other == function || (current[other].cycle && current[other].cycle == current[function].cycle));
    }
}

static struct cell neighbour_cell(struct table *table, size_t item, int field, enum side side) {
    const struct neighbours *neighbours = table->data;
    const struct neighbour *neighbour = &neighbours->list.items[item];
    if (field == FIELD_INCLUSIVE)
        return neighbour->nested && neighbours->for_people ? NO_CELL
                                                           : INTEGER_CELL(neighbour->inclusive[side]);
    if (field == FIELD_CALLS)
        return table->result->costs[SIDE_CURRENT]->counts_calls ? INTEGER_CELL(neighbour->calls) : NO_CELL;
    return function_cell(table, (uint32_t)neighbours->functions.keys[item], field);
}

static void neighbour_describe(struct table *table, size_t item, struct row *row) {
    const struct neighbours *neighbours = table->data;
    row->function = (uint32_t)neighbours->functions.keys[item];
}

static void neighbours_free(void *data) {
    struct neighbours *neighbours = data;
    id_map_free(&neighbours->functions);
    VEC_FREE(&neighbours->list);
    free(neighbours);
}

static void explain(struct table *table, const struct neighbours *neighbours) {
    const struct costs *costs = table->result->costs[SIDE_CURRENT];
    if (!costs->edges.count && !costs->counts_calls && !table->item_count)
        text_add(&table->note, "No calls were recorded: use callgrind, or perf record -g.");
    else if (!table->item_count)
        text_add(&table->note, neighbours->are_callers ? "No callers: this is a root." : "It calls nothing.");
    bool any_nested = false;
    VEC_EACH (const struct neighbour, neighbour, &neighbours->list)
        any_nested |= neighbour->nested;
    if (any_nested && neighbours->for_people)
        text_add(&table->note, "Recursive calls show no cost, since it would count nested time again.");
}

static struct table *neighbours_view(const struct result *result, const struct query *query,
                                     bool are_callers) {
    static const struct table_source source = {neighbour_cell, neighbour_describe, neighbours_free};
    const struct costs *costs = result->costs[SIDE_CURRENT];
    struct neighbours *neighbours = NEW(struct neighbours);
    *neighbours = (struct neighbours){.are_callers = are_callers, .for_people = !query->for_scripts};
    const id_vec *members = query->cycle ? &costs->cycles.items[query->cycle - 1].members : NULL;
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        bool in_use = side == SIDE_CURRENT || result->costs[side];
        for (size_t i = 0; in_use && i < (members ? members->count : 1); i++)
            add_edges(neighbours, result, side, members ? members->items[i] : query->function, query->cycle);
    }

    struct table *table = table_new(result, &source, neighbours, neighbours->list.count);
    function_columns_add_keys(table);
    table_add_cost(table, (struct column){"inclusive", "Incl", COLUMN_COST, FIELD_INCLUSIVE, SORT_INCLUSIVE,
                                          .main = true});
    table_add_column(table, (struct column){"calls", costs->counts_calls ? "Calls" : NULL, COLUMN_COUNT,
                                            FIELD_CALLS, .sort = SORT_CALLS});
    function_columns_add_titles(table);
    if (query->cycle)
        cycle_add_label(&table->subject, costs, query->cycle);
    else
        text_add(&table->subject, costs_function_name(costs, query->function));
    if (query->relative)
        table_relate_to(table, query->function, query->cycle);
    explain(table, neighbours);
    table_sort_by(table, query->sort, SORT_INCLUSIVE);
    return table;
}

struct table *callers_view(const struct result *result, const struct query *query) {
    return neighbours_view(result, query, true);
}

struct table *callees_view(const struct result *result, const struct query *query) {
    return neighbours_view(result, query, false);
}
