// Call graphs hold no stacks, so paths through them are estimates. They rest on the call DAG: the call
// graph without its cycles, weighted so that all self cost flows down from the roots exactly once.
// The recorded calls would not do: those inside a cycle count nested time again.
//
// Calls outside cycles keep their recorded cost. Inside a cycle, calls that lead back towards its head, the
// member entered first, are dropped, and each member's cost is shared among its remaining callers. A call
// into another member may cost more than then lies below that member; the excess takes a detour to the head.
#ifndef PROWL_MODEL_PATHS_CALL_DAG_H
#define PROWL_MODEL_PATHS_CALL_DAG_H

#include "prowl/model/costs/costs.h"

enum direction { TO_CALLEES, TO_CALLERS };

// A vertex is a function's id, with this bit set on a detour.
#define VERTEX_DETOUR (UINT32_C(1) << 31)

struct function_flow {
    int64_t through, detoured; // all that passes its plain vertex, and its detour
    int64_t rooted;            // what comes from no caller
    uint32_t way_back;         // the edge that leads towards the head of its cycle; else NO_ID
};

struct edge_flow {
    int64_t direct, detoured;
};

struct call_dag {
    const struct costs *costs;
    struct function_flow *functions;
    struct edge_flow *edges;
    id_vec order; // of vertices, callees before callers
};

// What call paths are taken from.
struct paths {
    const struct costs *costs;
    const struct call_dag *dag; // NULL unless it is needed
};

struct arc {
    uint32_t vertex; // at the far end
    int64_t amount, calls;
};

typedef VEC(struct arc) arc_vec;

// Whether paths have to be estimated, because some of the cost has no stacks.
bool call_dag_needed(const struct costs *costs);

struct call_dag *call_dag_new(const struct costs *costs);
void call_dag_free(struct call_dag *dag);

// Replaces `arcs` with those that carry something out of, or into, the vertex.
void call_dag_arcs(const struct call_dag *dag, uint32_t vertex, enum direction direction, arc_vec *arcs);

static inline uint32_t vertex_function(uint32_t vertex) {
    return vertex & ~VERTEX_DETOUR;
}

static inline int64_t call_dag_through(const struct call_dag *dag, uint32_t vertex) {
    const struct function_flow *flow = &dag->functions[vertex_function(vertex)];
    return vertex & VERTEX_DETOUR ? flow->detoured : flow->through;
}

static inline int64_t call_dag_self(const struct call_dag *dag, uint32_t vertex) {
    return vertex & VERTEX_DETOUR ? 0 : dag->costs->functions[vertex].self;
}

static inline const struct edge_index *edges_towards(const struct costs *costs, enum direction direction) {
    return direction == TO_CALLEES ? &costs->outgoing : &costs->incoming;
}

// In a large graph a loop over functions mostly waits for memory, unless it asks this many turns ahead.
#define CALL_DAG_LOOKAHEAD 16

static inline void call_dag_prefetch(const struct call_dag *dag, uint32_t function,
                                     enum direction direction) {
    const struct edge_index *index = edges_towards(dag->costs, direction);
    __builtin_prefetch(&dag->functions[function]);
    if (index->first[function] == index->first[function + 1])
        return;
    __builtin_prefetch(&dag->costs->edges.items[index->ids[index->first[function]]]);
    __builtin_prefetch(&dag->edges[index->ids[index->first[function]]]);
}

static inline uint32_t edge_far_end(const struct edge_cost *edge, enum direction direction) {
    return direction == TO_CALLEES ? edge->callee : edge->caller;
}

#endif
