#include "prowl/model/costs/compute.h"

#include "prowl/model/costs/aliases.h"
#include "prowl/model/costs/graph_costs.h"
#include "prowl/model/costs/stack_costs.h"
#include "prowl/model/costs/stack_filter.h"
#include "prowl/model/costs/walk.h"
#include "prowl/model/graph.h"

static void choose_parts(struct costs *costs, const struct selection *selection, enum profile_side side) {
    const struct profile *profile = costs->profile;
    size_t from = side == PROFILE_OWN ? 0 : profile->own_part_count;
    size_t to = side == PROFILE_OWN ? profile->own_part_count : profile->parts.count;
    for (size_t id = from; id < to; id++) {
        const struct part *part = &profile->parts.items[id];
        // A call graph carries no labels.
        if (!selection->active.items[id] || (part->graph && selection->labels.required))
            continue;
        VEC_PUSH(&costs->parts, (uint32_t)id);
        costs->counts_calls |=
            part->counts_calls && (part->range_event == NO_ID || ranges_count(part, costs->event));
        costs->has_graph |= part->graph != NULL;
        costs->has_stacks |= part->graph == NULL;
        VEC_EACH (const struct series, series, &part->series)
            costs->is_growth |= series->tally == TALLY_HELD && !window_is_all(costs->window) &&
                                costs->event->snapshot && event_factor(costs->event, series->event);
    }
}

static void weigh_nodes(struct costs *costs) {
    costs->node_self = NEW_ARRAY(int64_t, costs->profile->stacks.nodes.count);
    costs->node_calls = NEW_ARRAY(int64_t, costs->profile->stacks.nodes.count);
    struct walk walk = walk_of(costs);
    while (walk_next(&walk)) {
        checked_add(&costs->node_self[walk.node], walk.self, &costs->overflowed);
        if (walk.range)
            costs->node_calls[walk.node]++;
    }
    costs->overflowed |= walk.overflowed;
}

// Gains and losses may cancel out, so their sum is no measure.
static int64_t whole_of_growth(const struct costs *costs) {
    int64_t sums[2] = {0, 0};
    for (size_t node = 0; node < costs->profile->stacks.nodes.count; node++) {
        int64_t *sum = &sums[costs->node_self[node] < 0];
        *sum = saturated_sum(*sum, checked_magnitude(costs->node_self[node]));
    }
    return MAX(sums[0], sums[1]);
}

// As in pprof, the shares of a difference are of its base, whatever the filters.
static int64_t whole_of(struct costs *costs) {
    int64_t whole = 0;
    id_vec others = {0};
    VEC_EACH (const uint32_t, id, &costs->parts) {
        int64_t base = 0;
        VEC_EACH (const struct series, series, &costs->profile->parts.items[*id].series)
            base =
                saturated_sum(base, checked_multiply(series->whole, event_factor(costs->event, series->event),
                                                     &costs->overflowed));
        whole = saturated_sum(whole, base);
        if (!base)
            VEC_PUSH(&others, *id);
    }
    for (size_t i = 0; others.count < costs->parts.count && i < others.count; i++)
        whole = saturated_sum(whole, costs_of_part(costs->profile, others.items[i], costs->event,
                                                   costs->window, &costs->overflowed));
    VEC_FREE(&others);
    return whole ? whole : costs->total;
}

struct costs *costs_compute(const struct selection *selection, uint32_t event, enum profile_side side) {
    return costs_compute_sum(selection, &selection->events.list.items[event], side);
}

struct costs *costs_compute_sum(const struct selection *selection, const struct event *event,
                                enum profile_side side) {
    const struct profile *profile = selection->profile;
    struct costs *costs = NEW(struct costs);
    *costs = (struct costs){.profile = profile,
                            .event = event,
                            .window = selection->window,
                            .labels = selection->labels.keys.count ? &selection->labels : NULL};
    costs->functions = NEW_ARRAY(struct function_cost, profile->functions.count);
    choose_parts(costs, selection, side);
    aliases_fill(costs, selection);
    if (costs->has_graph)
        graph_fill_costs(costs, selection->cycles);
    if (costs->has_stacks) {
        weigh_nodes(costs);
        stack_filter_apply(costs, selection);
        stack_tree_build(costs, selection->fold_recursion);
        stack_costs_add(costs);
    }
    if (costs->has_stacks || !costs->has_graph)
        costs_index_edges(costs);
    costs->whole = costs->is_growth ? whole_of_growth(costs) : whole_of(costs);
    return costs;
}

int64_t costs_of_part(const struct profile *profile, uint32_t part, const struct event *event,
                      struct window window, bool *overflow) {
    const struct graph *graph = profile->parts.items[part].graph;
    return graph ? graph_total(graph, event, overflow)
                 : walk_total((struct walk){profile, event, &part, 1, .window = window}, overflow);
}
