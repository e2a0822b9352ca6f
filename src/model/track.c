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
    size_t leaves = 1;
    while (leaves < slices->count)
        leaves *= 2;
    int64_t *free_at = NEW_ARRAY(int64_t, 2 * leaves);
    for (size_t i = 0; i < 2 * leaves; i++)
        free_at[i] = INT64_MIN;
    VEC_EACH (const struct slice, slice, slices) {
        size_t at = 1;
        while (at < leaves)
            at = 2 * at + (free_at[2 * at] > slice->start);
        track_add(track, at - leaves, *slice);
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
    static const char *const names[] = {"thread", "marks", "state", "async", "cpu", "counter"};
    return names[kind];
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
}

size_t lane_first_reaching(const slice_vec *lane, int64_t time) {
    size_t low = 0, high = lane->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (lane->items[middle].end < time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}
