#include "prowl/model/costs/breakdown.h"

#include "prowl/model/costs/inclusive.h"
#include "prowl/model/costs/stack_filter.h"
#include "prowl/model/costs/walk.h"
#include "prowl/model/graph.h"

static void mark_paths(struct breakdown *breakdown) {
    const struct stacks *stacks = &breakdown->costs->profile->stacks;
    bool *ends_in = breakdown->ends_in = NEW_ARRAY(bool, stacks->paths.count);
    breakdown->holds = paths_holding(breakdown->costs, breakdown->function);
    ends_in[STACK_ROOT] = breakdown->function == FUNCTION_HIDDEN;
    for (size_t id = STACK_ROOT + 1; id < stacks->paths.count; id++) {
        const struct call_path *path = &stacks->paths.items[id];
        uint32_t shown = costs_shown_as(breakdown->costs, path->function);
        ends_in[id] = shown == NO_ID ? ends_in[path->parent] : shown == breakdown->function;
    }
}

void breakdown_init(struct breakdown *breakdown, const struct costs *costs, const struct selection *selection,
                    uint32_t function) {
    *breakdown = (struct breakdown){costs, selection, function, .kept = stack_filter_paths(costs, selection)};
    if (function == NO_ID)
        return;
    mark_paths(breakdown);
    breakdown->in_graph = graph_function_new(costs, function);
}

static void add_stacks(const struct breakdown *breakdown, const struct event *event, uint32_t part,
                       struct breakdown_cost *sum, bool *overflow) {
    struct walk walk = walk_of_part(breakdown->costs, &part);
    walk.event = event;
    while (walk_next(&walk)) {
        uint32_t path = walk.profile->stacks.nodes.items[walk.node].path;
        if (breakdown->kept && !breakdown->kept[path])
            continue;
        checked_add(&sum->total, walk.self, overflow);
        if (breakdown->function != NO_ID && breakdown->ends_in[path])
            checked_add(&sum->self, walk.self, overflow);
        if (breakdown->function != NO_ID && (breakdown->holds[path] || breakdown->ends_in[path]))
            checked_add(&sum->inclusive, walk.self, overflow);
    }
    *overflow |= walk.overflowed;
}

struct breakdown_cost breakdown_of_sum(const struct breakdown *breakdown, const struct event *event,
                                       uint32_t part, bool *overflow) {
    const struct costs *costs = breakdown->costs;
    const id_vec only = {&part, 1, 0}, *parts = part == NO_ID ? &costs->parts : &only;
    struct breakdown_cost sum = {0};
    bool has_graph = false;
    VEC_EACH (const uint32_t, id, parts) {
        const struct graph *graph = costs->profile->parts.items[*id].graph;
        if (graph && breakdown->selection->labels.required)
            continue;
        has_graph |= graph != NULL;
        if (graph)
            checked_add(&sum.total, graph_total(graph, event, overflow), overflow);
        else
            add_stacks(breakdown, event, *id, &sum, overflow);
    }
    if (has_graph && breakdown->function != NO_ID) {
        struct function_cost cost =
            graph_function_cost(breakdown->in_graph, parts, event, breakdown->selection->cycles, overflow);
        checked_add(&sum.self, cost.self, overflow);
        checked_add(&sum.inclusive, cost.inclusive, overflow);
    }
    return sum;
}

struct breakdown_cost breakdown_of(const struct breakdown *breakdown, uint32_t event, uint32_t part,
                                   bool *overflow) {
    return breakdown_of_sum(breakdown, &breakdown->selection->events.list.items[event], part, overflow);
}

void breakdown_free(struct breakdown *breakdown) {
    graph_function_free(breakdown->in_graph);
    free(breakdown->kept);
    free(breakdown->ends_in);
    free(breakdown->holds);
}
