#include "prowl/read/live/pump.h"

#include "prowl/read/perf/records.h"

#include <errno.h>
#include <poll.h>
#include <unistd.h>

enum { MOST_BACKLOG_BYTES = 64 << 20, FINISH_STEP_MS = 20 };

static void save_backlog(struct pump *pump) {
    while (pump->file >= 0 && !pump->file_error && pump->saved < pump->backlog.count) {
        ssize_t count =
            write(pump->file, pump->backlog.items + pump->saved, pump->backlog.count - pump->saved);
        if (count < 0)
            pump->file_error = errno;
        else
            pump->saved += (size_t)count;
    }
    pump->saved = pump->backlog.count;
}

static void close_pipe(struct pump *pump) {
    if (pump->pipe >= 0)
        close(pump->pipe);
    pump->pipe = -1;
}

static void pass_on(struct pump *pump) {
    byte_vec *backlog = &pump->backlog;
    save_backlog(pump);
    if (pump->pipe < 0 || pump->sent == backlog->count)
        return;
    ssize_t count = write(pump->pipe, backlog->items + pump->sent, backlog->count - pump->sent);
    if (count < 0 && errno != EAGAIN)
        close_pipe(pump);
    pump->sent += (size_t)MAX(count, 0);
    if (pump->sent < backlog->count / 2)
        return;
    pump->saved = backlog->count -= pump->sent;
    memmove(backlog->items, backlog->items + pump->sent, backlog->count);
    pump->sent = 0;
}

static void take_round(struct pump *pump) {
    const struct perf_event_header end = {RECORD_FINISHED_ROUND, 0, sizeof end};
    if (counters_drain(pump->counters, &pump->backlog))
        VEC_APPEND(&pump->backlog, &end, sizeof end);
}

// A counter hangs up when its task and all that inherited from it have ended. False if all have.
static bool watch_living_counters(struct counters *counters, const struct pollfd *watched) {
    bool any = false;
    VEC_EACH (struct ring, ring, &counters->rings) {
        bool is_dead = watched++->revents & POLLHUP;
        while (is_dead && ++ring->watched < ring->descriptors.count) {
            struct pollfd next = {.fd = ring->descriptors.items[ring->watched]};
            is_dead = poll(&next, 1, 0) > 0;
        }
        any |= ring->watched < ring->descriptors.count;
    }
    return any;
}

enum pump_state pump_turn(struct pump *pump, int milliseconds) {
    enum { STOP, PIPE, RINGS };
    struct counters *counters = pump->counters;
    pass_on(pump);
    bool has_room = pump->backlog.count - pump->sent < MOST_BACKLOG_BYTES;
    struct pollfd *watched = NEW_ARRAY(struct pollfd, RINGS + counters->rings.count);
    watched[STOP] = (struct pollfd){.fd = pump->stop, .events = POLLIN};
    watched[PIPE] =
        (struct pollfd){.fd = pump->pipe, .events = pump->sent < pump->backlog.count ? POLLOUT : 0};
    for (size_t cpu = 0; cpu < counters->rings.count; cpu++) {
        const struct ring *ring = &counters->rings.items[cpu];
        int descriptor =
            ring->watched < ring->descriptors.count ? ring->descriptors.items[ring->watched] : -1;
        watched[RINGS + cpu] = (struct pollfd){.fd = descriptor, .events = has_room ? POLLIN : 0};
    }
    poll(watched, RINGS + counters->rings.count, milliseconds);
    if (has_room)
        take_round(pump);
    bool is_stopped = watched[STOP].revents || watched[PIPE].revents & POLLERR || pump->pipe < 0;
    bool has_tasks = watch_living_counters(counters, watched + RINGS);
    free(watched);
    if (!has_tasks)
        return PUMP_NO_TASKS;
    return is_stopped ? PUMP_STOPPED : PUMP_RUNNING;
}

void pump_stop(struct pump *pump) {
    counters_switch(pump->counters, false);
    take_round(pump);
    pass_on(pump);
}

void pump_finish(struct pump *pump, const atomic_bool *is_unwanted) {
    while (pump->pipe >= 0 && pump->sent < pump->backlog.count && !*is_unwanted) {
        poll(&(struct pollfd){.fd = pump->pipe, .events = POLLOUT}, 1, FINISH_STEP_MS);
        pass_on(pump);
    }
    close_pipe(pump);
    VEC_FREE(&pump->backlog);
}
