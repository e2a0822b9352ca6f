#include "prowl/read/qml/trace.h"

#include "prowl/base/limits.h"
#include "prowl/base/sort.h"
#include "prowl/read/extent.h"
#include "prowl/read/qml/build.h"
#include "prowl/sections.h"

#include <inttypes.h>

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

static bool add_part(struct qml_trace *trace) {
    struct profile *profile = trace->profile;
    uint32_t time = reader_event(trace->reader, SPAN("time"), "ns");
    if (time == NO_ID || (trace->part = reader_part(trace->reader)) == NO_ID)
        return false;
    profile_suggest_event(profile, time);
    struct part *part = &profile->parts.items[trace->part];
    part->name = profile_intern(profile, span_basename(span_of(trace->reader->name)));
    part->counts_calls = true;
    part->range_event = time;
    return true;
}

static void build(struct qml_trace *trace) {
    PROWL_SECTION("build tracks");
    trace->start = MIN(trace->start, trace->earliest);
    trace->end = qml_final_time(trace);
    qml_name_functions(trace);
    if (trace->ends_swapped)
        qml_repair_ranges(trace);
    uint32_t running = qml_add_range_tracks(trace);
    if (running == NO_ID)
        return;
    VEC_SORT_BY(&trace->instants, struct qml_instant, time);
    VEC_SORT_BY(&trace->heap_changes, struct qml_heap_change, time);
    qml_add_messages(trace);
    qml_add_input(trace);
    qml_add_scene_graph(trace);
    qml_add_frames(trace, running);
    qml_add_heap(trace, running);
    qml_add_animations(trace);
    qml_add_pixmaps(trace);
    if (trace->unknown_events)
        reader_note(trace->reader,
                    "left out %" PRIu64
                    " of the events, whose kinds prowl doesn't show, such as Qt Quick 3D's",
                    trace->unknown_events);
    profile_set_clock(trace->profile, trace->start, trace->end);
}

void qml_trace_finish(struct qml_trace *trace) {
    bool has_events = trace->earliest <= trace->latest;
    if (has_events && !trace->reader->refused && add_part(trace))
        build(trace);
    VEC_FREE(&trace->types);
    for (size_t stack = 0; stack < QML_STACKS; stack++)
        VEC_FREE(&trace->ranges[stack]);
    VEC_FREE(&trace->instants);
    VEC_FREE(&trace->heap_changes);
}
