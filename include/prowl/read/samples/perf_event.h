// The names of perf's events.
#ifndef PROWL_READ_SAMPLES_PERF_EVENT_H
#define PROWL_READ_SAMPLES_PERF_EVENT_H
#include "prowl/base/text.h"

// Appends what an event counts, without how it was sampled: modifiers, terms such as the rate, and the kind
// of core on a hybrid CPU. "cycles:uppp", "cycles/freq=99/u" and "cpu_atom/cycles/P" are all "cycles".
void perf_event_add_name(struct text *out, struct span printed);

// Whether the event with that name counts on one kind of core of a hybrid CPU.
bool perf_event_is_of_one_core(struct span name);

// Whether the periods of the event with that name are nanoseconds.
bool perf_event_is_clock(struct span name);

#endif
