#include "prowl/model/costs/graph_function.h"

#include "prowl/base/sort.h"
#include "prowl/model/costs/graph_costs.h"
#include "prowl/model/graph.h"

enum flow { FLOW_SELF, FLOW_OUT, FLOW_IN, FLOWS };

// A cost for each of a part's events, for each flow. NULL until the part is asked about.
struct part_flows {
    int64_t *costs[FLOWS];
    bool called;
};

struct graph_function {
    const struct costs *costs;
    uint32_t id;
    struct part_flows *by_part;
    bool overflowed;
    uint32_t *renumbered; // by function, or NO_ID; NULL unless some are hidden
};

struct graph_function *graph_function_new(const struct costs *costs, uint32_t function) {
    struct graph_function *made = NEW(struct graph_function);
    *made = (struct graph_function){costs, function,
                                    .by_part = NEW_ARRAY(struct part_flows, costs->profile->parts.count)};
    size_t count = costs->profile->functions.count;
    if (costs->shown_as && id_vec_contains(&(id_vec){costs->shown_as, count, count}, NO_ID))
        made->renumbered = alloc_ids(count);
    return made;
}

static void add_row(struct graph_function *function, const struct cost_table *table, size_t row,
                    size_t event_count, int64_t *sums) {
    for (size_t i = 0; i < event_count; i++)
        checked_add(&sums[i], cost_column_at(&table->columns[COLUMN_COSTS + i], row), &function->overflowed);
}

static void add_table(struct graph_function *function, const struct cost_table *table, size_t event_count,
                      struct part_flows *flows) {
    const struct costs *costs = function->costs;
    uint32_t cycle = costs->functions[function->id].cycle;
    for (size_t i = 0; i < table->count; i++) {
        struct cost_row row = table->rows[i];
        uint32_t caller = costs_shown_as(costs, row.function);
        uint32_t callee = row.callee == NO_ID ? NO_ID : costs_shown_as(costs, row.callee);
        if (caller == function->id && callee == NO_ID) {
            add_row(function, table, i, event_count, flows->costs[FLOW_SELF]);
        } else if (caller == function->id && callee != caller &&
                   (!cycle || costs->functions[callee].cycle != cycle)) {
            add_row(function, table, i, event_count, flows->costs[FLOW_OUT]);
        } else if (callee == function->id && callee != caller && !cycle) {
            add_row(function, table, i, event_count, flows->costs[FLOW_IN]);
            flows->called = true;
        }
    }
}

static const struct part_flows *flows_in(struct graph_function *function, uint32_t part) {
    const struct graph *graph = function->costs->profile->parts.items[part].graph;
    struct part_flows *flows = &function->by_part[part];
    if (flows->costs[FLOW_SELF])
        return flows;
    for (int flow = 0; flow < FLOWS; flow++)
        flows->costs[flow] = NEW_ARRAY(int64_t, graph->events.count);
    VEC_EACH (const struct graph_batch, batch, &graph->batches)
        add_table(function, &batch->table, graph->events.count, flows);
    return flows;
}

static void list_function(struct graph_function *function, uint32_t id, id_vec *named) {
    if (id != NO_ID && function->renumbered[id] == NO_ID) {
        function->renumbered[id] = 0;
        VEC_PUSH(named, id);
    }
}

static int by_id(const void *a, const void *b, void *unused) {
    (void)unused;
    return COMPARE(*(const uint32_t *)a, *(const uint32_t *)b);
}

// Numbers the functions that the parts name, in their old order, so that shares are rounded the same way.
static id_vec renumber(struct graph_function *function, const id_vec *parts) {
    id_vec named = {0};
    list_function(function, FUNCTION_HIDDEN, &named);
    list_function(function, function->id, &named);
    VEC_EACH (const uint32_t, part, parts) {
        const struct graph *graph = function->costs->profile->parts.items[*part].graph;
        for (size_t batch = 0; graph && batch < graph->batches.count; batch++) {
            const struct cost_table *table = &graph->batches.items[batch].table;
            for (const struct cost_row *row = table->rows; row < table->rows + table->count; row++)
                list_function(function, row->callee == NO_ID ? row->function : row->callee, &named);
        }
    }
    for (size_t i = 0; i < named.count; i++)
        list_function(function, function->costs->shown_as[named.items[i]], &named);
    VEC_SORT(&named, by_id, NULL);
    for (uint32_t i = 0; i < named.count; i++)
        function->renumbered[named.items[i]] = i;
    return named;
}

// What a function takes over from hidden ones depends on the whole graph. So that is costed, but as if the
// profile had no other functions, in time that follows the size of the parts.
static struct function_cost cost_with_shares(struct graph_function *function, const id_vec *parts,
                                             const struct event *event, bool collapse_cycles,
                                             bool *overflow) {
    id_vec named = renumber(function, parts);
    struct profile smaller = *function->costs->profile;
    smaller.functions.count = named.count;
    struct costs *costs = NEW(struct costs);
    *costs = (struct costs){.profile = &smaller,
                            .event = event,
                            .shown_as = alloc_ids(named.count),
                            .functions = NEW_ARRAY(struct function_cost, named.count)};
    VEC_APPEND(&costs->parts, parts->items, parts->count);
    for (size_t i = 0; i < named.count; i++) {
        uint32_t shown = function->costs->shown_as[named.items[i]];
        costs->shown_as[i] = shown == NO_ID ? NO_ID : function->renumbered[shown];
    }
    graph_fill_renumbered(costs, function->renumbered, collapse_cycles);
    struct function_cost cost = costs->functions[function->renumbered[function->id]];
    *overflow |= costs->overflowed;
    VEC_EACH (const uint32_t, id, &named)
        function->renumbered[*id] = NO_ID;
    VEC_FREE(&named);
    costs_free(costs);
    return cost;
}

struct function_cost graph_function_cost(struct graph_function *function, const id_vec *parts,
                                         const struct event *event, bool collapse_cycles, bool *overflow) {
    if (function->renumbered)
        return cost_with_shares(function, parts, event, collapse_cycles, overflow);
    const struct profile *profile = function->costs->profile;
    int64_t sums[FLOWS] = {0};
    bool called = false;
    VEC_EACH (const uint32_t, part, parts) {
        const struct graph *graph = profile->parts.items[*part].graph;
        if (!graph)
            continue;
        const struct part_flows *flows = flows_in(function, *part);
        struct graph_formula formula;
        graph_formula_init(&formula, graph, event);
        for (int flow = 0; flow < FLOWS; flow++)
            checked_add(&sums[flow],
                        graph_formula_apply(&formula, flows->costs[flow], graph->events.count, overflow),
                        overflow);
        called |= flows->called;
    }
    *overflow |= function->overflowed;
    struct function_cost cost = {.self = sums[FLOW_SELF], .inclusive = sums[FLOW_OUT]};
    checked_add(&cost.inclusive, cost.self, overflow);
    if (called)
        cost.inclusive = MAX(cost.inclusive, sums[FLOW_IN]);
    int64_t ceiling = collapse_cycles ? graph_ceiling(profile, parts, event) : INT64_MAX;
    cost.inclusive = MIN(cost.inclusive, ceiling);
    return cost;
}

void graph_function_free(struct graph_function *function) {
    if (!function)
        return;
    for (size_t part = 0; part < function->costs->profile->parts.count; part++)
        for (int flow = 0; flow < FLOWS; flow++)
            free(function->by_part[part].costs[flow]);
    free(function->by_part);
    free(function->renumbered);
    free(function);
}
