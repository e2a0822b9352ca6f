#include "prowl/model/costs/graph_function.h"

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
};

struct graph_function *graph_function_new(const struct costs *costs, uint32_t function) {
    struct graph_function *made = NEW(struct graph_function);
    *made = (struct graph_function){costs, function,
                                    NEW_ARRAY(struct part_flows, costs->profile->parts.count), false};
    return made;
}

static void add_costs(int64_t *sums, const int64_t *costs, size_t count, bool *overflow) {
    for (size_t i = 0; i < count; i++)
        checked_add(&sums[i], costs[i], overflow);
}

static void add_batch(struct graph_function *function, const struct packed_batch *batch,
                      struct part_flows *flows) {
    const struct costs *costs = function->costs;
    uint32_t cycle = costs->functions[function->id].cycle;
    struct packed_cursor record;
    for (packed_open(&record, batch, PACKED_TOTAL); packed_next(&record);)
        if (costs_shown_as(costs, record.names.function) == function->id)
            add_costs(flows->costs[FLOW_SELF], record.values, record.count, &function->overflowed);
    for (packed_open(&record, batch, PACKED_CALL); packed_next(&record);) {
        uint32_t caller = costs_shown_as(costs, record.names.function);
        uint32_t callee = costs_shown_as(costs, record.names.target);
        if (caller == callee)
            continue;
        if (caller == function->id && (!cycle || costs->functions[callee].cycle != cycle))
            add_costs(flows->costs[FLOW_OUT], record.values + 1, record.count - 1, &function->overflowed);
        if (callee == function->id && !cycle) {
            add_costs(flows->costs[FLOW_IN], record.values + 1, record.count - 1, &function->overflowed);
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
    VEC_EACH (const struct packed_batch, batch, &graph->batches)
        if (function->costs->shown_as || packed_batch_may_name(batch, function->id))
            add_batch(function, batch, flows);
    return flows;
}

struct function_cost graph_function_cost(struct graph_function *function, const id_vec *parts,
                                         const struct event *event, bool collapse_cycles, bool *overflow) {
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
    free(function);
}
