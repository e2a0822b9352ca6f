// Work that runs off the thread which waits for it. Whatever can take longer than a frame is a job.
#ifndef PROWL_BASE_JOBS_H
#define PROWL_BASE_JOBS_H

#include "prowl/base/common.h"

#include <stdatomic.h>

// The working threads write it; the waiting thread shows it and may cancel.
struct progress {
    _Atomic uint64_t done;  // of a load, bytes as stored, so compressed ones for a compressed file
    _Atomic uint64_t total; // 0 if unknown
    atomic_bool cancelled;
    const char *_Atomic remark; // a literal on why nothing is shown yet; may be NULL
};

// Make it the first member of a struct that holds the job's input and output.
struct job {
    // On a working thread, unless the job is cancelled before its turn.
    void (*run)(struct job *job);
    // Optional. Always, in `job_queue_collect`. It may free the job.
    void (*finish)(struct job *job);
    struct progress progress;
    int64_t started;
    struct job *next;
};

// Jobs start in order, on up to `threads` threads. Only the thread that made a queue may call these.
struct job_queue *job_queue_new(unsigned threads);
// Waits for all jobs, so cancel them first.
void job_queue_free(struct job_queue *queue);
void job_start(struct job_queue *queue, struct job *job);
// Takes NULL too. The job's `finish` is still to come.
void job_cancel(struct job_queue *queue, struct job *job);
// Readable while there is a job to collect.
int job_queue_descriptor(const struct job_queue *queue);
// Finishes the jobs that have ended, waiting up to that long for one; -1 is for ever. False if there was
// none.
bool job_queue_collect(struct job_queue *queue, int milliseconds);
bool job_queue_is_idle(const struct job_queue *queue);

// For the code that a job runs, however deep.

// Never NULL: outside a job it is one that nobody watches or cancels.
struct progress *job_progress(void);
// A long loop asks this now and then, and stops early. What it leaves is thrown away, so it only has to be
// safe to use and to free; but it must not be kept in a cache.
bool job_cancelled(void);
// Makes the calling thread work for the job that has this progress.
void job_join(struct progress *progress);

#endif
