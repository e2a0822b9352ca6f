#include "prowl/model/costs/graph_costs.h"

#include "prowl/base/jobs.h"
#include "prowl/base/sort.h"
#include "prowl/model/costs/components.h"
#include "prowl/model/graph.h"

// Edges further back than this have left the cache.
enum { NEARBY_EDGES = 4096 };

// A hidden function stands for itself until its cost is shared out.
static uint32_t stand_in(const struct costs *costs, const uint32_t *renumbered, uint32_t function) {
    function = renumbered ? renumbered[function] : function;
    uint32_t shown = costs_shown_as(costs, function);
    return shown == NO_ID ? function : shown;
}

// Leaves one edge for each caller and callee, where the first was, and indexes them.
static void join_repeated_edges(struct costs *costs) {
    costs_index_edges(costs);
    struct edge_cost *edges = costs->edges.items;
    uint32_t *latest_to = alloc_ids(costs->profile->functions.count); // by callee: a place in the index
    for (uint32_t at = 0; at < costs->edges.count; at++) {
        struct edge_cost *edge = &edges[costs->outgoing.ids[at]];
        uint32_t *latest = &latest_to[edge->callee];
        if (*latest == NO_ID || *latest < costs->outgoing.first[edge->caller]) {
            *latest = at;
            continue;
        }
        struct edge_cost *first = &edges[costs->outgoing.ids[*latest]];
        checked_add(&first->inclusive, edge->inclusive, &costs->overflowed);
        checked_add(&first->calls, edge->calls, &costs->overflowed);
        edge->caller = NO_ID;
    }
    free(latest_to);
    size_t count = costs->edges.count;
    costs->edges.count = 0;
    for (size_t id = 0; id < count; id++)
        if (edges[id].caller != NO_ID)
            edges[costs->edges.count++] = edges[id];
    if (costs->edges.count < count)
        costs_index_edges(costs);
}

struct adding {
    struct costs *costs;
    const uint32_t *renumbered;
    uint32_t *latest_to; // by callee: its last edge, which may be gone
};

// A function's calls mostly come together, so most repeats are joined here.
static void add_edge(struct adding *adding, struct edge_cost edge) {
    struct costs *costs = adding->costs;
    uint32_t *latest = &adding->latest_to[edge.callee];
    struct edge_cost *known = *latest < costs->edges.count && costs->edges.count - *latest < NEARBY_EDGES
                                  ? &costs->edges.items[*latest]
                                  : NULL;
    if (known && known->caller == edge.caller && known->callee == edge.callee) {
        checked_add(&known->inclusive, edge.inclusive, &costs->overflowed);
        checked_add(&known->calls, edge.calls, &costs->overflowed);
    } else {
        *latest = (uint32_t)costs->edges.count;
        VEC_PUSH(&costs->edges, edge);
    }
}

static void add_table(struct adding *adding, const struct cost_table *table,
                      const struct graph_formula *formula, bool counts_calls) {
    struct costs *costs = adding->costs;
    for (size_t i = 0; i < table->count; i++) {
        struct cost_row row = table->rows[i];
        uint32_t function = stand_in(costs, adding->renumbered, row.function);
        int64_t cost = graph_formula_at(formula, table, i, &costs->overflowed);
        int64_t calls = counts_calls ? cost_column_at(&table->columns[COLUMN_CALLS], i) : 0;
        if (row.callee != NO_ID) {
            add_edge(adding, (struct edge_cost){function, stand_in(costs, adding->renumbered, row.callee),
                                                cost, calls});
            continue;
        }
        checked_add(&costs->functions[function].self, cost, &costs->overflowed);
        if (calls && costs_shown_as(costs, function) != NO_ID)
            checked_add(&costs->functions[function].calls, calls, &costs->overflowed);
    }
}

// Dumps repeat each other's edges, so these are joined whenever they have piled up.
static void add_parts(struct costs *costs, const uint32_t *renumbered) {
    size_t functions = costs->profile->functions.count, joined = 0;
    struct adding adding = {costs, renumbered, alloc_ids(functions)};
    VEC_RESERVE(&costs->edges, 2 * functions);
    for (size_t i = 0; i < costs->parts.count && !job_cancelled(); i++) {
        const struct part *part = &costs->profile->parts.items[costs->parts.items[i]];
        if (!part->graph)
            continue;
        if (costs->edges.count > 2 * (joined + functions)) {
            join_repeated_edges(costs);
            joined = costs->edges.count;
        }
        checked_add(&costs->total, graph_total(part->graph, costs->event, &costs->overflowed),
                    &costs->overflowed);
        struct graph_formula formula;
        graph_formula_init(&formula, part->graph, costs->event);
        VEC_EACH (const struct graph_batch, batch, &part->graph->batches)
            add_table(&adding, &batch->table, &formula, part->counts_calls);
    }
    free(adding.latest_to);
    join_repeated_edges(costs);
}

