// Adds up samples and ranges by stack node.
#ifndef PROWL_MODEL_COSTS_WEIGHTS_H
#define PROWL_MODEL_COSTS_WEIGHTS_H

#include "prowl/model/costs/costs.h"

// Fills `node_self` and `node_calls` from `costs->parts`, within `costs->window`.
void weights_fill(struct costs *costs);

// One part's self cost on the call paths marked in `paths`, or on all with NULL.
int64_t weights_of_part(const struct profile *profile, uint32_t id, const struct event *event,
                        struct window window, const bool *paths, bool *overflow);

#endif
