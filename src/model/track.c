#include "prowl/model/track.h"

#include "prowl/base/sort.h"

void track_add(struct track *track, size_t depth, struct slice slice) {
    if (depth >= track->lanes.count)
        VEC_RESIZE(&track->lanes, depth + 1);
    VEC_PUSH(&track->lanes.items[depth], slice);
}

void track_pack(struct track *track, slice_vec *slices) {
    VEC_SORT_BY(slices, struct slice, start);
    // A tournament over the times at which lanes come free, so that many open slices stay cheap.
    size_t leaves = 1, first_lane = track->lanes.count;
    while (leaves < slices->count)
        leaves *= 2;
    int64_t *free_at = NEW_ARRAY(int64_t, 2 * leaves);
    for (size_t i = 0; i < 2 * leaves; i++)
        free_at[i] = INT64_MIN;
    VEC_EACH (const struct slice, slice, slices) {
        size_t at = 1;
        while (at < leaves)
            at = 2 * at + (free_at[2 * at] > slice->start);
        track_add(track, first_lane + at - leaves, *slice);
        for (free_at[at] = slice->end, at /= 2; at > 0; at /= 2)
            free_at[at] = MIN(free_at[2 * at], free_at[2 * at + 1]);
    }
    free(free_at);
    VEC_FREE(slices);
}

size_t track_count(const struct track *track) {
    size_t count = track->points.count;
    VEC_EACH (const slice_vec, lane, &track->lanes)
        count += lane->count;
    return count;
}

const char *track_kind_name(enum track_kind kind) {
    static const char *const names[] = {"thread", "marks",   "state",  "async",
                                        "cpu",    "counter", "frames", "async"};
    return names[kind];
}

struct message track_message(const struct track *track, size_t index) {
    return track->messages.count ? track->messages.items[index]
                                 : (struct message){LEVEL_NONE, track->lanes.items[0].items[index].label};
}

const char *mark_level_name(enum mark_level level) {
    static const char *const names[LEVEL_COUNT] = {"", "debug", "info", "warning", "critical", "fatal"};
    return names[level];
}

const char *counter_unit_name(enum counter_unit unit) {
    static const char *const names[] = {"", "bytes", "pixels", "kHz", "fps"};
    return names[unit];
}

size_t counter_sample_at(const struct track *track, int64_t time) {
    size_t next = VEC_FIRST_FROM(&track->points, 0, struct counter_point, time, time + 1);
    if (!next)
        return SIZE_MAX;
    bool in_frame = track->unit == COUNTER_FRAME_RATE && next < track->points.count &&
                    track->points.items[next - 1].time < time;
    return in_frame ? next : next - 1;
}

void track_shift(struct track *track, int64_t offset) {
    VEC_EACH (slice_vec, lane, &track->lanes) {
        VEC_EACH (struct slice, slice, lane) {
            slice->start += offset;
            slice->end += offset;
        }
    }
    VEC_EACH (struct counter_point, point, &track->points)
        point->time += offset;
}

void track_free(struct track *track) {
    VEC_EACH (slice_vec, lane, &track->lanes)
        VEC_FREE(lane);
    VEC_FREE(&track->lanes);
    VEC_FREE(&track->points);
    VEC_FREE(&track->messages);
    VEC_FREE(&track->frames);
    VEC_FREE(&track->loads);
}

size_t lane_first_reaching(const slice_vec *lane, int64_t time) {
    return VEC_FIRST_FROM(lane, 0, struct slice, end, time);
}

struct index_range lane_range(const slice_vec *lane, struct window window) {
    if (window.from >= window.to)
        return (struct index_range){0, 0};
    size_t first = lane_first_reaching(lane, window.from);
    // Only one slice can end just where the window begins and yet start before it.
    if (first < lane->count && lane->items[first].end == window.from &&
        lane->items[first].start < window.from)
        first++;
    return (struct index_range){first, VEC_FIRST_FROM(lane, first, struct slice, start, window.to)};
}

struct index_range counter_range(const struct track *track, struct window window) {
    size_t first = VEC_FIRST_FROM(&track->points, 0, struct counter_point, time, window.from);
    return (struct index_range){first,
                                VEC_FIRST_FROM(&track->points, first, struct counter_point, time, window.to)};
}

size_t track_count_in(const struct track *track, struct window window) {
    struct index_range range = counter_range(track, window);
    size_t count = range.end - range.first;
    VEC_EACH (const slice_vec, lane, &track->lanes) {
        range = lane_range(lane, window);
        count += range.end - range.first;
    }
    return count;
}
