// Where one function is on the stack. Finding out takes a pass over the ranges and samples; after that, a
// column of any zoom costs O(log n).
#ifndef PROWL_MODEL_TIME_OCCURRENCES_H
#define PROWL_MODEL_TIME_OCCURRENCES_H

#include "prowl/model/time/columns.h"

// The first and the last nanosecond of each occurrence in one track or series, in order.
typedef VEC(struct window) extent_vec;

// A zeroed one has none.
struct occurrences {
    VEC(extent_vec) lists;
    VEC(struct track) held; // for each heap, a counter of the bytes in use under the function
};

// In the active parts and the shown event, over the whole trace. `function` is as the panes show it.
struct occurrences occurrences_find(const struct costs *costs, uint32_t function);

// Sets those of `scale.columns` zeroed amounts whose columns have one to 1; of heaps, to the bytes held.
void occurrences_mark(const struct occurrences *occurrences, struct time_scale scale, double *columns);

void occurrences_free(struct occurrences *occurrences);

#endif
