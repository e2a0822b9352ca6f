// Turns the kernel's scheduler, power and marker events into tracks, whichever tool printed them.
#ifndef PROWL_READ_SCHED_SCHED_H
#define PROWL_READ_SCHED_SCHED_H
#include "prowl/read/trace/trace.h"

struct sched_line {
    struct span comm;
    int64_t pid, tid, cpu; // -1 if unknown
    int64_t time;          // nanoseconds, within LIMIT_TIME
    struct span event;     // "sched_switch" or "sched:sched_switch"
    struct span payload;
    uint64_t number; // of the line, for warnings; 0 if unknown
};

struct sched;

struct sched *sched_new(struct reader *reader);

// Lines may come in any order. Events of other kinds only extend the clock.
void sched_add(struct sched *sched, const struct sched_line *line);

// Moves all times to the clock of the program that wrote a `trace_event_clock_sync` marker, if one did.
void sched_adopt_parent_clock(struct sched *sched);

struct extent sched_extent(const struct sched *sched);

// Adds the tracks, with what is open lasting until `end`, and frees `sched`. A thread joins the part that
// this recording has for its tid, else a new one. The caller then sets the profile's clock.
void sched_finish(struct sched *sched, int64_t end);

#endif
