// Focus and ignore: which stacks count.
#ifndef PROWL_MODEL_COSTS_STACK_FILTER_H
#define PROWL_MODEL_COSTS_STACK_FILTER_H

#include "prowl/model/costs/costs.h"

// By call path: whether it passes the selection's filters. To be freed; NULL if there are no such filters.
bool *stack_filter_paths(const struct costs *costs, const struct selection *selection);

// Zeroes `node_self` and `node_calls` for the stacks that don't pass. The callers of a focused function
// keep their call counts.
void stack_filter_apply(struct costs *costs, const struct selection *selection);

#endif
