#include "prowl/model/costs/weights.h"

#include "prowl/base/checked.h"

struct sample_range {
    const struct sample *next, *end;
};

static struct sample_range samples_within(const struct part *part, const struct series *series,
                                          struct window window) {
    if (!part->timed)
        window = WINDOW_ALL;
    const struct sample *samples = series->samples.items;
    size_t end = window.to == INT64_MAX ? series->samples.count : series_first_from(series, window.to);
    return (struct sample_range){samples + MIN(series_first_from(series, window.from), end), samples + end};
}

static int64_t clipped_duration(const struct slice *slice, struct window window) {
    struct window time = slice_clip(slice, window);
    return time.to - time.from;
}

static void add_samples(struct costs *costs, const struct part *part, const struct event *event) {
    VEC_EACH (const struct series, series, &part->series) {
        int64_t factor = event_factor(event, series->event);
        struct sample_range range = samples_within(part, series, costs->window);
        for (; factor && range.next < range.end; range.next++)
            checked_add(&costs->node_self[range.next->node],
                        checked_multiply(range.next->weight, factor, &costs->overflowed), &costs->overflowed);
    }
}

// A range is its own node's cost, and so much less of its parent's.
static void add_ranges(struct costs *costs, const slice_vec *lane, int64_t factor) {
    const struct stack_node *nodes = costs->profile->stacks.nodes.items;
    struct window window = costs->window;
    struct index_range range = lane_range(lane, window);
    for (size_t i = range.first; i < range.end; i++) {
        const struct slice *slice = &lane->items[i];
        int64_t cost = checked_multiply(clipped_duration(slice, window), factor, &costs->overflowed);
        uint32_t parent = nodes[slice->label].parent;
        costs->node_calls[slice->label]++;
        checked_add(&costs->node_self[slice->label], cost, &costs->overflowed);
        if (parent != STACK_ROOT)
            checked_subtract(&costs->node_self[parent], cost, &costs->overflowed);
    }
}

static void add_tracks(struct costs *costs, const struct part *part, int64_t factor) {
    VEC_EACH (const uint32_t, track, &part->thread_tracks)
        VEC_EACH (const slice_vec, lane, &costs->profile->tracks.items[*track].lanes)
            add_ranges(costs, lane, factor);
}

void weights_fill(struct costs *costs) {
    const struct profile *profile = costs->profile;
    const struct event *event = costs->event;
    costs->node_self = NEW_ARRAY(int64_t, profile->stacks.nodes.count);
    costs->node_calls = NEW_ARRAY(int64_t, profile->stacks.nodes.count);
    VEC_EACH (const uint32_t, id, &costs->parts) {
        const struct part *part = &profile->parts.items[*id];
        add_samples(costs, part, event);
        add_tracks(costs, part, event_factor(event, part->range_event));
    }
    // An empty stack costs nothing.
    costs->node_self[STACK_ROOT] = 0;
}

static bool is_counted(const struct profile *profile, const bool *paths, uint32_t node) {
    return paths ? paths[profile->stacks.nodes.items[node].path] : node != STACK_ROOT;
}

// A range adds its time where it counts, and takes it back from a parent that does.
static void add_lane(int64_t *duration, const struct profile *profile, const slice_vec *lane,
                     struct window window, const bool *paths, bool *overflow) {
    struct index_range range = lane_range(lane, window);
    for (size_t i = range.first; i < range.end; i++) {
        uint32_t node = lane->items[i].label, parent = profile->stacks.nodes.items[node].parent;
        int sign = is_counted(profile, paths, node) - is_counted(profile, paths, parent);
        checked_add(duration, sign * clipped_duration(&lane->items[i], window), overflow);
    }
}

int64_t weights_of_part(const struct profile *profile, uint32_t id, const struct event *event,
                        struct window window, const bool *paths, bool *overflow) {
    const struct part *part = &profile->parts.items[id];
    int64_t total = 0, duration = 0;
    VEC_EACH (const struct series, series, &part->series) {
        int64_t factor = event_factor(event, series->event);
        struct sample_range range = samples_within(part, series, window);
        for (; factor && range.next < range.end; range.next++)
            if (is_counted(profile, paths, range.next->node))
                checked_add(&total, checked_multiply(range.next->weight, factor, overflow), overflow);
    }
    int64_t factor = event_factor(event, part->range_event);
    for (size_t i = 0; factor && i < part->thread_tracks.count; i++) {
        const struct track *track = &profile->tracks.items[part->thread_tracks.items[i]];
        size_t lanes = paths ? track->lanes.count : 1;
        for (size_t lane = 0; lane < lanes; lane++)
            add_lane(&duration, profile, &track->lanes.items[lane], window, paths, overflow);
    }
    checked_add(&total, checked_multiply(duration, factor, overflow), overflow);
    return total;
}
