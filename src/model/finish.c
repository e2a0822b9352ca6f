// The last step of loading: puts the tables in the order that queries rely on.
#include "prowl/base/sort.h"
#include "prowl/model/counterparts.h"
#include "prowl/model/profile.h"

static int compare_dumps(const void *first, const void *second, void *unused) {
    (void)unused;
    const struct part *a = first, *b = second;
    if (a->pid != b->pid)
        return COMPARE(a->pid, b->pid);
    return a->number != b->number ? COMPARE(a->number, b->number) : COMPARE(a->tid, b->tid);
}

// Dumps trade places among themselves only: tracks refer to the other parts by id.
static void sort_dumps(struct part *parts, size_t from, size_t to) {
    VEC(struct part) dumps = {0};
    for (size_t i = from; i < to; i++)
        if (parts[i].graph)
            VEC_PUSH(&dumps, parts[i]);
    VEC_SORT(&dumps, compare_dumps, NULL);
    VEC_EACH (const struct part, dump, &dumps) {
        while (!parts[from].graph)
            from++;
        parts[from++] = *dump;
    }
    VEC_FREE(&dumps);
}

static void drop_empty_tracks(struct profile *profile) {
    uint32_t *new_id = alloc_ids(profile->tracks.count), kept = 0;
    for (size_t id = 0; id < profile->tracks.count; id++) {
        struct track *track = &profile->tracks.items[id];
        if (!track_count(track)) {
            track_free(track);
            continue;
        }
        VEC_SORT_BY(&track->points, struct counter_point, time);
        if (track->kind == TRACK_THREAD)
            VEC_PUSH(&profile->parts.items[track->part].thread_tracks, kept);
        new_id[id] = kept;
        profile->tracks.items[kept++] = *track;
    }
    profile->tracks.count = kept;
    VEC_EACH (struct scheduled_thread, thread, &profile->scheduled_threads)
        if (thread->state_track != NO_ID)
            thread->state_track = new_id[thread->state_track];
    free(new_id);
}

static void settle_events(struct profile *profile) {
    // A scheduler trace may count nothing, but costs are always in some event.
    if (!profile->events.list.count)
        events_record(&profile->events, SPAN("time"), "ns");
    if (profile->default_event == NO_ID)
        profile->default_event = 0;
    events_offer_derived(&profile->events);
}

void profile_finish(struct profile *profile) {
    stacks_drop_indexes(&profile->stacks);
    profile->own_part_count = 0;
    VEC_EACH (struct part, part, &profile->parts) {
        profile->own_part_count += !profile->recordings.items[part->recording].baseline;
        VEC_EACH (struct series, series, &part->series)
            VEC_SORT_BY(&series->samples, struct sample, time);
    }
    VEC_EACH (const struct recording, recording, &profile->recordings)
        if (!recording->baseline)
            profile->duration = MAX(profile->duration, recording->duration);
    sort_dumps(profile->parts.items, 0, profile->own_part_count);
    sort_dumps(profile->parts.items, profile->own_part_count, profile->parts.count);
    drop_empty_tracks(profile);
    settle_events(profile);
    if (profile_has_baseline(profile))
        profile->counterpart = counterparts_match(profile);
}
