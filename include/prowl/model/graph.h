// Graph facts: the self costs and calls of a part that has no stacks.
#ifndef PROWL_MODEL_GRAPH_H
#define PROWL_MODEL_GRAPH_H

#include "prowl/model/costs.h"

void graph_free(struct graph *graph);

// All self cost of the part.
int64_t graph_total(const struct graph *graph, const struct event *event, bool *overflow);

// Fills `functions`, `edges`, the edge indexes, `cycles` and `total` from those of `costs->parts` that hold
// graph facts, honouring `shown_as`. They are all empty before; stack facts are added afterwards.
void graph_fill_costs(struct costs *costs, bool collapse_cycles);

#endif
