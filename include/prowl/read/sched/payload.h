// The text after a kernel event's name. Task names may hold anything, so the fields around them are the
// anchors.
#ifndef PROWL_READ_SCHED_PAYLOAD_H
#define PROWL_READ_SCHED_PAYLOAD_H
#include "prowl/model/scheduling.h"

// For a tid that an event leaves out, because it is that of the thread on the event's CPU.
#define TID_ON_CPU (-2)

struct sched_task {
    struct span name;
    int64_t tid;      // from 0 to INT32_MAX
    int64_t priority; // NO_PRIORITY if unknown
};

struct task_switch {
    struct sched_task previous, next;
    enum thread_state state; // that the previous task is left in
};

// Of the kernel's `prev_state`.
enum thread_state thread_state_of_bits(int64_t bits);

bool payload_switch(struct span payload, struct task_switch *parsed);
bool payload_wakeup(struct span payload, struct sched_task *woken);

// Of `cpu_frequency` and `cpu_idle`.
bool payload_power(struct span payload, int64_t *cpu, int64_t *state);

enum marker_kind { MARKER_TEXT, MARKER_BEGIN, MARKER_END, MARKER_COUNTER, MARKER_CLOCK, MARKER_UNSHOWN };

struct marker {
    enum marker_kind kind;
    int64_t pid;
    struct span name;
    struct span arguments; // of a begin or an end by Chromium: "KEY=VALUE;KEY=VALUE"
    double value;          // of a counter
    int64_t parent_time;   // of a clock marker; 0 if it gives none
};

// What a program wrote to `trace_marker`. False if it starts as a begin or a counter and is malformed.
bool payload_marker(struct span payload, struct marker *marker);

#endif
