// Each `own` function is given a shallow copy, and replaces what that points to with a copy of its own.
#include "prowl/model/snapshot.h"

#include "prowl/model/graph.h"
#include "prowl/model/heap_log.h"

static void *duplicate(const void *items, size_t count, size_t size) {
    return items && count ? memcpy(alloc_resize(NULL, count, size), items, count * size) : NULL;
}

#define OWN_VEC(vec)                                                                                         \
    ((vec)->items = duplicate((vec)->items, (vec)->capacity = (vec)->count, sizeof *(vec)->items))

static void own_index(struct hash_index *index) {
    index->slots = duplicate(index->slots, index->mask + 1, sizeof *index->slots);
}

static void own_part(struct part *part, struct arena *graph_bytes) {
    part->graph = part->graph ? graph_copy(part->graph, graph_bytes) : NULL;
    heap_log_retain(part->heap_log);
    OWN_VEC(&part->series);
    VEC_EACH (struct series, series, &part->series)
        OWN_VEC(&series->samples);
    OWN_VEC(&part->thread_tracks);
}

static void own_stacks(struct stacks *stacks) {
    OWN_VEC(&stacks->frames);
    OWN_VEC(&stacks->nodes);
    OWN_VEC(&stacks->paths);
    stacks->frame_index = stacks->node_index = stacks->path_index = (struct hash_index){0};
}

static void own_track(struct track *track) {
    OWN_VEC(&track->lanes);
    VEC_EACH (slice_vec, lane, &track->lanes)
        OWN_VEC(lane);
    OWN_VEC(&track->points);
    OWN_VEC(&track->messages);
    OWN_VEC(&track->frames);
    OWN_VEC(&track->loads);
}

static void own_timeline(struct profile *profile) {
    OWN_VEC(&profile->tracks);
    VEC_EACH (struct track, track, &profile->tracks)
        own_track(track);
    OWN_VEC(&profile->runs);
    OWN_VEC(&profile->scheduled_threads);
    VEC_EACH (struct scheduled_thread, thread, &profile->scheduled_threads)
        OWN_VEC(&thread->switches);
}

struct profile *snapshot_of(const struct profile *profile) {
    struct profile *copy = NEW(struct profile);
    *copy = *profile;
    copy->strings = strings_copy(&profile->strings);
    copy->labels.packed = strings_copy(&profile->labels.packed);
    OWN_VEC(&copy->functions);
    OWN_VEC(&copy->first_of_name);
    own_index(&copy->function_index);
    OWN_VEC(&copy->in_baseline);
    copy->events = events_copy(&profile->events);
    OWN_VEC(&copy->builds);
    OWN_VEC(&copy->recordings);
    OWN_VEC(&copy->parts);
    copy->graph_bytes = (struct arena){0};
    VEC_EACH (struct part, part, &copy->parts)
        own_part(part, &copy->graph_bytes);
    own_stacks(&copy->stacks);
    own_timeline(copy);
    return copy;
}
