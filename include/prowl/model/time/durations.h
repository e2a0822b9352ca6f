// How long single calls took, for functions made of ranges. The calls are those that the costs count,
// clipped to their window. Each question takes a pass over the ranges, so ask only when it is shown.
#ifndef PROWL_MODEL_TIME_DURATIONS_H
#define PROWL_MODEL_TIME_DURATIONS_H

#include "prowl/model/costs/costs.h"

struct timed_call {
    uint32_t function;
    const struct track *track;
    struct window time; // clipped
};

// All are 0 for a function without ranges. The mean and an even count's median are rounded down.
struct durations {
    size_t count;
    int64_t minimum, median, mean, maximum;
    int64_t longest_start;
};

// Whether any of the parts that count has ranges.
bool costs_have_ranges(const struct costs *costs);

struct durations durations_of(const struct costs *costs, uint32_t function);
// By function; to be freed.
struct durations *durations_of_all(const struct costs *costs);

// Stores up to `room` calls of `function`, or of any with NO_ID, longest first. Returns how many.
size_t longest_calls(const struct costs *costs, uint32_t function, struct timed_call *calls, size_t room);

#endif
