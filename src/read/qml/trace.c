#include "prowl/read/qml/trace.h"

#include "prowl/base/limits.h"
#include "prowl/read/extent.h"
#include "prowl/read/qml/build.h"

void qml_trace_init(struct qml_trace *trace, struct reader *reader) {
    *trace = (struct qml_trace){.reader = reader,
                                .profile = reader->profile,
                                .start = INT64_MAX,
                                .end = INT64_MIN,
                                .earliest = INT64_MAX,
                                .latest = INT64_MIN};
}

uint32_t qml_add_type(struct qml_trace *trace, struct qml_type type) {
    VEC_PUSH(&trace->types, type);
    return (uint32_t)trace->types.count - 1;
}

static bool take_in(struct qml_trace *trace, int64_t start, int64_t end) {
    if (!time_is_within_limit(start) || !time_is_within_limit(end))
        return false;
    trace->earliest = MIN(trace->earliest, start);
    trace->latest = MAX(trace->latest, MAX(start, end));
    trace->last_seen = start;
    return true;
}

bool qml_add_range(struct qml_trace *trace, uint32_t type, int64_t start, int64_t end) {
    if (!take_in(trace, start, end))
        return false;
    struct qml_type *declared = &trace->types.items[type];
    slice_vec *ranges =
        &trace->ranges[declared->kind == QML_COMPILING ? QML_STACK_COMPILING : QML_STACK_RUNNING];
    VEC_PUSH(ranges, (struct slice){.start = start, .end = end, .label = type});
    declared->has_ranges = true;
    trace->ends_swapped |= end < start;
    return true;
}

bool qml_add_instant(struct qml_trace *trace, const struct qml_instant *instant) {
    if (!take_in(trace, instant->time, instant->time))
        return false;
    enum qml_kind kind = qml_type_of(trace, instant->type)->kind;
    if (kind == QML_MEMORY)
        VEC_PUSH(&trace->heap_changes,
                 (struct qml_heap_change){instant->time, instant->values[0], instant->type});
    else if (kind != QML_UNKNOWN)
        VEC_PUSH(&trace->instants, *instant);
    else
        trace->unknown_events++;
    return true;
}

void qml_set_extent(struct qml_trace *trace, int64_t start, int64_t end) {
    if (start >= 0 && time_is_within_limit(start))
        trace->start = start;
    if (time_is_within_limit(end))
        trace->end = end;
}

int64_t qml_final_time(const struct qml_trace *trace) {
    return trace->cut ? trace->latest : MAX(trace->end, trace->latest);
}

void qml_refuse_depth(struct qml_trace *trace) {
    reader_refuse(trace->reader, 0, "has ranges nested more than %d deep, which is the limit",
                  LIMIT_STACK_DEPTH);
}

struct track *qml_add_track(struct qml_trace *trace, enum track_kind kind, const char *name) {
    uint32_t id = profile_add_track(trace->profile, kind, span_of(name), trace->part);
    return &trace->profile->tracks.items[id];
}

struct track *qml_add_counter(struct qml_trace *trace, const char *name, enum counter_unit unit) {
    struct track *track = qml_add_track(trace, TRACK_COUNTER, name);
    track->unit = unit;
    return track;
}

string_id qml_take_text(struct qml_trace *trace, struct text *text) {
    string_id id = profile_intern(trace->profile, text_span(text));
    text_clear(text);
    return id;
}
