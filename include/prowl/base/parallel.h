// More cores for one job.
#ifndef PROWL_BASE_PARALLEL_H
#define PROWL_BASE_PARALLEL_H

#include "prowl/base/common.h"

// Sets how many threads may work, for the whole process and before any does; 0 for as many as it has cores.
void parallel_limit(unsigned threads);
unsigned parallel_threads(void);

struct task {
    void (*run)(void *context);
    void *context;
};

// Returns when both are done. Neither may write what the other uses. `items` says how large they are:
// small tasks, and any where no thread can be had, run in turn.
void parallel_pair(struct task first, struct task second, size_t items);

#endif
