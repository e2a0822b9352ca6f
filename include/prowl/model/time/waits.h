// Why a runnable thread had to wait: who ran meanwhile on the CPU that it got in the end.
#ifndef PROWL_MODEL_TIME_WAITS_H
#define PROWL_MODEL_TIME_WAITS_H

#include "prowl/model/time/timeline.h"

struct wait_cause {
    int32_t cpu; // -1 if the thread never ran again
    const struct run
        *holder;          // the longest run of the thread that ran there longest; NULL if the CPU was idle
    struct slice_ref ref; // of that run, on the CPU's track
    int64_t held;         // all that thread's time there
};

bool slice_is_wait(const struct timeline *timeline, struct slice_ref ref);

// For the part of a wait that lies in a window. It takes a pass over the runs within.
struct wait_cause wait_cause_of(const struct timeline *timeline, struct slice_ref wait, struct window window);

#endif
