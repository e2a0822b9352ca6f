// Turns the kernel's scheduler, power and marker events into tracks, whichever tool printed them.
#ifndef PROWL_READ_SCHED_SCHED_H
#define PROWL_READ_SCHED_SCHED_H
#include "prowl/read/sched/payload.h"
#include "prowl/read/trace/threads.h"

struct sched_line {
    struct span comm;
    int64_t pid, tid, cpu; // -1 if unknown
    int64_t time;          // nanoseconds, within LIMIT_TIME
    struct span event;     // "sched_switch" or "sched:sched_switch"
    struct span payload;
    uint64_t number; // of the line, for warnings; 0 if unknown
    bool in_interrupt;
};

struct sched;

struct sched *sched_new(struct reader *reader);

// Lines may come in any order. False for an event of another kind, which only extends the clock.
bool sched_add(struct sched *sched, const struct sched_line *line);

// For binary formats. These read neither `event` nor `payload`.

// Events out of time order are then no cause for a warning.
void sched_expect_any_order(struct sched *sched);
// The previous task's tid, like the line's in a wakeup, may be TID_ON_CPU.
void sched_add_switch(struct sched *sched, const struct sched_line *line, const struct task_switch *change);
// `is_waking` for sched_waking, which always runs in the waker; sched_wakeup may not.
void sched_add_wakeup(struct sched *sched, const struct sched_line *line, struct sched_task woken,
                      bool is_waking);
// A thread's own record of entering or leaving a CPU, which names no other thread and perhaps no CPU.
// `state` is what it is in from now on; STATE_NONE if it has exited.
void sched_add_state(struct sched *sched, const struct sched_line *line, enum thread_state state);
enum power_kind { POWER_FREQUENCY, POWER_IDLE };
void sched_add_power(struct sched *sched, const struct sched_line *line, enum power_kind kind, int64_t cpu,
                     int64_t state);

// Moves all times to the clock of the program that wrote a `trace_event_clock_sync` marker, if one did.
void sched_adopt_parent_clock(struct sched *sched);

// Once all is read: a thread has one name and process in both. Its own name in `threads` goes first, then
// that from a switch or wakeup, then that in `by_tid`.
void sched_share_names(struct sched *sched, struct trace_threads *threads);

struct extent sched_extent(const struct sched *sched);

// Adds the tracks, with what is open lasting until `end`, and frees `sched`. A thread joins the part that
// this recording has for its tid, else a new one. The caller then sets the profile's clock.
void sched_finish(struct sched *sched, int64_t end);

#endif
