// The layouts of tracepoints, which differ between kernels and so come with each recording.
#ifndef PROWL_READ_PERF_TRACEPOINTS_H
#define PROWL_READ_PERF_TRACEPOINTS_H

#include "prowl/base/strings.h"
#include "prowl/read/perf/cursor.h"

struct trace_field {
    struct span name;
    uint32_t offset, size; // a size of 0 reaches to the end
    bool is_signed;
    bool is_elsewhere; // it holds the offset and size of its data
};

struct tracepoint {
    struct span name; // "sched:sched_switch"
    size_t first_field, field_count;
};

// A zeroed table is empty.
struct tracepoints {
    struct id_map ids;
    VEC(struct tracepoint) list; // beside `ids`
    VEC(struct trace_field) fields;
    struct arena names;
};

// Adds those in perf's "tracing data". False if that is damaged.
bool tracepoints_read(struct tracepoints *tracepoints, struct cursor data);
// NULL if there is none.
const struct tracepoint *tracepoints_find(const struct tracepoints *tracepoints, uint64_t id);
void tracepoints_free(struct tracepoints *tracepoints);

// The fields of one sample. One that is missing or cut is zero or empty, and sets `failed`.
struct trace_fields {
    const struct tracepoints *tracepoints;
    const struct tracepoint *tracepoint;
    struct cursor raw;
    bool failed;
};

int64_t trace_fields_number(struct trace_fields *fields, const char *name);
struct span trace_fields_string(struct trace_fields *fields, const char *name);

#endif
