#include "prowl/model/time/waits.h"

bool slice_is_wait(const struct timeline *timeline, struct slice_ref ref) {
    const struct run *run = timeline_run(timeline, ref);
    return run && run->state == STATE_RUNNABLE;
}

// NO_ID if there is none.
static uint32_t find_cpu(const struct timeline *timeline, uint32_t recording, int32_t cpu) {
    for (struct slice_ref ref = {0}; ref.track < timeline->tracks.count; ref.track++) {
        const struct track *track = timeline_track(timeline, ref.track);
        if (track->kind == TRACK_CPU && track->recording == recording &&
            timeline_run(timeline, ref)->cpu == cpu)
            return ref.track;
    }
    return NO_ID;
}

// What one thread had of a wait.
struct share {
    int64_t held, longest;
    size_t index; // of its longest run
};

static void find_holder(const struct timeline *timeline, struct window span, struct wait_cause *cause) {
    const slice_vec *lane = &timeline_track(timeline, cause->ref.track)->lanes.items[0];
    struct index_range range = lane_range(lane, span);
    struct id_map tids = {0};
    VEC(struct share) shares = {0};
    for (size_t i = range.first; i < range.end; i++) {
        const struct run *run = &timeline->profile->runs.items[lane->items[i].detail];
        uint32_t id = id_map_intern(&tids, (uint64_t)run->thread.tid);
        VEC_RESIZE(&shares, tids.count);
        struct share *share = &shares.items[id];
        struct window time = slice_clip(&lane->items[i], span);
        share->held += time.to - time.from;
        if (time.to - time.from > share->longest)
            *share = (struct share){share->held, time.to - time.from, i};
    }
    VEC_EACH (const struct share, share, &shares) {
        if (share->held > cause->held) {
            cause->held = share->held;
            cause->ref.index = share->index;
            cause->holder = timeline_run(timeline, cause->ref);
        }
    }
    VEC_FREE(&shares);
    id_map_free(&tids);
}

struct wait_cause wait_cause_of(const struct timeline *timeline, struct slice_ref wait,
                                struct window window) {
    const struct track *states = timeline_track(timeline, wait.track);
    struct slice_ref next = {wait.track, 0, wait.index + 1};
    struct wait_cause cause = {
        .cpu = next.index < states->lanes.items[0].count ? (int32_t)timeline_run(timeline, next)->cpu : -1};
    if (cause.cpu >= 0 && (cause.ref.track = find_cpu(timeline, states->recording, cause.cpu)) != NO_ID)
        find_holder(timeline, slice_clip(timeline_slice(timeline, wait), window), &cause);
    return cause;
}
