// A QML trace as both of its formats hold it: a table of event types, and timed events in any order.
// A reader collects them here; `qml_trace_finish` turns them into one part with its tracks.
// Nothing is built sooner: a later type may name a binding, and one negative duration changes all ends.
#ifndef PROWL_READ_QML_TRACE_H
#define PROWL_READ_QML_TRACE_H
#include "prowl/read/reader.h"

enum qml_kind {
    // Ranges, numbered as in Qt.
    QML_PAINTING,
    QML_COMPILING,
    QML_CREATING,
    QML_BINDING,
    QML_SIGNAL,
    QML_JAVASCRIPT,
    // Instants.
    QML_EVENT, // input or an animation frame
    QML_PIXMAP,
    QML_SCENE_GRAPH,
    QML_MEMORY,
    QML_MESSAGE,
    QML_UNKNOWN,
};

static inline bool qml_is_range(enum qml_kind kind) {
    return kind <= QML_JAVASCRIPT;
}

// Codes of QML_EVENT.
enum { QML_EVENT_MOUSE = 1, QML_EVENT_KEY, QML_EVENT_ANIMATION };

struct qml_type {
    enum qml_kind kind;
    int64_t code; // what sort of instant; a message's level
    string_id url, details;
    uint32_t line, column; // 0 if unknown
    bool has_ranges;
    uint32_t frame; // of the function, once `qml_name_functions` has run on a type with ranges
};

enum { QML_VALUES = 5 };

struct qml_instant {
    int64_t time;
    int64_t values[QML_VALUES]; // their meaning depends on the type
    uint32_t type;
    string_id text;
};

// Apart from the other instants because there are millions.
struct qml_heap_change {
    int64_t time, amount;
    uint32_t type;
};

// The compiler works beside the running code, so neither stack nests in the other.
enum qml_stack { QML_STACK_RUNNING, QML_STACK_COMPILING, QML_STACKS };

struct qml_trace {
    struct reader *reader;
    struct profile *profile;
    VEC(struct qml_type) types;
    slice_vec ranges[QML_STACKS]; // labelled with their type
    VEC(struct qml_instant) instants;
    VEC(struct qml_heap_change) heap_changes;
    int64_t start, end;       // as the header says, if it does; `qml_trace_finish` widens them
    int64_t earliest, latest; // of the events
    int64_t last_seen;        // when the event added last began
    bool ends_swapped;        // a range ended before it began
    bool cut;                 // the events stop early
    uint64_t unknown_events;
    uint32_t part;
    uint32_t gui_stages, render_stages; // tracks
};

void qml_trace_init(struct qml_trace *trace, struct reader *reader);

// The new type's id.
uint32_t qml_add_type(struct qml_trace *trace, struct qml_type type);

// Both are false, and add nothing, if a time is beyond LIMIT_TIME.
bool qml_add_range(struct qml_trace *trace, uint32_t type, int64_t start, int64_t end);
bool qml_add_instant(struct qml_trace *trace, const struct qml_instant *instant);

// Takes the header's times, unless they make no sense.
void qml_set_extent(struct qml_trace *trace, int64_t start, int64_t end);

// The end that a range left open gets.
int64_t qml_final_time(const struct qml_trace *trace);

// Refuses the file for ranges nested past LIMIT_STACK_DEPTH.
void qml_refuse_depth(struct qml_trace *trace);

// Adds the trace to the profile, unless it was refused or has no events, and frees it.
void qml_trace_finish(struct qml_trace *trace);

#endif
