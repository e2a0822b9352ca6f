#include "prowl/base/parallel.h"

#include <pthread.h>

// About a millisecond of work, against a tenth of that to start a thread.
enum { WORTH_A_THREAD = 50000 };

static void *run_job(void *argument) {
    const struct job *job = argument;
    job->run(job->context);
    return NULL;
}

void parallel_pair(struct job first, struct job second, size_t items) {
    pthread_t thread;
    bool started = items >= WORTH_A_THREAD && pthread_create(&thread, NULL, run_job, &second) == 0;
    first.run(first.context);
    if (started)
        pthread_join(thread, NULL);
    else
        second.run(second.context);
}
