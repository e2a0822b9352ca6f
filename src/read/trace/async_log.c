#include "prowl/read/trace/async_log.h"

#include "prowl/base/sort.h"

struct async_entry {
    struct async_edge edge;
    string_id operation;
};

struct async_slice {
    int64_t track;
    struct slice slice;
    uint64_t line; // of its begin
    bool lacks_end;
    uint32_t outer; // one more than the index of the operation's slice that was open before; 0 for none
};

typedef VEC(struct async_slice) async_slices;

void async_log_add(struct async_log *log, struct span operation, struct async_edge edge) {
    VEC_PUSH(&log->entries, (struct async_entry){edge, strings_intern(&log->operations, operation)});
}

static struct async_slice begin_slice(struct trace *trace, const struct async_edge *edge, uint32_t outer) {
    struct profile *profile = trace->reader->profile;
    char digits[24];
    uint32_t track =
        trace_track(trace, TRACK_ASYNC, "%s (%s) async", profile_string(profile, edge->track_name),
                    task_id_text(profile, edge->pid, digits));
    profile->tracks.items[track].labelled = true;
    return (struct async_slice){
        track, {edge->time, trace->extent.end, edge->name, edge->labels}, edge->line, !edge->is_state, outer};
}

static async_slices pair_edges(const struct async_log *log, struct trace *trace) {
    async_slices slices = {0};
    uint32_t *innermost = NEW_ARRAY(uint32_t, strings_count(&log->operations));
    VEC_EACH (const struct async_entry, entry, &log->entries) {
        const struct async_edge *edge = &entry->edge;
        uint32_t *open = &innermost[entry->operation];
        bool ends = !edge->begins || edge->is_state;
        if (ends && *open && slices.items) {
            struct async_slice *closed = &slices.items[*open - 1];
            closed->slice.end = edge->time;
            closed->slice.detail =
                trace_join_labels(trace, closed->slice.detail, edge->begins ? 0 : edge->labels);
            closed->lacks_end = false;
            *open = closed->outer;
        } else if (ends && !edge->is_state) {
            reader_warn(trace->reader, edge->line,
                        "an async slice ends that never began; the end is dropped");
        }
        if (edge->begins) {
            VEC_PUSH(&slices, begin_slice(trace, edge, *open));
            *open = (uint32_t)slices.count;
        }
    }
    free(innermost);
    return slices;
}

void async_log_pair(struct async_log *log, struct trace *trace) {
    struct profile *profile = trace->reader->profile;
    VEC_SORT_BY(&log->entries, struct async_entry, edge.time);
    async_slices slices = pair_edges(log, trace);
    strings_free(&log->operations);
    VEC_FREE(&log->entries);
    VEC_SORT_BY(&slices, struct async_slice, track);
    slice_vec of_track = {0};
    VEC_EACH (const struct async_slice, paired, &slices) {
        if (paired->lacks_end)
            reader_warn(trace->reader, paired->line,
                        "async slice \"%.*s\" never ends; it lasts to the end of the trace",
                        SPAN_QUOTE(strings_span(&profile->strings, paired->slice.label)));
        VEC_PUSH(&of_track, paired->slice);
        if (paired == VEC_LAST(&slices) || paired[1].track != paired->track)
            track_pack(&profile->tracks.items[paired->track], &of_track);
    }
    VEC_FREE(&slices);
}
