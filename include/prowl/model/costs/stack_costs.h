// From weights by stack node to the call tree, and from that to functions and edges.
#ifndef PROWL_MODEL_COSTS_STACK_COSTS_H
#define PROWL_MODEL_COSTS_STACK_COSTS_H

#include "prowl/model/costs/costs.h"

// Builds `tree` from `node_self` and `node_calls`, honouring `shown_as`.
void stack_tree_build(struct costs *costs, bool fold_recursion);

// Adds `tree` to `functions`, `edges` and `total`. A function or edge counts once per stack.
void stack_costs_add(struct costs *costs);

#endif
