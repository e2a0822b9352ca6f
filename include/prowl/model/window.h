// A stretch of time, and the run of items that lies in one.
#ifndef PROWL_MODEL_WINDOW_H
#define PROWL_MODEL_WINDOW_H

#include "prowl/base/common.h"

// Half open, in nanoseconds from the start of the trace.
struct window {
    int64_t from, to;
};

#define WINDOW_ALL ((struct window){INT64_MIN, INT64_MAX})

static inline bool window_is_all(struct window window) {
    return window.from == INT64_MIN && window.to == INT64_MAX;
}

// Items from `first` up to `end`.
struct index_range {
    size_t first, end;
};

#endif
