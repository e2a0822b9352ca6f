// The rule of inclusive cost: a stack counts once for a function, an edge or a line, however often it holds
// it. It counts at the outermost frame.
#ifndef PROWL_MODEL_COSTS_INCLUSIVE_H
#define PROWL_MODEL_COSTS_INCLUSIVE_H

#include "prowl/model/costs/costs.h"

// For many subjects at once, where stacks are numbered depth first: whether the `size` stacks from `first`
// on have yet to count. Ask in rising order. Each subject has its own `*counted_until`, at first 0.
static inline bool counts_inclusively(uint32_t *counted_until, uint32_t first, uint32_t size) {
    if (first < *counted_until)
        return false;
    *counted_until = first + size;
    return true;
}

// For one subject. By call path: whether it holds a function that is marked. To be freed.
bool *paths_holding_any(const struct stacks *stacks, const bool *marked);
// Likewise for one function as `costs` show it.
bool *paths_holding(const struct costs *costs, uint32_t function);

#endif
