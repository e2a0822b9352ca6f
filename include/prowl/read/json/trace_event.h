// One event of a trace-event file, or one item of its `samples`, as written.
#ifndef PROWL_READ_JSON_TRACE_EVENT_H
#define PROWL_READ_JSON_TRACE_EVENT_H
#include "prowl/read/json/v8_profile.h"
#include "prowl/read/trace/trace.h"

// A zeroed event is ready for use, and keeps its buffers from one event to the next.
struct trace_event {
    struct trace_fields {
        char phase; // 0 if missing, '?' if it is not one letter
        bool has_members, has_time, has_pid, has_tid, has_frame, has_profile;
        bool id_is_global;
        string_id name;
        string_id source; // `src`, which prowl/sections.h writes
        uint64_t line;
        int64_t time;
        int64_t duration, thread_duration, weight; // negative if missing
        task_id pid, tid;
        int64_t frame; // a key of `stackFrames`
    } fields;
    struct text category, scope, id;
    VEC(struct trace_argument) arguments;
    byte_vec argument_bytes;
    struct v8_profile profile; // in `args.data`
};

// Consumes one value. False if it is not a whole object; the event then holds what was read of it.
bool trace_event_read(struct trace_event *event, struct json *json);
// After a syntax error in the event: takes its phase, times, thread and name from the text that was skipped.
void trace_event_salvage(struct trace_event *event, const struct json *damaged);
void trace_event_free(struct trace_event *event);

// The value of a plain argument, or NULL.
const struct span *trace_event_argument(const struct trace_event *event, const char *key);

// Extends the trace to the event's time and length. False, after a warning, if they aren't usable.
static inline bool trace_event_extend(const struct trace_event *event, struct trace *trace,
                                      int64_t duration) {
    const struct trace_fields *fields = &event->fields;
    if (!fields->has_time || !time_is_within_limit(fields->time) || duration > LIMIT_TIME - fields->time) {
        reader_warn(trace->reader, fields->line, "an event's time is missing or out of range; skipped it");
        return false;
    }
    extent_include(&trace->extent, fields->time);
    trace->extent.end = MAX(trace->extent.end, fields->time + duration);
    return true;
}

// A number, or a word as a `task_id` holds one.
int64_t trace_event_id(struct profile *profile, struct span text);

#endif
