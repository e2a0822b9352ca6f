// More cores for one job.
#ifndef PROWL_BASE_PARALLEL_H
#define PROWL_BASE_PARALLEL_H

#include "prowl/base/common.h"

#include <pthread.h>

// Sets how many threads may work, for the whole process and before any does; 0 for as many as it has cores.
void parallel_limit(unsigned threads);
unsigned parallel_threads(void);

struct task {
    void (*run)(void *context);
    void *context;
};

// A task that runs beside the thread that started it. Zeroed, it has none.
struct helper {
    struct task task;
    struct progress *progress;
    pthread_t thread;
    bool has_thread;
};

// `items` says how large the task is. A small one, and any where no thread can be had, runs in the finish.
void parallel_start(struct helper *helper, struct task task, size_t items);
void parallel_finish(struct helper *helper);

// Returns when both are done. Neither may write what the other uses.
void parallel_pair(struct task first, struct task second, size_t items);

#endif
