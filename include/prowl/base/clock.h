// Elapsed time.
#ifndef PROWL_BASE_CLOCK_H
#define PROWL_BASE_CLOCK_H

#include <stdint.h>
#include <time.h>

// Since some fixed moment.
static inline int64_t clock_nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

#endif
