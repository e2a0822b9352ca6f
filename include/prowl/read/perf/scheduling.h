// Draws the timeline from scheduler tracepoints, or from the records of `perf record --switch-events`.
#ifndef PROWL_READ_PERF_SCHEDULING_H
#define PROWL_READ_PERF_SCHEDULING_H

#include "prowl/read/perf/fields.h"
#include "prowl/read/perf/tasks.h"
#include "prowl/read/sched/sched.h"

// Start one as `{.tasks = tasks, .sched = sched_new(reader)}`, and end it with `sched_finish`.
struct perf_scheduling {
    struct perf_tasks *tasks;
    struct sched *sched;
    bool is_cpu_wide; // switches of every task are recorded
};

// Both need a time within LIMIT_TIME.
void perf_scheduling_add_tracepoint(struct perf_scheduling *scheduling, const struct perf_sample *sample);
// A switch, or an exit.
void perf_scheduling_add_record(struct perf_scheduling *scheduling, const struct perf_record *record,
                                struct perf_stamp stamp);

#endif
