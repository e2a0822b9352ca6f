// The two stacks of ranges, and the bindings and handlers that run inside themselves.
#include "prowl/model/nesting.h"
#include "prowl/read/qml/build.h"

// Source text or a qualified type name. The details of other kinds only repeat the function's name.
static string_id detail_of(const struct qml_type *type) {
    return type->kind == QML_JAVASCRIPT || type->kind == QML_COMPILING ? 0 : type->details;
}

static uint32_t add_stack(struct qml_trace *trace, slice_vec *ranges, const char *name, size_t *shortened) {
    VEC_EACH (struct slice, range, ranges) {
        const struct qml_type *type = qml_type_of(trace, range->label);
        range->label = type->frame;
        range->detail = detail_of(type);
    }
    uint32_t track = profile_add_track(trace->profile, TRACK_THREAD, span_of(name), trace->part);
    if (nest_ranges(trace->profile, track, ranges, shortened))
        return track;
    qml_refuse_depth(trace);
    return NO_ID;
}

// Visits the slices depth first, which is in time order.
static slice_vec find_loops(const struct profile *profile, const struct track *track) {
    slice_vec loops = {0};
    size_t *next = NEW_ARRAY(size_t, track->lanes.count);
    int64_t *busy_until = NEW_ARRAY(int64_t, profile->functions.count);
    for (size_t i = 0; i < profile->functions.count; i++)
        busy_until[i] = INT64_MIN;
    for (size_t depth = 0;;) {
        const slice_vec *lane = depth < track->lanes.count ? &track->lanes.items[depth] : NULL;
        int64_t parent_end = depth ? track->lanes.items[depth - 1].items[next[depth - 1] - 1].end : INT64_MAX;
        if (!lane || next[depth] == lane->count || lane->items[next[depth]].start >= parent_end) {
            if (depth-- == 0)
                break;
            continue;
        }
        struct slice slice = lane->items[next[depth++]++];
        uint32_t id = stacks_function(&profile->stacks, slice.label);
        const struct function *function = &profile->functions.items[id];
        if (slice.start >= busy_until[id])
            busy_until[id] = slice.end;
        else if (function->kind == FUNCTION_BINDING || function->kind == FUNCTION_SIGNAL)
            VEC_PUSH(&loops, (struct slice){slice.start, slice.end, function->name, slice.detail});
    }
    free(busy_until);
    free(next);
    return loops;
}

static bool is_body_of(const struct function *script, const struct function *caller) {
    return (caller->kind == FUNCTION_BINDING || caller->kind == FUNCTION_SIGNAL) &&
           caller->file == script->file && caller->line == script->line && caller->column == script->column;
}

// Qt 6 runs some bindings without a range of their own, so the place alone doesn't tell.
static void mark_expressions(struct profile *profile) {
    struct function *functions = profile->functions.items;
    bool *stands_alone = NEW_ARRAY(bool, profile->functions.count);
    for (size_t id = STACK_ROOT + 1; id < profile->stacks.paths.count; id++) {
        const struct call_path *path = &profile->stacks.paths.items[id];
        struct function *function = &functions[path->function];
        if (function->kind != FUNCTION_JAVASCRIPT && function->kind != FUNCTION_EXPRESSION)
            continue;
        stands_alone[path->function] |=
            path->parent == STACK_ROOT ||
            !is_body_of(function, &functions[profile->stacks.paths.items[path->parent].function]);
        function->kind = stands_alone[path->function] ? FUNCTION_JAVASCRIPT : FUNCTION_EXPRESSION;
    }
    free(stands_alone);
}

uint32_t qml_add_range_tracks(struct qml_trace *trace) {
    size_t shortened = 0;
    uint32_t running = add_stack(trace, &trace->ranges[QML_STACK_RUNNING], "QML", &shortened);
    if (running == NO_ID ||
        add_stack(trace, &trace->ranges[QML_STACK_COMPILING], "Compiling", &shortened) == NO_ID)
        return NO_ID;
    if (shortened)
        reader_warn(trace->reader, 0, "ranges outlast the range that they start in; cut %zu to fit",
                    shortened);
    mark_expressions(trace->profile);
    slice_vec loops = find_loops(trace->profile, &trace->profile->tracks.items[running]);
    track_pack(qml_add_track(trace, TRACK_ASYNC, "Binding loops"), &loops);
    return running;
}
