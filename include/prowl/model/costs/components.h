// The strongly connected components of a call graph: sets of functions that all reach each other.
#ifndef PROWL_MODEL_COSTS_COMPONENTS_H
#define PROWL_MODEL_COSTS_COMPONENTS_H

#include "prowl/model/costs/costs.h"

// A component comes after all that it calls. Component C is `members[i]` for i from `first[C]` up to
// `first[C + 1]`.
struct components {
    uint32_t count;
    uint32_t *first, *members;
    uint32_t *of_function; // NO_ID for a function left out
};

enum component_scope { AMONG_ALL_FUNCTIONS, AMONG_HIDDEN_FUNCTIONS };

// Follows `costs->outgoing`, whatever the edges cost.
struct components components_find(const struct costs *costs, enum component_scope scope);
void components_free(struct components *components);

#endif
