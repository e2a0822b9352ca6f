// From one slice of a timeline to another. Each step changes `*ref` only if it returns true.
#ifndef PROWL_MODEL_TIME_SLICE_LINKS_H
#define PROWL_MODEL_TIME_SLICE_LINKS_H

#include "prowl/model/time/timeline.h"

// The range or frame around it.
bool slice_parent(const struct timeline *timeline, struct slice_ref *ref);
// The longest one directly inside it.
bool slice_longest_child(const struct timeline *timeline, struct slice_ref *ref);

// From a thread's running slice to the same run on its CPU's track, and back.
bool slice_counterpart(const struct timeline *timeline, struct slice_ref *ref);
// From a wait to the run of the thread that held its CPU; from a run, or a sleep that follows it, to that of
// the next thread there. That is on the thread's own track if the timeline has it, else on the CPU's.
bool slice_taker(const struct timeline *timeline, struct slice_ref *ref);

#endif
