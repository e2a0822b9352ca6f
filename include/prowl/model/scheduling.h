// What a scheduler trace knows about threads, beyond the times of their slices.
#ifndef PROWL_MODEL_SCHEDULING_H
#define PROWL_MODEL_SCHEDULING_H

#include "prowl/base/strings.h"

enum thread_state {
    STATE_RUNNING,
    STATE_RUNNABLE,
    STATE_SLEEPING,
    STATE_UNINTERRUPTIBLE,
    STATE_NONE, // unknown, or dead
};

static inline const char *thread_state_name(enum thread_state state) {
    static const char *const names[] = {"running", "runnable", "sleeping", "uninterruptible", ""};
    return names[state];
}

struct thread_id {
    int32_t tid;    // -1 for none
    string_id name; // the last that it had
};

#define NO_THREAD ((struct thread_id){.tid = -1})
#define NO_PRIORITY INT16_MIN

// One thread's stay in one state. A running slice shares it with the slice on that CPU.
struct run {
    struct thread_id thread;
    struct thread_id successor; // that came in when it left its CPU: after this run, or before this wait
    struct thread_id waker;     // of a wait that began with a wake-up; tid 0 stands for an interrupt
    int64_t cpu;                // -1 unless it is running
    int16_t priority;           // the kernel's number: lower goes first
    enum thread_state state : 8;
    enum thread_state left_in : 8; // on leaving the CPU, as for `successor`; runnable means pre-empted
};

struct scheduled_thread {
    string_id name;
    int64_t tid;
    uint32_t recording;
    uint32_t state_track;  // NO_ID if it has no state slices
    VEC(int64_t) switches; // when it left a CPU, in order
};

#endif
