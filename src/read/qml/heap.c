// The JavaScript heap: its size over time, and who allocates.
#include "prowl/base/checked.h"
#include "prowl/read/qml/build.h"

#include <inttypes.h>

// Small items live in pages. A large item gets memory of its own, so it counts as both.
enum { HEAP_PAGE, LARGE_ITEM, SMALL_ITEM };

static void add_counter(struct qml_trace *trace, const char *name, int64_t beside_large_items) {
    struct track *track = qml_add_counter(trace, name, COUNTER_BYTES);
    int64_t bytes = 0;
    bool overflowed = false;
    VEC_EACH (const struct qml_heap_change, change, &trace->heap_changes) {
        int64_t code = qml_type_of(trace, change->type)->code;
        if (code != LARGE_ITEM && code != beside_large_items)
            continue;
        checked_add(&bytes, change->amount, &overflowed);
        VEC_PUSH(&track->points, (struct counter_point){change->time, (double)bytes});
    }
    if (overflowed)
        reader_warn(trace->reader, 0, "the heap's size overflows 64 bits; its counters are wrong");
}

// The ranges that are open at a time that only moves forward.
struct cursor {
    const struct track *track;
    size_t *at; // by lane
    size_t depth;
};

static const struct slice *innermost(const struct cursor *cursor) {
    return &cursor->track->lanes.items[cursor->depth - 1].items[cursor->at[cursor->depth - 1]];
}

static uint32_t stack_at(struct cursor *cursor, int64_t time) {
    while (cursor->depth && innermost(cursor)->end <= time)
        cursor->depth--;
    for (; cursor->depth < cursor->track->lanes.count; cursor->depth++) {
        const slice_vec *lane = &cursor->track->lanes.items[cursor->depth];
        size_t *at = &cursor->at[cursor->depth];
        while (*at < lane->count && lane->items[*at].end <= time)
            ++*at;
        if (*at == lane->count || lane->items[*at].start > time)
            break;
    }
    return cursor->depth ? innermost(cursor)->label : STACK_ROOT;
}

static uint32_t add_event(struct qml_trace *trace, const char *name, const char *unit,
                          const char *description) {
    uint32_t event = reader_event(trace->reader, span_of(name), unit);
    if (event != NO_ID)
        events_describe(&trace->profile->events, event, span_of(description));
    return event;
}

static void charge_allocations(struct qml_trace *trace, const struct track *running) {
    uint32_t allocations = add_event(trace, "allocations", "", "Allocations on the JavaScript heap");
    uint32_t memory = add_event(trace, "memory", "bytes", "Memory allocated on the JavaScript heap");
    if (allocations == NO_ID || memory == NO_ID)
        return;
    struct cursor cursor = {.track = running, .at = NEW_ARRAY(size_t, running->lanes.count)};
    // What comes before any code is the engine's opening balance.
    int64_t first_code = running->lanes.count ? running->lanes.items[0].items[0].start : INT64_MAX;
    int64_t outside = 0, outside_bytes = 0;
    bool overflowed = false;
    VEC_EACH (const struct qml_heap_change, change, &trace->heap_changes) {
        int64_t code = qml_type_of(trace, change->type)->code;
        if (change->amount < 0 || (code != LARGE_ITEM && code != SMALL_ITEM))
            continue;
        uint32_t node = stack_at(&cursor, change->time);
        if (node == STACK_ROOT) {
            outside += change->time >= first_code;
            checked_add(&outside_bytes, change->time >= first_code ? change->amount : 0, &overflowed);
            continue;
        }
        profile_add_sample(trace->profile, trace->part, allocations,
                           (struct sample){change->time, 1, .node = node});
        profile_add_sample(trace->profile, trace->part, memory,
                           (struct sample){change->time, change->amount, .node = node});
    }
    free(cursor.at);
    if (outside)
        reader_note(trace->reader,
                    "left out %" PRId64 " of the allocations (%" PRId64
                    " bytes), which no QML code made; the heap's counters have them",
                    outside, outside_bytes);
}

void qml_add_heap(struct qml_trace *trace, uint32_t running) {
    charge_allocations(trace, &trace->profile->tracks.items[running]);
    add_counter(trace, "JS heap size", HEAP_PAGE);
    add_counter(trace, "JS heap used", SMALL_ITEM);
}
