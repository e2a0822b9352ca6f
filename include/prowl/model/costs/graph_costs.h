// From call graphs to functions, edges and cycles.
#ifndef PROWL_MODEL_COSTS_GRAPH_COSTS_H
#define PROWL_MODEL_COSTS_GRAPH_COSTS_H

#include "prowl/model/costs/costs.h"

// Fills `functions`, `edges`, the edge indexes, `cycles` and `total` from those of `costs->parts` that hold
// a call graph, honouring `shown_as`. They are all empty before; stacks are added afterwards.
// `renumbered` gives the id in `costs` of each function in the graphs; NULL if it is the same.
void graph_fill_renumbered(struct costs *costs, const uint32_t *renumbered, bool collapse_cycles);

static inline void graph_fill_costs(struct costs *costs, bool collapse_cycles) {
    graph_fill_renumbered(costs, NULL, collapse_cycles);
}

// For `graph_fill_costs`: moves the self cost and the calls of hidden functions to their callers, and
// leaves edges that may repeat. The edges must be indexed.
void graph_share_hidden(struct costs *costs);

#endif
