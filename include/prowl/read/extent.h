// The times that a file has reached, on its own clock.
#ifndef PROWL_READ_EXTENT_H
#define PROWL_READ_EXTENT_H

#include "prowl/base/common.h"
#include "prowl/base/limits.h"

// A zeroed one holds none.
struct extent {
    bool known;
    int64_t origin, end;
};

static inline void extent_include(struct extent *extent, int64_t time) {
    extent->origin = extent->known ? MIN(extent->origin, time) : time;
    extent->end = extent->known ? MAX(extent->end, time) : time;
    extent->known = true;
}

static inline bool time_is_within_limit(int64_t time) {
    return time >= -LIMIT_TIME && time <= LIMIT_TIME;
}

#endif
