// Pairs the begins and ends of asynchronous slices.
#ifndef PROWL_READ_JSON_TRACE_ASYNC_H
#define PROWL_READ_JSON_TRACE_ASYNC_H
#include "prowl/read/json/trace_event.h"
#include "prowl/read/trace/trace.h"

// A zeroed log is empty.
struct async_log {
    struct strings operations; // pid, name, category and id, as bytes
    VEC(struct async_edge) edges;
    struct text key;
};

void async_log_add(struct async_log *log, struct trace *trace, const struct trace_event *event, bool begins);

// Adds a track for each name in each process, and frees the log. What is left open lasts to the end of the
// trace.
void async_log_pair(struct async_log *log, struct trace *trace);

#endif
