#include "prowl/model/paths/reach.h"

#include "prowl/base/apportion.h"
#include "prowl/model/costs/inclusive.h"

static void count_node(struct reach *reaches, uint32_t *counted_until, const struct tree_node *nodes,
                       uint32_t id, struct reach found) {
    struct reach *reach = &reaches[nodes[id].function];
    reach->distance = reach->distance ? MIN(reach->distance, found.distance) : found.distance;
    reach->self = saturated_sum(reach->self, found.self);
    if (counts_inclusively(&counted_until[nodes[id].function], id, nodes[id].size))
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

static void measure_distances(const struct call_dag *dag, uint32_t function, enum direction direction,
                              struct reach *reaches) {
    const struct costs *costs = dag->costs;
    const struct edge_index *index = edges_towards(costs, direction);
    id_vec queue = {0};
    VEC_PUSH(&queue, function);
    for (size_t next = 0; next < queue.count; next++) {
        call_dag_prefetch(dag, queue.items[MIN(next + CALL_DAG_LOOKAHEAD, queue.count - 1)], direction);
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
    return (size_t)vertex_function(vertex) * 2 + (vertex >= VERTEX_DETOUR);
}

// A vertex comes after all that lead to it in that direction. Past the end, the last.
static uint32_t vertex_in_turn(const struct call_dag *dag, size_t turn, enum direction direction) {
    size_t last = dag->order.count - 1;
    return dag->order.items[direction == TO_CALLERS ? MIN(turn, last) : last - MIN(turn, last)];
}

// By vertex: how much of what passes it passes a marked function too, there or earlier on the way.
static int64_t *spread_from(const struct call_dag *dag, const bool *marked, enum direction direction) {
    int64_t *shared = NEW_ARRAY(int64_t, 2 * dag->costs->profile->functions.count);
    arc_vec arcs = {0};
    for (size_t i = 0; i < dag->order.count; i++) {
        uint32_t vertex = vertex_in_turn(dag, i, direction),
                 soon = vertex_in_turn(dag, i + CALL_DAG_LOOKAHEAD, direction);
        if (shared[slot_of(soon)])
            call_dag_prefetch(dag, vertex_function(soon), direction);
        if (marked[vertex_function(vertex)])
            shared[slot_of(vertex)] = call_dag_through(dag, vertex);
        if (!shared[slot_of(vertex)])
            continue;
        struct apportionment shares = {.amount = shared[slot_of(vertex)],
                                       .all_weights = call_dag_through(dag, vertex)};
        call_dag_arcs(dag, vertex, direction, &arcs);
        VEC_EACH (const struct arc, arc, &arcs) {
            int64_t *sum = &shared[slot_of(arc->vertex)];
            *sum = saturated_sum(*sum, apportion(&shares, arc->amount));
        }
    }
    VEC_FREE(&arcs);
    return shared;
}

static int64_t shared_self(const struct call_dag *dag, const int64_t *shared, uint32_t function) {
    return checked_share(call_dag_self(dag, function), shared[slot_of(function)],
                         call_dag_through(dag, function));
}

static void reach_in_dag(const struct call_dag *dag, uint32_t function, enum direction direction,
                         struct reach *reaches) {
    const struct costs *costs = dag->costs;
    measure_distances(dag, function, direction, reaches);
    // How much of a function's cost is under its own recursive calls can't be told from the call DAG.
    reaches[function].distance = 0;
    bool *marked = NEW_ARRAY(bool, costs->profile->functions.count);
    marked[function] = true;
    int64_t *shared = spread_from(dag, marked, direction);
    for (uint32_t id = 0; id < costs->profile->functions.count; id++) {
        if (!reaches[id].distance)
            continue;
        reaches[id].inclusive = saturated_sum(shared[slot_of(id)], shared[slot_of(id | VERTEX_DETOUR)]);
        reaches[id].self = direction == TO_CALLEES ? shared_self(dag, shared, id) : 0;
    }
    free(shared);
    free(marked);
}

struct reach *reach_compute(struct paths paths, uint32_t function, enum direction direction) {
    struct reach *reaches = NEW_ARRAY(struct reach, paths.costs->profile->functions.count);
    if (paths.dag)
        reach_in_dag(paths.dag, function, direction, reaches);
    else
        reach_in_stacks(paths.costs, function, direction, reaches);
    return reaches;
}

int64_t reach_cost_of_any(struct paths paths, const bool *marked) {
    const struct costs *costs = paths.costs;
    int64_t sum = 0;
    if (paths.dag) {
        int64_t *shared = spread_from(paths.dag, marked, TO_CALLEES);
        for (uint32_t id = 0; id < costs->profile->functions.count; id++)
            sum = saturated_sum(sum, shared_self(paths.dag, shared, id));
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
