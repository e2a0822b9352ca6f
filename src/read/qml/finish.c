// Turns a whole QML trace into tracks and costs, step by step.
#include "prowl/base/sort.h"
#include "prowl/read/extent.h"
#include "prowl/read/qml/build.h"
#include "prowl/sections.h"

#include <inttypes.h>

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
