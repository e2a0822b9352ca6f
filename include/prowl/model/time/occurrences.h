// Where one function is on the stack. Finding out takes a pass over the ranges and samples; after that, a
// column of any zoom costs O(log n).
#ifndef PROWL_MODEL_TIME_OCCURRENCES_H
#define PROWL_MODEL_TIME_OCCURRENCES_H

#include "prowl/model/time/columns.h"

// The items of one lane or series that hold the function.
struct occurrence_list {
    const slice_vec *lane;       // or NULL, and
    const struct series *series; // this instead
    id_vec indexes;
};

// A zeroed one has none.
struct occurrences {
    VEC(struct occurrence_list) lists;
};

// In the active parts and the shown event, over the whole trace. `function` is as the panes show it.
struct occurrences occurrences_find(const struct costs *costs, uint32_t function);

// Sets those of `scale.columns` flags whose columns have one.
void occurrences_mark(const struct occurrences *occurrences, struct time_scale scale, bool *columns);

void occurrences_free(struct occurrences *occurrences);

#endif
