// Adds up samples and ranges by stack node.
#ifndef PROWL_MODEL_WEIGHTS_H
#define PROWL_MODEL_WEIGHTS_H

#include "prowl/model/costs.h"

// Fills `node_self` and `node_calls` from `costs->parts`, within `costs->window`.
void weights_fill(struct costs *costs);

// The weight of one part's samples and outermost ranges.
int64_t weights_of_part(const struct profile *profile, uint32_t part, const struct event *event,
                        struct window window, bool *overflow);

#endif
