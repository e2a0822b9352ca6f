// Works out the costs of a selection, from its call graphs and its stacks.
#ifndef PROWL_MODEL_COSTS_COMPUTE_H
#define PROWL_MODEL_COSTS_COMPUTE_H

#include "prowl/model/costs/costs.h"

// The selection must outlast them.
struct costs *costs_compute(const struct selection *selection, uint32_t event, enum profile_side side);
// Likewise for a sum that is not among its events.
struct costs *costs_compute_sum(const struct selection *selection, const struct event *event,
                                enum profile_side side);

// The self cost of one part within a window, active or not, before filters.
int64_t costs_of_part(const struct profile *profile, uint32_t part, const struct event *event,
                      struct window window, bool *overflow);

#endif
