#include "prowl/base/parallel.h"

#include "prowl/base/fatal.h"
#include "prowl/base/jobs.h"

#include <sched.h>

// About a millisecond of work, against a tenth of that to start a thread.
enum { WORTH_A_THREAD = 50000 };

static unsigned limit;

void parallel_limit(unsigned threads) {
    limit = threads;
}

unsigned parallel_threads(void) {
    cpu_set_t allowed;
    if (limit)
        return limit;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? (unsigned)CPU_COUNT(&allowed) : 1;
}

static void *help(void *argument) {
    const struct helper *helper = argument;
    fatal_prepare_thread();
    job_join(helper->progress);
    helper->task.run(helper->task.context);
    return NULL;
}

void parallel_start(struct helper *helper, struct task task, size_t items) {
    *helper = (struct helper){task, .progress = job_progress()};
    helper->has_thread = items >= WORTH_A_THREAD && parallel_threads() > 1 &&
                         pthread_create(&helper->thread, NULL, help, helper) == 0;
}

void parallel_finish(struct helper *helper) {
    if (helper->has_thread)
        pthread_join(helper->thread, NULL);
    else if (helper->task.run)
        helper->task.run(helper->task.context);
    *helper = (struct helper){0};
}

void parallel_pair(struct task first, struct task second, size_t items) {
    struct helper helper;
    parallel_start(&helper, second, items);
    first.run(first.context);
    parallel_finish(&helper);
}
