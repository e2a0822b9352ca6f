// One function's cost in any event and any parts, from a single look at the call graphs that name it.
// Which functions share a cycle, are merged or are hidden is taken from given costs.
#ifndef PROWL_MODEL_COSTS_GRAPH_FUNCTION_H
#define PROWL_MODEL_COSTS_GRAPH_FUNCTION_H

#include "prowl/model/costs/costs.h"

struct graph_function;

struct graph_function *graph_function_new(const struct costs *costs, uint32_t function);
// Sets `self` and `inclusive`, as `graph_fill_costs` does.
struct function_cost graph_function_cost(struct graph_function *function, const id_vec *parts,
                                         const struct event *event, bool collapse_cycles, bool *overflow);
void graph_function_free(struct graph_function *function);

#endif
