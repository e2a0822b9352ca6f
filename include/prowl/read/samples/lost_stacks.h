// perf prints nothing, not even the sampled address, for a chain that ran into a bad frame pointer.
#ifndef PROWL_READ_SAMPLES_LOST_STACKS_H
#define PROWL_READ_SAMPLES_LOST_STACKS_H

#include "prowl/read/reader.h"

// Reads perf's text like `perf_script_format`, and returns how many samples had lost their stack.
size_t perf_script_read(struct reader *reader);

// `flat` has the same samples as the profile's parts from `first_part` on, but only their innermost frames.
// Gives those to the samples that have no stack, so that self costs are as in `perf report`.
void lost_stacks_mend(struct profile *profile, size_t first_part, const struct profile *flat);

#endif