static void find_cycles(struct costs *costs) {
    struct components components = components_find(costs, AMONG_ALL_FUNCTIONS);
    for (uint32_t id = 0; id < components.count; id++) {
        if (components.first[id + 1] - components.first[id] < 2)
            continue;
        VEC_PUSH(&costs->cycles, (struct cycle){.cost.present = true});
        struct cycle *cycle = VEC_LAST(&costs->cycles);
        for (uint32_t i = components.first[id]; i < components.first[id + 1]; i++) {
            VEC_PUSH(&cycle->members, components.members[i]);
            costs->functions[components.members[i]].cycle = (uint32_t)costs->cycles.count;
        }
    }
    components_free(&components);
}

// A thread's root has more cost than its callers account for, and a function whose callees went unrecorded
// has less of its own, so the larger figure holds. In a cycle only the member's own side can be trusted.
static void add_inclusive_costs(struct costs *costs) {
    size_t count = costs->profile->functions.count;
    bool *overflow = &costs->overflowed;
    struct {
        int64_t sum;
        bool known;
    } *incoming = alloc_zeroed(count, sizeof *incoming);
    VEC_EACH (const struct edge_cost, edge, &costs->edges) {
        struct function_cost *caller = &costs->functions[edge->caller];
        struct function_cost *callee = &costs->functions[edge->callee];
        caller->present = callee->present = true;
        checked_add(&callee->calls, edge->calls, overflow);
        if (caller == callee || (caller->cycle && caller->cycle == callee->cycle))
            continue;
        checked_add(&caller->inclusive, edge->inclusive, overflow);
        if (callee->cycle) {
            checked_add(&costs->cycles.items[callee->cycle - 1].cost.calls, edge->calls, overflow);
        } else {
            checked_add(&incoming[edge->callee].sum, edge->inclusive, overflow);
            incoming[edge->callee].known = true;
        }
    }
    for (size_t id = 0; id < count; id++) {
        struct function_cost *cost = &costs->functions[id];
        cost->present |= cost->self || cost->calls;
        checked_add(&cost->inclusive, cost->self, overflow);
        if (incoming[id].known)
            cost->inclusive = MAX(cost->inclusive, incoming[id].sum);
    }
    free(incoming);
}

static int by_falling_self(const void *a, const void *b, void *context) {
    const struct function_cost *functions = context;
    uint32_t first = *(const uint32_t *)a, second = *(const uint32_t *)b;
    int order = COMPARE(functions[second].self, functions[first].self);
    return order ? order : COMPARE(first, second);
}

static int by_falling_inclusive(const void *a, const void *b, void *functions) {
    const struct cycle *first = a, *second = b;
    int order = COMPARE(second->cost.inclusive, first->cost.inclusive);
    return order ? order : by_falling_self(first->members.items, second->members.items, functions);
}

// Producers that round each figure, or measure calls apart from their bodies, overshoot the total a little.
static void sum_cycles_within_total(struct costs *costs) {
    int64_t limit = graph_ceiling(costs->profile, &costs->parts, costs->event);
    for (size_t id = 0; id < costs->profile->functions.count; id++)
        costs->functions[id].inclusive = MIN(costs->functions[id].inclusive, limit);
    VEC_EACH (struct cycle, cycle, &costs->cycles) {
        VEC_EACH (const uint32_t, member, &cycle->members) {
            checked_add(&cycle->cost.self, costs->functions[*member].self, &costs->overflowed);
            checked_add(&cycle->cost.inclusive, costs->functions[*member].inclusive, &costs->overflowed);
        }
        cycle->cost.inclusive = MIN(cycle->cost.inclusive, limit);
    }
}

static void number_cycles(struct costs *costs) {
    VEC_EACH (struct cycle, cycle, &costs->cycles)
        VEC_SORT(&cycle->members, by_falling_self, costs->functions);
    VEC_SORT(&costs->cycles, by_falling_inclusive, costs->functions);
    uint32_t number = 0;
    VEC_EACH (struct cycle, cycle, &costs->cycles) {
        cycle->cost.cycle = ++number;
        VEC_EACH (const uint32_t, member, &cycle->members)
            costs->functions[*member].cycle = number;
    }
}

void graph_fill_renumbered(struct costs *costs, const uint32_t *renumbered, bool collapse_cycles) {
    add_parts(costs, renumbered);
    if (costs->shown_as)
        graph_share_hidden(costs);
    if (costs->estimated)
        join_repeated_edges(costs);
    if (collapse_cycles)
        find_cycles(costs);
    add_inclusive_costs(costs);
    if (collapse_cycles) {
        sum_cycles_within_total(costs);
        number_cycles(costs);
    }
}
