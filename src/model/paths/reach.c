#include "prowl/model/paths/reach.h"

#include "prowl/base/portions.h"

// Counts a function once for each stack: only at nodes that are outside the last subtree counted for it.
static void count_node(struct reach *reaches, uint32_t *counted_until, const struct tree_node *nodes,
                       uint32_t id, struct reach found) {
    struct reach *reach = &reaches[nodes[id].function];
    reach->distance = reach->distance ? MIN(reach->distance, found.distance) : found.distance;
    reach->self = saturated_sum(reach->self, found.self);
    if (id < counted_until[nodes[id].function])
        return;
    counted_until[nodes[id].function] = id + nodes[id].size;
    reach->inclusive = saturated_sum(reach->inclusive, found.inclusive);
}

static void find_below(const struct costs *costs, uint32_t function, struct reach *by_node) {
    for (uint32_t id = 1; id < costs->tree.count; id++) {
        const struct tree_node *node = &costs->tree.items[id];
        if (costs->tree.items[node->parent].function == function)
            by_node[id] = (struct reach){1, node->inclusive, node->self};
        else if (by_node[node->parent].distance)
            by_node[id] = (struct reach){by_node[node->parent].distance + 1, node->inclusive, node->self};
    }
}

static void find_above(const struct costs *costs, uint32_t function, struct reach *by_node) {
    for (size_t id = costs->tree.count; id-- > 1;) {
        const struct tree_node *node = &costs->tree.items[id];
        struct reach found = node->function == function ? (struct reach){0, node->inclusive, 0} : by_node[id];
        if (node->function != function && !found.distance)
            continue;
        struct reach *parent = &by_node[node->parent];
        parent->distance = parent->distance ? MIN(parent->distance, found.distance + 1) : found.distance + 1;
        parent->inclusive = saturated_sum(parent->inclusive, found.inclusive);
    }
}

static void reach_in_stacks(const struct costs *costs, uint32_t function, enum direction direction,
                            struct reach *reaches) {
    struct reach *by_node = NEW_ARRAY(struct reach, costs->tree.count);
    uint32_t *counted_until = NEW_ARRAY(uint32_t, costs->profile->functions.count);
    (direction == TO_CALLEES ? find_below : find_above)(costs, function, by_node);
    for (uint32_t id = 1; id < costs->tree.count; id++)
        if (by_node[id].distance)
            count_node(reaches, counted_until, costs->tree.items, id, by_node[id]);
    free(counted_until);
    free(by_node);
}

static void measure_distances(const struct flows *flows, uint32_t function, enum direction direction,
                              struct reach *reaches) {
    const struct costs *costs = flows->costs;
    const struct edge_index *index = edges_towards(costs, direction);
    id_vec queue = {0};
    VEC_PUSH(&queue, function);
    for (size_t next = 0; next < queue.count; next++) {
        flows_prefetch(flows, queue.items[MIN(next + FLOW_LOOKAHEAD, queue.count - 1)], direction);
        uint32_t from = queue.items[next], distance = reaches[from].distance + 1;
        for (uint32_t i = index->first[from]; i < index->first[from + 1]; i++) {
            uint32_t to = edge_far_end(&costs->edges.items[index->ids[i]], direction);
            if (reaches[to].distance)
                continue;
            reaches[to].distance = distance;
            VEC_PUSH(&queue, to);
        }
    }
    VEC_FREE(&queue);
}

// Arrays by vertex keep a function's two vertices side by side.
static size_t slot_of(uint32_t vertex) {
    return (size_t)flow_function(vertex) * 2 + (vertex >= FLOW_DETOUR);
}

// A vertex comes after all that lead to it in that direction. Past the end, the last.
static uint32_t vertex_in_turn(const struct flows *flows, size_t turn, enum direction direction) {
    size_t last = flows->order.count - 1;
    return flows->order.items[direction == TO_CALLERS ? MIN(turn, last) : last - MIN(turn, last)];
}

// By vertex: how much of what passes it passes a marked function too, there or earlier on the way.
static int64_t *spread_from(const struct flows *flows, const bool *marked, enum direction direction) {
    int64_t *shared = NEW_ARRAY(int64_t, 2 * flows->costs->profile->functions.count);
    arc_vec arcs = {0};
    for (size_t i = 0; i < flows->order.count; i++) {
        uint32_t vertex = vertex_in_turn(flows, i, direction),
                 soon = vertex_in_turn(flows, i + FLOW_LOOKAHEAD, direction);
        if (shared[slot_of(soon)])
            flows_prefetch(flows, flow_function(soon), direction);
        if (marked[flow_function(vertex)])
            shared[slot_of(vertex)] = flows_through(flows, vertex);
        if (!shared[slot_of(vertex)])
            continue;
        struct portions portions = {.amount = shared[slot_of(vertex)],
                                    .all_weights = flows_through(flows, vertex)};
        flows_arcs(flows, vertex, direction, &arcs);
        VEC_EACH (const struct arc, arc, &arcs) {
            int64_t *sum = &shared[slot_of(arc->vertex)];
            *sum = saturated_sum(*sum, portions_take(&portions, arc->amount));
        }
    }
    VEC_FREE(&arcs);
    return shared;
}

static int64_t shared_self(const struct flows *flows, const int64_t *shared, uint32_t function) {
    return checked_share(flows_self(flows, function), shared[slot_of(function)],
                         flows_through(flows, function));
}

static void reach_in_flows(const struct flows *flows, uint32_t function, enum direction direction,
                           struct reach *reaches) {
    const struct costs *costs = flows->costs;
    measure_distances(flows, function, direction, reaches);
    // How much of a function's cost is under its own recursive calls can't be told from flows.
    reaches[function].distance = 0;
    bool *marked = NEW_ARRAY(bool, costs->profile->functions.count);
    marked[function] = true;
    int64_t *shared = spread_from(flows, marked, direction);
    for (uint32_t id = 0; id < costs->profile->functions.count; id++) {
        if (!reaches[id].distance)
            continue;
        reaches[id].inclusive = saturated_sum(shared[slot_of(id)], shared[slot_of(id | FLOW_DETOUR)]);
        reaches[id].self = direction == TO_CALLEES ? shared_self(flows, shared, id) : 0;
    }
    free(shared);
    free(marked);
}

struct reach *reach_compute(struct paths paths, uint32_t function, enum direction direction) {
    struct reach *reaches = NEW_ARRAY(struct reach, paths.costs->profile->functions.count);
    if (paths.flows)
        reach_in_flows(paths.flows, function, direction, reaches);
    else
        reach_in_stacks(paths.costs, function, direction, reaches);
    return reaches;
}

int64_t reach_cost_of_any(struct paths paths, const bool *marked) {
    const struct costs *costs = paths.costs;
    int64_t sum = 0;
    if (paths.flows) {
        int64_t *shared = spread_from(paths.flows, marked, TO_CALLEES);
        for (uint32_t id = 0; id < costs->profile->functions.count; id++)
            sum = saturated_sum(sum, shared_self(paths.flows, shared, id));
        free(shared);
        return sum;
    }
    for (uint32_t id = 1; id < costs->tree.count;) {
        const struct tree_node *node = &costs->tree.items[id];
        sum = saturated_sum(sum, marked[node->function] ? node->inclusive : 0);
        id += marked[node->function] ? node->size : 1;
    }
    return sum;
}
