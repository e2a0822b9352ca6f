#include "prowl/base/jobs.h"

#include "prowl/base/alloc.h"
#include "prowl/base/clock.h"
#include "prowl/base/fatal.h"
#include "prowl/base/vec.h"

#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>

// As much as a main thread has; musl would give far less.
enum { STACK_BYTES = 8 << 20 };

struct job_queue {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    struct job *waiting, *ended; // oldest first
    size_t demand;               // jobs that wait or run
    bool closing;

    size_t unfinished;
    VEC(pthread_t) threads;
    unsigned most_threads;
    int wake;
};

static _Thread_local struct progress *current;

struct progress *job_progress(void) {
    static struct progress unwatched;
    return current ? current : &unwatched;
}

bool job_cancelled(void) {
    return current && atomic_load_explicit(&current->cancelled, memory_order_relaxed);
}

void job_join(struct progress *progress) {
    current = progress;
}

// The link that holds `job`; with NULL, the end of the list.
static struct job **link_to(struct job **link, const struct job *job) {
    while (*link && *link != job)
        link = &(*link)->next;
    return link;
}

static void end(struct job_queue *queue, struct job *job) {
    job->next = NULL;
    *link_to(&queue->ended, NULL) = job;
    queue->demand--;
    eventfd_write(queue->wake, 1);
}

static void *work(void *argument) {
    struct job_queue *queue = argument;
    fatal_prepare_thread();
    pthread_mutex_lock(&queue->lock);
    while (!queue->closing) {
        struct job *job = queue->waiting;
        if (!job) {
            pthread_cond_wait(&queue->changed, &queue->lock);
            continue;
        }
        queue->waiting = job->next;
        pthread_mutex_unlock(&queue->lock);
        job_join(&job->progress);
        job->run(job);
        pthread_mutex_lock(&queue->lock);
        end(queue, job);
    }
    pthread_mutex_unlock(&queue->lock);
    return NULL;
}

static void add_thread(struct job_queue *queue) {
    pthread_t thread;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    int failure = pthread_create(&thread, &attributes, work, queue);
    pthread_attr_destroy(&attributes);
    if (!failure)
        VEC_PUSH(&queue->threads, thread);
    else if (!queue->threads.count)
        fatal("can't start a thread: %s", strerror(failure));
}

struct job_queue *job_queue_new(unsigned threads) {
    struct job_queue *queue = NEW(struct job_queue);
    *queue = (struct job_queue){.lock = PTHREAD_MUTEX_INITIALIZER,
                                .changed = PTHREAD_COND_INITIALIZER,
                                .most_threads = threads,
                                .wake = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)};
    if (queue->wake < 0)
        fatal("can't make a descriptor: %s", strerror(errno));
    return queue;
}

void job_queue_free(struct job_queue *queue) {
    while (!job_queue_is_idle(queue))
        job_queue_collect(queue, -1);
    pthread_mutex_lock(&queue->lock);
    queue->closing = true;
    pthread_cond_broadcast(&queue->changed);
    pthread_mutex_unlock(&queue->lock);
    VEC_EACH (const pthread_t, thread, &queue->threads)
        pthread_join(*thread, NULL);
    VEC_FREE(&queue->threads);
    close(queue->wake);
    free(queue);
}

void job_start(struct job_queue *queue, struct job *job) {
    job->started = clock_nanoseconds();
    job->next = NULL;
    queue->unfinished++;
    pthread_mutex_lock(&queue->lock);
    *link_to(&queue->waiting, NULL) = job;
    if (++queue->demand > queue->threads.count && queue->threads.count < queue->most_threads)
        add_thread(queue);
    pthread_cond_signal(&queue->changed);
    pthread_mutex_unlock(&queue->lock);
}

void job_cancel(struct job_queue *queue, struct job *job) {
    if (!job)
        return;
    job->progress.cancelled = true;
    pthread_mutex_lock(&queue->lock);
    struct job **link = link_to(&queue->waiting, job);
    if (*link) {
        *link = job->next;
        end(queue, job);
    }
    pthread_mutex_unlock(&queue->lock);
}

int job_queue_descriptor(const struct job_queue *queue) {
    return queue->wake;
}

bool job_queue_collect(struct job_queue *queue, int milliseconds) {
    eventfd_t count;
    if (poll(&(struct pollfd){queue->wake, POLLIN, 0}, 1, milliseconds) <= 0 ||
        eventfd_read(queue->wake, &count) != 0)
        return false;
    while (count--) {
        pthread_mutex_lock(&queue->lock);
        struct job *job = queue->ended;
        queue->ended = job->next;
        pthread_mutex_unlock(&queue->lock);
        queue->unfinished--;
        if (job->finish)
            job->finish(job);
    }
    return true;
}

bool job_queue_is_idle(const struct job_queue *queue) {
    return !queue->unfinished;
}
