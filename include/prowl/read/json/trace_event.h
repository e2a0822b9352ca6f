// One event of a trace-event file, as written.
#ifndef PROWL_READ_JSON_TRACE_EVENT_H
#define PROWL_READ_JSON_TRACE_EVENT_H
#include "prowl/read/json/json.h"

// A process or thread id. Some producers give words, which are kept as string ids at the bottom of the range.
typedef int64_t task_id;

#define TASK_WORDS_END (INT64_MIN + UINT32_MAX)

// A numeric member of `args`.
struct trace_number {
    string_id key;
    double value;
};

// A zeroed event is ready for use, and keeps its buffers from one event to the next.
struct trace_event {
    struct trace_fields {
        char phase; // 0 if missing, '?' if it is not one letter
        uint64_t line;
        bool has_time, has_tid;
        bool is_average; // `args` has "avg ms"
        int64_t time;
        int64_t duration, thread_duration; // negative if missing
        task_id pid, tid;
        string_id name;
        string_id given_name; // `args.name` of a metadata event
    } fields;
    struct text category, id;
    struct text arguments;            // as `key: value, ...`; it stops soon after DETAIL_BYTES
    VEC(struct trace_number) numbers; // of a counter or metadata event
};

// Consumes one value. False if it is not a whole object.
bool trace_event_read(struct trace_event *event, struct json *json);
void trace_event_free(struct trace_event *event);

// The id as it is shown. It may be written in `digits`.
const char *task_id_text(const struct profile *profile, task_id id, char digits[static 24]);

#endif
