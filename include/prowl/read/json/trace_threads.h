// The threads of a trace-event file: what happened on them, and their names, which may come last.
#ifndef PROWL_READ_JSON_TRACE_THREADS_H
#define PROWL_READ_JSON_TRACE_THREADS_H
#include "prowl/read/json/trace_event.h"
#include "prowl/read/trace/range_log.h"

struct trace_thread {
    task_id pid, tid;
    string_id name; // 0 if it was given none under this pid
    struct range_log ranges;
    slice_vec marks;
};

struct task_names {
    struct id_map ids;
    id_vec names; // beside `ids`
};

// A zeroed table is empty.
struct trace_threads {
    VEC(struct trace_thread) list;
    struct hash_index index;
    struct task_names by_tid, by_pid;
};

// The thread, added if new. The pointer lasts until the next call.
struct trace_thread *trace_threads_find(struct trace_threads *threads, task_id pid, task_id tid);

void trace_threads_name_thread(struct trace_threads *threads, task_id pid, task_id tid, string_id name);
void trace_threads_name_process(struct trace_threads *threads, task_id pid, string_id name);

// Adds a part and tracks for each thread that has slices or marks.
void trace_threads_build(struct trace_threads *threads, struct trace *trace);

void trace_threads_free(struct trace_threads *threads);

#endif
