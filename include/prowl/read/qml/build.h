// The steps of `qml_trace_finish`, and what they share. Instants are in time order by then.
#ifndef PROWL_READ_QML_BUILD_H
#define PROWL_READ_QML_BUILD_H
#include "prowl/read/qml/trace.h"

// Sets the frame of each type that has ranges.
void qml_name_functions(struct qml_trace *trace);

// Gives ranges their own ends back, in a trace by qmlprofiler 5.15 or 6.4.
void qml_repair_ranges(struct qml_trace *trace);

// Adds both stacks and the binding loops. Returns the track of the running code, or NO_ID on refusal.
uint32_t qml_add_range_tracks(struct qml_trace *trace);

// Adds the heap's counters, and charges allocations to the ranges of the `running` track.
void qml_add_heap(struct qml_trace *trace, uint32_t running);

void qml_add_messages(struct qml_trace *trace);
void qml_add_input(struct qml_trace *trace);
void qml_add_animations(struct qml_trace *trace);
void qml_add_scene_graph(struct qml_trace *trace);
// Once the ranges and the scene graph have their tracks.
void qml_add_frames(struct qml_trace *trace, uint32_t running);
void qml_add_pixmaps(struct qml_trace *trace);

// The decoded path of a file URL; any other URL as it is.
string_id qml_file_of(struct profile *profile, string_id url);

// The values of an animation's tick, and the thread that is not the renderer.
enum { QML_FRAME_RATE, QML_ANIMATION_COUNT, QML_ANIMATION_THREAD };
enum { QML_GUI_THREAD };

// The code of the scene graph's event for a whole frame.
enum { QML_RENDERED = 3 };

// Source text and data: URLs can be of any length, and a label is copied for each of its uses.
static inline struct span qml_label(struct span text) {
    return (struct span){text.data, MIN(text.length, 255)};
}

static inline const struct qml_type *qml_type_of(const struct qml_trace *trace, uint32_t type) {
    return &trace->types.items[type];
}

static inline bool qml_is_tick(const struct qml_trace *trace, const struct qml_instant *event, bool of_gui) {
    const struct qml_type *type = qml_type_of(trace, event->type);
    return type->kind == QML_EVENT && type->code == QML_EVENT_ANIMATION &&
           (event->values[QML_ANIMATION_THREAD] == QML_GUI_THREAD) == of_gui;
}

// A new track of the trace's part. The pointer lasts until the next track is added.
struct track *qml_add_track(struct qml_trace *trace, enum track_kind kind, const char *name);

struct track *qml_add_counter(struct qml_trace *trace, const char *name, enum counter_unit unit);

// Interns the text, and empties it for its next use.
string_id qml_take_text(struct qml_trace *trace, struct text *text);

#endif
