// Two jobs at once.
#ifndef PROWL_BASE_PARALLEL_H
#define PROWL_BASE_PARALLEL_H

#include "prowl/base/common.h"

struct job {
    void (*run)(void *context);
    void *context;
};

// Returns when both are done. Neither may write what the other uses. `items` says how large they are:
// small jobs, and any where no thread can be had, run in turn.
void parallel_pair(struct job first, struct job second, size_t items);

#endif
