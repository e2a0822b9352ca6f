#include "prowl/base/parallel.h"

#include "prowl/base/fatal.h"
#include "prowl/base/jobs.h"

#include <pthread.h>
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

struct helper {
    struct task task;
    struct progress *progress;
};

static void *help(void *argument) {
    const struct helper *helper = argument;
    fatal_prepare_thread();
    job_join(helper->progress);
    helper->task.run(helper->task.context);
    return NULL;
}

void parallel_pair(struct task first, struct task second, size_t items) {
    pthread_t thread;
    struct helper helper = {second, job_progress()};
    bool started = items >= WORTH_A_THREAD && parallel_threads() > 1 &&
                   pthread_create(&thread, NULL, help, &helper) == 0;
    first.run(first.context);
    if (started)
        pthread_join(thread, NULL);
    else
        second.run(second.context);
}
