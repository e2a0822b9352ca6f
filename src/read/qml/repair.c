// qmlprofiler 5.15 and 6.4 write each outermost range together with all that it holds, and within such a
// group hand the ends of each kind to the starts in reverse order. No start or end is lost, so matching
// them like brackets restores the ranges.
#include "prowl/base/sort.h"
#include "prowl/read/qml/build.h"

struct matcher {
    VEC(int64_t) ends; // in time order
    size_t next_end;
    VEC(struct slice *) open;
    bool failed;
};

static void close_until(struct matcher *matcher, int64_t time) {
    while (matcher->open.count && matcher->ends.items[matcher->next_end] <= time) {
        struct slice *range = matcher->open.items[--matcher->open.count];
        int64_t end = matcher->ends.items[matcher->next_end++];
        matcher->failed |= end < range->start;
        range->end = MAX(end, range->start);
    }
}

// `ranges` are in order of their starts. False if an end came before its start.
static bool match_ends(const struct qml_trace *trace, slice_vec *ranges) {
    struct matcher by_kind[QML_JAVASCRIPT + 1] = {0};
    VEC_EACH (const struct slice, range, ranges) {
        struct matcher *matcher = &by_kind[qml_type_of(trace, range->label)->kind];
        VEC_PUSH(&matcher->ends, range->end);
    }
    for (size_t kind = 0; kind < COUNT_OF(by_kind); kind++)
        sort_by_key(by_kind[kind].ends.items, by_kind[kind].ends.count, sizeof(int64_t), 0);
    VEC_EACH (struct slice, range, ranges) {
        struct matcher *matcher = &by_kind[qml_type_of(trace, range->label)->kind];
        close_until(matcher, range->start);
        VEC_PUSH(&matcher->open, range);
    }
    bool matched = true;
    for (struct matcher *matcher = by_kind; matcher < by_kind + COUNT_OF(by_kind); matcher++) {
        close_until(matcher, INT64_MAX);
        matched &= !matcher->failed;
        VEC_FREE(&matcher->ends);
        VEC_FREE(&matcher->open);
    }
    return matched;
}

// In a group that was cut short, the starts that are left have the ends of ranges that are missing.
static void drop_unfinished_group(struct qml_trace *trace, slice_vec *ranges) {
    size_t group = 0;
    int64_t reach = INT64_MIN;
    for (size_t i = 0; i < ranges->count; i++) {
        if (ranges->items[i].start >= reach)
            group = i;
        reach = MAX(reach, ranges->items[i].end);
    }
    if (reach <= trace->last_seen)
        return;
    reader_warn(trace->reader, 0, "left out the last %zu of the ranges, whose ends are lost in the cut",
                ranges->count - group);
    ranges->count = group;
}

void qml_repair_ranges(struct qml_trace *trace) {
    bool matched = true;
    for (size_t stack = 0; stack < QML_STACKS; stack++) {
        slice_vec *ranges = &trace->ranges[stack];
        VEC_SORT_BY(ranges, struct slice, start);
        if (trace->cut)
            drop_unfinished_group(trace, ranges);
        matched &= match_ends(trace, ranges);
    }
    if (matched)
        reader_note(trace->reader,
                    "restored the end times that qmlprofiler 5.15 and 6.4 swap between ranges");
    else
        reader_warn(trace->reader, 0, "some ranges end before they start; they count as taking no time");
}
