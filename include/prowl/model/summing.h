// Makes room in an endless stream by summing its old samples.
//
// Only samples of one part, event and set of labels are summed, so the totals of those stay exact. A sum
// takes the time and stack of one of its samples, drawn by weight, and stops growing at a small share of its
// event. So whatever is no longer exact, such as the costs of a window, is right on average.
#ifndef PROWL_MODEL_SUMMING_H
#define PROWL_MODEL_SUMMING_H

#include "prowl/model/profile.h"

// Which samples may be summed, from the least loss to the most.
enum summing {
    SUM_SAME_STACK,    // all costs stay exact
    SUM_SAME_FUNCTION, // the self costs of functions do
    SUM_ANY,
};

// The samples that the file being read holds, of all events.
size_t summing_count(const struct profile *profile);

// Sums all of them but about the newest `kept`. Returns the time from which they are left as they were.
int64_t summing_reduce(struct profile *profile, size_t kept, enum summing summing);

// Drops the stacks that no sample has, and renumbers nodes and paths. Does nothing if there are tracks.
void summing_drop_stacks(struct profile *profile);

#endif
