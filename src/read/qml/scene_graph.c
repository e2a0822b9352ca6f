// What goes into drawing frames: animations, and the stages of the scene graph.
#include "prowl/read/qml/build.h"

#include <inttypes.h>

static void add_animation_counter(struct qml_trace *trace, const char *name, size_t value, bool of_gui) {
    struct track *track =
        qml_add_counter(trace, name, value == QML_FRAME_RATE ? COUNTER_FRAME_RATE : COUNTER_PLAIN);
    VEC_EACH (const struct qml_instant, tick, &trace->instants)
        if (qml_is_tick(trace, tick, of_gui))
            VEC_PUSH(&track->points, (struct counter_point){tick->time, (double)tick->values[value]});
}

void qml_add_animations(struct qml_trace *trace) {
    add_animation_counter(trace, "Frame rate", QML_FRAME_RATE, true);
    add_animation_counter(trace, "Animations", QML_ANIMATION_COUNT, true);
    add_animation_counter(trace, "Render thread frame rate", QML_FRAME_RATE, false);
    add_animation_counter(trace, "Render thread animations", QML_ANIMATION_COUNT, false);
}

enum stage_track { GUI, RENDER, DETAILS, STAGE_TRACKS };
enum { GLYPH_CACHE = 1 };

// By Qt's SceneGraphFrameType. Each name goes with the value in its position.
static const struct phase {
    enum stage_track track;
    const char *stages[QML_VALUES];
} phases[] = {
    [0] = {DETAILS, {"preprocess", "update", "bind", "draw"}},
    [GLYPH_CACHE] = {DETAILS, {NULL, "glyph render", "glyph upload"}},
    [2] = {DETAILS, {"material compile"}},
    [QML_RENDERED] = {RENDER, {"sync", "render", "swap"}},
    [4] = {DETAILS,
           {"texture bind", "texture convert", "texture swizzle", "texture upload", "texture mipmap"}},
    [5] = {DETAILS, {"texture delete"}},
    [6] = {GUI, {"polish", "wait", "sync", "animations"}},
    [8] = {GUI, {"animations"}},
    [9] = {GUI, {"polish"}},
};

// The event is stamped when its last stage ends, so the stages are laid out backwards.
static void add_stages(struct qml_trace *trace, const struct qml_instant *event, const struct phase *phase,
                       slice_vec *slices) {
    string_id detail = 0;
    if (phase == &phases[GLYPH_CACHE]) {
        struct text glyphs = {0};
        text_addf(&glyphs, "glyphs: %" PRId64, event->values[0]);
        detail = qml_take_text(trace, &glyphs);
        text_free(&glyphs);
    }
    int64_t end = event->time;
    for (size_t stage = QML_VALUES; stage-- > 0;) {
        int64_t duration = MIN(event->values[stage], end - trace->start);
        if (duration <= 0 || !phase->stages[stage])
            continue;
        string_id name = profile_intern(trace->profile, span_of(phase->stages[stage]));
        VEC_PUSH(slices, (struct slice){end - duration, end, name, detail});
        end -= duration;
    }
}

void qml_add_scene_graph(struct qml_trace *trace) {
    static const char *const names[] = {"Scene graph GUI", "Scene graph render", "Scene graph details"};
    slice_vec slices[STAGE_TRACKS] = {0};
    VEC_EACH (const struct qml_instant, event, &trace->instants) {
        const struct qml_type *type = qml_type_of(trace, event->type);
        if (type->kind != QML_SCENE_GRAPH)
            continue;
        if ((uint64_t)type->code < COUNT_OF(phases) && phases[type->code].stages[type->code == GLYPH_CACHE])
            add_stages(trace, event, &phases[type->code], &slices[phases[type->code].track]);
        else
            trace->unknown_events++;
    }
    trace->gui_stages = (uint32_t)trace->profile->tracks.count + GUI;
    trace->render_stages = (uint32_t)trace->profile->tracks.count + RENDER;
    for (size_t track = 0; track < STAGE_TRACKS; track++)
        track_pack(qml_add_track(trace, TRACK_ASYNC, names[track]), &slices[track]);
}
