// Gives each sample its thread, stack, labels, event and weight.
#ifndef PROWL_READ_PERF_COLLECTOR_H
#define PROWL_READ_PERF_COLLECTOR_H

#include "prowl/read/perf/batch.h"
#include "prowl/read/perf/scheduling.h"
#include "prowl/read/perf/walk.h"

struct sampled_event {
    bool is_known;
    bool is_weighted, is_off_cpu;
    uint32_t event; // of the profile
};

// It points into itself, so it can't be moved.
struct perf_collector {
    struct perf_setup *setup;
    struct sampling sampling;
    struct perf_locations locations;
    struct perf_tasks tasks;
    struct perf_walk walk;
    struct perf_batch batch;
    struct perf_scheduling scheduling;
    VEC(struct sampled_event) events; // by attribute
    struct id_map counters;           // of a group read: by id, and thread if they are inherited
    VEC(uint64_t) last_counts;        // beside `counters`
    uint64_t count;
};

void perf_collector_init(struct perf_collector *collector, struct perf_setup *setup);

// These three take records in time order.
void perf_collector_add(struct perf_collector *collector, const struct perf_record *record);
// The user's part of the chains that the thread's last samples left open.
void perf_collector_complete(struct perf_collector *collector, struct perf_record record,
                             struct perf_stamp stamp);
// A switch, or an exit.
void perf_collector_add_switch(struct perf_collector *collector, const struct perf_record *record,
                               struct perf_stamp stamp);

// The first event that has samples; NO_ID if none has.
uint32_t perf_collector_main_event(const struct perf_collector *collector);

// Adds all that waits to the profile, sets its clock, and frees the rest.
void perf_collector_finish(struct perf_collector *collector);

#endif
