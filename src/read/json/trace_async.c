#include "prowl/read/json/trace_async.h"

#include "prowl/base/sort.h"

struct async_edge {
    int64_t time;
    uint64_t line;
    string_id operation, detail;
    bool begins;
};

// The start of an operation's key; its category and id follow.
struct operation {
    task_id pid;
    string_id name;
    uint32_t category_length; // so that no two splits of the same bytes are one key
};

struct async_slice {
    int64_t track;
    struct slice slice;
    uint64_t open_line; // of its begin; 0 once it has ended
    size_t outer;       // one more than the index of the operation's slice that was open before; 0 for none
};

typedef VEC(struct async_slice) async_slices;

void async_log_add(struct async_log *log, struct trace *trace, const struct trace_event *event, bool begins) {
    const struct trace_fields *fields = &event->fields;
    struct operation operation = {fields->pid, fields->name, (uint32_t)event->category.length};
    text_clear(&log->key);
    text_add_span(&log->key, (struct span){(const char *)&operation, sizeof operation});
    text_add_span(&log->key, text_span(&event->category));
    text_add_span(&log->key, text_span(&event->id));
    struct async_edge edge = {fields->time, fields->line,
                              strings_intern(&log->operations, text_span(&log->key)),
                              trace_detail(trace, text_span(&event->arguments)), begins};
    VEC_PUSH(&log->edges, edge);
}

static struct async_slice begin_slice(const struct async_log *log, struct trace *trace,
                                      const struct async_edge *edge, size_t outer) {
    const struct profile *profile = trace->reader->profile;
    struct operation operation;
    memcpy(&operation, strings_get(&log->operations, edge->operation), sizeof operation);
    char digits[24];
    uint32_t track = trace_track(trace, TRACK_ASYNC, "%s (%s) async", profile_string(profile, operation.name),
                                 task_id_text(profile, operation.pid, digits));
    return (struct async_slice){
        track, {edge->time, trace->extent.end, operation.name, edge->detail}, edge->line, outer};
}

static async_slices pair_edges(const struct async_log *log, struct trace *trace) {
    async_slices slices = {0};
    size_t *innermost = NEW_ARRAY(size_t, strings_count(&log->operations));
    VEC_EACH (const struct async_edge, edge, &log->edges) {
        size_t *open = &innermost[edge->operation];
        if (edge->begins) {
            VEC_PUSH(&slices, begin_slice(log, trace, edge, *open));
            *open = slices.count;
        } else if (*open && slices.items) {
            struct async_slice *closed = &slices.items[*open - 1];
            closed->slice.end = edge->time;
            closed->slice.detail = trace_join_details(trace, closed->slice.detail, edge->detail);
            closed->open_line = 0;
            *open = closed->outer;
        } else {
            reader_warn(trace->reader, edge->line,
                        "an async slice ends that never began; the end is dropped");
        }
    }
    free(innermost);
    return slices;
}

void async_log_pair(struct async_log *log, struct trace *trace) {
    struct profile *profile = trace->reader->profile;
    VEC_SORT_BY(&log->edges, struct async_edge, time);
    async_slices slices = pair_edges(log, trace);
    strings_free(&log->operations);
    VEC_FREE(&log->edges);
    text_free(&log->key);
    VEC_SORT_BY(&slices, struct async_slice, track);
    slice_vec of_track = {0};
    VEC_EACH (const struct async_slice, paired, &slices) {
        if (paired->open_line)
            reader_warn(trace->reader, paired->open_line,
                        "async slice \"%.*s\" never ends; it lasts to the end of the trace",
                        SPAN_QUOTE(strings_span(&profile->strings, paired->slice.label)));
        VEC_PUSH(&of_track, paired->slice);
        if (paired == VEC_LAST(&slices) || paired[1].track != paired->track)
            track_pack(&profile->tracks.items[paired->track], &of_track);
    }
    VEC_FREE(&slices);
}
