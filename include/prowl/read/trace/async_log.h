// Pairs the begins and ends of asynchronous slices.
#ifndef PROWL_READ_TRACE_ASYNC_LOG_H
#define PROWL_READ_TRACE_ASYNC_LOG_H
#include "prowl/read/trace/trace.h"

struct async_edge {
    int64_t time;
    uint64_t line; // for warnings; may be 0
    uint32_t labels;
    bool begins;
    // Of a begin. Its track is "TRACK_NAME (PID) async".
    string_id name, track_name;
    task_id pid;
    bool is_state; // it ends what is open, if anything is; nor need it be ended
};

// A zeroed log is empty.
struct async_log {
    struct strings operations;
    VEC(struct async_entry) entries;
};

// An end closes the latest open begin of its `operation`, which is any bytes. Edges may come in any order.
void async_log_add(struct async_log *log, struct span operation, struct async_edge edge);

// Adds the tracks, and frees the log. What is left open lasts to the end of the trace.
void async_log_pair(struct async_log *log, struct trace *trace);

#endif
