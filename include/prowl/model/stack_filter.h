// Focus and ignore: which stacks count.
#ifndef PROWL_MODEL_STACK_FILTER_H
#define PROWL_MODEL_STACK_FILTER_H

#include "prowl/model/costs.h"

// Zeroes `node_self` and `node_calls` for the stacks that the selection's filters drop. The callers of a
// focused function keep their call counts.
void stack_filter_apply(struct costs *costs, const struct selection *selection);

#endif
