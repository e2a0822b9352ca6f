// The threads of a trace: what happened on them, and their names, which may come last.
#ifndef PROWL_READ_TRACE_THREADS_H
#define PROWL_READ_TRACE_THREADS_H
#include "prowl/read/trace/range_log.h"

struct trace_thread {
    task_id pid, tid;
    string_id name; // 0 if it was given none under this pid
    uint32_t part;  // NO_ID until it needs one
    struct range_log ranges;
    slice_vec marks;
    slice_vec unfinished; // whole slices, labelled with their frames, whose ends are yet to be read
};

struct task_names {
    struct id_map ids;
    id_vec names; // beside `ids`
};

// A zeroed table is empty.
struct trace_threads {
    VEC(struct trace_thread) list;
    struct hash_index index;
    uint32_t recent[64]; // by the low bits of the tid: the thread last found
    struct task_names by_pid;
    struct task_names by_tid; // for threads that were named without their process
};

// For `trace_threads_find`.
uint32_t trace_threads_intern(struct trace_threads *threads, task_id pid, task_id tid);

// The thread, added if new. The pointer lasts until another is added.
static inline struct trace_thread *trace_threads_find(struct trace_threads *threads, task_id pid,
                                                      task_id tid) {
    uint32_t *id = &threads->recent[(uint64_t)tid % COUNT_OF(threads->recent)];
    if (!threads->list.count || threads->list.items[*id].tid != tid || threads->list.items[*id].pid != pid)
        *id = trace_threads_intern(threads, pid, tid);
    return &threads->list.items[*id];
}

void task_names_set(struct task_names *names, task_id task, string_id name);
// 0 if it has none.
string_id task_names_find(const struct task_names *names, task_id task);

// Once all names are read: adds a part for each thread that has slices or marks.
void trace_threads_add_parts(struct trace_threads *threads, struct trace *trace);
// From then on, for samples: the thread's part, added if new. NO_ID after refusing the file.
uint32_t trace_thread_part(const struct trace_threads *threads, struct trace_thread *thread,
                           struct trace *trace);
// Once the trace's extent is known.
void trace_threads_add_tracks(struct trace_threads *threads, struct trace *trace);

void trace_threads_free(struct trace_threads *threads);

#endif
