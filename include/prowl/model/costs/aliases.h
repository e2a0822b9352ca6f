// Decides under which function, if any, each recorded function's cost is shown.
#ifndef PROWL_MODEL_COSTS_ALIASES_H
#define PROWL_MODEL_COSTS_ALIASES_H

#include "prowl/model/costs/costs.h"

// Fills `shown_as`, `merged_name` and `names` from the baseline's counterparts and the selection.
void aliases_fill(struct costs *costs, const struct selection *selection);

#endif
