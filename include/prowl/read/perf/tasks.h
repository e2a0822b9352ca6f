// The processes and threads of a recording, as they are at the time that has been reached.
#ifndef PROWL_READ_PERF_TASKS_H
#define PROWL_READ_PERF_TASKS_H

#include "prowl/read/perf/objects.h"

// What a thread's last sample had, and what was made of that.
struct last_sample {
    bool is_known;
    string_id name;
    int32_t pid, cpu;
    uint32_t part, labels;
};

struct perf_thread {
    struct last_sample last;
    string_id name;   // in the profile
    byte_vec waiting; // samples, each after its header, whose stacks the kernel has yet to complete
};

// Start one as `{.objects = objects}`. Ids recur, and a task is known after its exit: samples can follow it.
struct perf_tasks {
    struct perf_objects *objects;
    struct address_space kernel;
    struct id_map pids, tids;
    VEC(struct address_space) spaces; // beside `pids`
    VEC(struct perf_thread) threads;  // beside `tids`
};

// Both add what is new. A pointer lasts until the next of its kind is asked for.
struct address_space *perf_tasks_space(struct perf_tasks *tasks, int32_t pid);
struct perf_thread *perf_tasks_thread(struct perf_tasks *tasks, int32_t tid);

// Follows a mapping, a new name, an exec, a fork or a symbol of the kernel's, and ignores other records.
// False if it is damaged.
bool perf_tasks_add_record(struct perf_tasks *tasks, struct perf_record record);
void perf_tasks_free(struct perf_tasks *tasks);

#endif
