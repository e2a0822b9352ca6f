// The scheduler events of one file, between reading them and replaying them in time order.
#ifndef PROWL_READ_SCHED_LOG_H
#define PROWL_READ_SCHED_LOG_H
#include "prowl/read/sched/payload.h"
#include "prowl/read/trace/range_log.h"

// Threads are indexes into the log's list, or one of these.
#define IDLE NO_ID
#define ON_CPU (NO_ID - 1)

enum sched_kind {
    SCHED_SWITCH,
    SCHED_STATE,
    SCHED_WAKING,
    SCHED_WAKEUP,
    SCHED_BEGIN,
    SCHED_END,
    SCHED_COUNTER
};

#define NO_CPU UINT16_MAX

// Packed into 32 bytes: a trace has tens of millions.
struct sched_event {
    int64_t time;
    uint32_t line; // 0 if unknown
    union {
        uint32_t thread; // that comes in, wakes or wrote the marker
        uint32_t track;  // of a counter
    };
    enum sched_kind kind : 8;
    enum thread_state state : 8;
    uint16_t cpu; // an id in the log's `cpus`, or NO_CPU
    int16_t priority, previous_priority;
    union {
        struct {
            string_id name; // of the thread that comes in, the waker or the slice
            union {
                uint32_t previous; // of a switch
                uint32_t labels;   // of a begin or an end
                int32_t waker;     // a tid, as in `struct run`, or TID_ON_CPU
            };
        };
        double value;
    };
};

struct sched_thread {
    int64_t tid, pid;
    string_id name;
    int64_t named_at; // the time of the payload that gave the name; INT64_MIN if a line's own name stands in
};

struct sched {
    struct trace trace;
    VEC(struct sched_event) events;
    struct id_map cpus, tids;
    VEC(struct sched_thread) threads; // beside `tids`
    int64_t parent_offset;            // from the kernel's clock to that of the tracing program
    // What was left out, for a note.
    uint64_t other_events, unshown_markers;
    struct text first_other_event;
};

// Sorts the events and plays them into parts and tracks, up to the end of the log's extent.
void sched_replay(struct sched *sched);

#endif
