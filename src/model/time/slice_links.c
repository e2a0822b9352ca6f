#include "prowl/model/time/slice_links.h"

#include "prowl/model/time/waits.h"

static const slice_vec *lane_of(const struct timeline *timeline, struct slice_ref ref) {
    return &timeline_track(timeline, ref.track)->lanes.items[ref.lane];
}

// Times alone can't tell whose child a slice of no length is when it lies between two others.
static bool is_child(const struct stacks *stacks, const struct slice *child, const struct slice *parent) {
    const struct stack_node *nodes = stacks->nodes.items;
    return parent->start <= child->start && child->end <= parent->end &&
           nodes[nodes[child->label].parent].path == nodes[parent->label].path;
}

bool slice_parent(const struct timeline *timeline, struct slice_ref *ref) {
    const struct track *track = timeline_track(timeline, ref->track);
    if (track->kind != TRACK_THREAD || ref->lane == 0)
        return false;
    const struct slice *child = timeline_slice(timeline, *ref);
    const slice_vec *lane = &track->lanes.items[ref->lane - 1];
    for (size_t i = lane_first_reaching(lane, child->end); i < lane->count; i++) {
        if (is_child(&timeline->profile->stacks, child, &lane->items[i])) {
            *ref = (struct slice_ref){ref->track, ref->lane - 1, i};
            return true;
        }
    }
    return false;
}

bool slice_longest_child(const struct timeline *timeline, struct slice_ref *ref) {
    const struct track *track = timeline_track(timeline, ref->track);
    if (track->kind != TRACK_THREAD || ref->lane + 1 == track->lanes.count)
        return false;
    const struct slice *parent = timeline_slice(timeline, *ref), *longest = NULL;
    const slice_vec *lane = &track->lanes.items[ref->lane + 1];
    for (size_t i = lane_first_reaching(lane, parent->start);
         i < lane->count && lane->items[i].start <= parent->end; i++) {
        const struct slice *child = &lane->items[i];
        if (is_child(&timeline->profile->stacks, child, parent) &&
            (!longest || child->end - child->start > longest->end - longest->start))
            longest = child;
    }
    if (longest)
        *ref = (struct slice_ref){ref->track, ref->lane + 1, (size_t)(longest - lane->items)};
    return longest;
}

static bool is_running(const struct timeline *timeline, struct slice_ref ref) {
    const struct run *run = timeline_run(timeline, ref);
    return run && run->state == STATE_RUNNING;
}

// Looks along the lane of `*found` for the slice of the same run.
static bool find_same_run(const struct timeline *timeline, const struct slice *slice,
                          struct slice_ref *found) {
    const slice_vec *lane = lane_of(timeline, *found);
    for (found->index = lane_first_reaching(lane, slice->end);
         found->index < lane->count && lane->items[found->index].start <= slice->start; found->index++)
        if (lane->items[found->index].detail == slice->detail)
            return true;
    return false;
}

bool slice_counterpart(const struct timeline *timeline, struct slice_ref *ref) {
    if (!is_running(timeline, *ref))
        return false;
    const struct track *own = timeline_track(timeline, ref->track);
    enum track_kind wanted = own->kind == TRACK_CPU ? TRACK_STATE : TRACK_CPU;
    for (struct slice_ref found = {0}; found.track < timeline->tracks.count; found.track++) {
        const struct track *track = timeline_track(timeline, found.track);
        if (track->kind == wanted && track->recording == own->recording &&
            find_same_run(timeline, timeline_slice(timeline, *ref), &found)) {
            *ref = found;
            return true;
        }
    }
    return false;
}

bool slice_taker(const struct timeline *timeline, struct slice_ref *ref) {
    struct slice_ref at = *ref;
    if (!timeline_run(timeline, at))
        return false;
    if (slice_is_wait(timeline, at)) {
        struct wait_cause cause = wait_cause_of(timeline, at, WINDOW_ALL);
        if (cause.holder) {
            *ref = cause.ref;
            slice_counterpart(timeline, ref);
        }
        return cause.holder;
    }
    while (at.index > 0 && !is_running(timeline, at))
        at.index--;
    if (timeline_track(timeline, at.track)->kind == TRACK_STATE && !slice_counterpart(timeline, &at))
        return false;
    const slice_vec *cpu = lane_of(timeline, at);
    if (++at.index == cpu->count || cpu->items[at.index].start != cpu->items[at.index - 1].end)
        return false;
    slice_counterpart(timeline, &at);
    *ref = at;
    return true;
}
