// Makes room in an endless stream by summing its old samples.
//
// Only samples of one part, event, stack and set of labels are summed, so all costs stay exact. A sum takes
// the time of one of its samples, drawn by weight, and stops growing at a small share of its event; so the
// activity over time keeps its shape, and the costs of a window are right on average.
#ifndef PROWL_MODEL_SUMMING_H
#define PROWL_MODEL_SUMMING_H

#include "prowl/model/profile.h"

// The samples that the file being read holds, of all events.
size_t summing_count(const struct profile *profile);

// Sums all of them but about the newest `kept`. Returns the time from which they are left as they were.
int64_t summing_reduce(struct profile *profile, size_t kept);

#endif
