// How the ranges of a thread track lie within each other.
#ifndef PROWL_MODEL_RANGES_H
#define PROWL_MODEL_RANGES_H

#include "prowl/model/stacks.h"
#include "prowl/model/track.h"

// For a range that lies in none of those before `outer` in the lane above. Where one ends and the next
// begins, only the stack tells whose child one of no length is.
static inline bool range_is_inside(const struct stacks *stacks, const struct slice *range,
                                   const struct slice *outer) {
    return range->start < outer->end ||
           (range->end == outer->end && stacks->nodes.items[range->label].parent == outer->label);
}

#endif
