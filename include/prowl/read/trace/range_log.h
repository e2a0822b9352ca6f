// One thread's begins, ends and whole slices in file order, kept until they can be sorted and nested.
#ifndef PROWL_READ_TRACE_RANGE_LOG_H
#define PROWL_READ_TRACE_RANGE_LOG_H
#include "prowl/read/trace/trace.h"

// The end of a whole slice whose length is not known.
#define UNTIL_THE_END INT64_MAX

// A zeroed log is empty.
struct range_log {
    slice_vec leading;               // the whole slices before the first begin or end: often all
    VEC(struct range_entry) entries; // everything from there on
    VEC(struct range_rest) wholes;
    int64_t last_edge; // the time of the last begin or end
};

static inline bool range_log_is_empty(const struct range_log *log) {
    return !log->leading.count && !log->entries.count;
}

// `line` is for warnings.
void range_log_begin_frame(struct range_log *log, struct trace *trace, int64_t time, uint32_t frame,
                           uint32_t labels, uint64_t line);

static inline void range_log_begin(struct range_log *log, struct trace *trace, int64_t time, string_id name,
                                   uint32_t labels, uint64_t line) {
    range_log_begin_frame(log, trace, time, trace_frame(trace, name, 0), labels, line);
}

void range_log_end(struct range_log *log, struct trace *trace, int64_t time, uint32_t labels, uint64_t line);
void range_log_whole(struct range_log *log, struct trace *trace, int64_t start, int64_t end, uint32_t frame,
                     uint32_t labels);

// Fills a thread track, whose part then costs `time`. What is left open lasts to the end of the trace.
void range_log_nest(struct range_log *log, struct trace *trace, uint32_t track);

void range_log_free(struct range_log *log);

#endif
