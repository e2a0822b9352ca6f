#include "prowl/model/time/timeline.h"

#include "prowl/base/limits.h"
#include "prowl/base/sort.h"
#include "prowl/model/costs/walk.h"
#include "prowl/model/time/call_chart.h"

#include <inttypes.h>

bool profile_has_track(const struct profile *profile, enum track_kind kind) {
    VEC_EACH (const struct track, track, &profile->tracks)
        if (track->kind == kind && !profile->recordings.items[track->recording].baseline)
            return true;
    return false;
}

// Which parts and files are selected.
struct scope {
    bool *parts, *recordings;
};

// What belongs to no part is in scope with its file: unless that has parts, and none is active.
static struct scope scope_of(const struct costs *costs) {
    const struct profile *profile = costs->profile;
    struct scope scope = {NEW_ARRAY(bool, profile->parts.count), NEW_ARRAY(bool, profile->recordings.count)};
    for (size_t i = 0; i < profile->recordings.count; i++)
        scope.recordings[i] = !profile->recordings.items[i].baseline;
    VEC_EACH (const struct part, part, &profile->parts)
        scope.recordings[part->recording] = false;
    VEC_EACH (const uint32_t, part, &costs->parts)
        scope.parts[*part] = scope.recordings[profile->parts.items[*part].recording] = true;
    return scope;
}

static bool scope_has(struct scope scope, const struct track *track) {
    return track->part == NO_ID ? scope.recordings[track->recording] : scope.parts[track->part];
}

static void scope_free(struct scope scope) {
    free(scope.parts);
    free(scope.recordings);
}

static char *chart_name(const struct profile *profile, const struct part *part) {
    struct text name = {0};
    text_add(&name, part->name ? profile_string(profile, part->name) : "thread");
    if (part->tid >= 0)
        text_addf(&name, " (%" PRId64 ")", part->tid);
    return text_release(&name);
}

static void free_track(struct timeline_track *entry) {
    if (entry->own)
        track_free(entry->own);
    free(entry->own);
    free(entry->name);
}

static void add_track(struct timeline *timeline, struct timeline_track entry) {
    VEC_PUSH(&timeline->tracks, entry);
    if (entry.own && !entry.own->lanes.count)
        free_track(&timeline->tracks.items[--timeline->tracks.count]);
}

static void add_charts(struct timeline *timeline, const struct costs *costs) {
    const struct profile *profile = timeline->profile;
    // Only samples tell what ran from one to the next.
    const struct event *event =
        costs->event->aside ? &profile->events.list.items[profile->default_event] : costs->event;
    struct chart_builder builder = {profile, event, costs->labels, .room = LIMIT_CHART_SLICES};
    VEC_EACH (const uint32_t, id, &timeline->parts) {
        if (builder.cut || event->aside || !part_has_call_chart(profile, *id, event))
            continue;
        const struct part *part = &profile->parts.items[*id];
        struct track *chart = NEW(struct track);
        *chart = (struct track){part->name, TRACK_THREAD, .part = *id, .recording = part->recording};
        call_chart_build(&builder, chart);
        add_track(timeline,
                  (struct timeline_track){chart, chart_name(profile, part), chart, .is_chart = true});
    }
    timeline->cut = builder.cut;
    chart_builder_free(&builder);
}

enum section { CPUS, FRAMES, THREADS_WITH_CALLS, OTHER_THREADS, IMAGES, ASYNC_SLICES, COUNTERS };

// `has_calls` is by part.
static enum section section_of(const struct track *track, const bool *has_calls) {
    switch (track->kind) {
    case TRACK_CPU:
        return CPUS;
    case TRACK_FRAMES:
        return FRAMES;
    case TRACK_IMAGES:
        return IMAGES;
    case TRACK_ASYNC:
        return ASYNC_SLICES;
    case TRACK_COUNTER:
        return COUNTERS;
    default:
        return track->part != NO_ID && has_calls[track->part] ? THREADS_WITH_CALLS : OTHER_THREADS;
    }
}

static int place_in_thread(const struct track *track) {
    return track->kind == TRACK_STATE ? 0 : track->kind == TRACK_THREAD ? 1 : 2;
}

// "CPU 9" comes before "CPU 10".
static int compare_numbered(const char *a, const char *b) {
    return strlen(a) != strlen(b) ? COMPARE(strlen(a), strlen(b)) : strcmp(a, b);
}

static int compare_tracks(const void *left, const void *right, void *has_calls) {
    const struct timeline_track *first = left, *second = right;
    const struct track *a = first->track, *b = second->track;
    enum section section = section_of(a, has_calls);
    if (a->recording != b->recording)
        return COMPARE(a->recording, b->recording);
    if (section > FRAMES && section_of(b, has_calls) > FRAMES && first->running != second->running)
        return COMPARE(second->running, first->running);
    if (section != section_of(b, has_calls))
        return COMPARE(section, section_of(b, has_calls));
    if (section == CPUS)
        return compare_numbered(first->name, second->name);
    if (section >= IMAGES)
        return 0;
    return a->part != b->part ? COMPARE(a->part, b->part) : place_in_thread(a) - place_in_thread(b);
}

static void sort_tracks(struct timeline *timeline) {
    bool *has_calls = NEW_ARRAY(bool, timeline->profile->parts.count);
    VEC_EACH (const struct timeline_track, entry, &timeline->tracks)
        if (entry->track->kind == TRACK_THREAD)
            has_calls[entry->track->part] = true;
    VEC_SORT(&timeline->tracks, compare_tracks, has_calls);
    free(has_calls);
}

struct timeline *timeline_new(const struct costs *costs, enum timeline_content content) {
    const struct profile *profile = costs->profile;
    struct timeline *timeline = NEW(struct timeline);
    *timeline = (struct timeline){.profile = profile, .labels_hash = costs->labels ? costs->labels->hash : 0};
    VEC_APPEND(&timeline->terms, costs->event->terms.items, costs->event->terms.count);
    VEC_APPEND(&timeline->parts, costs->parts.items, costs->parts.count);
    struct scope scope = scope_of(costs);
    VEC_EACH (const struct track, track, &profile->tracks) {
        if (!scope_has(scope, track))
            continue;
        struct track *narrowed = track_with_labels(costs, track);
        add_track(timeline, (struct timeline_track){narrowed ? narrowed : track,
                                                    alloc_string(profile_string(profile, track->name)),
                                                    .own = narrowed});
    }
    scope_free(scope);
    if (content == TIMELINE_WITH_CHARTS)
        add_charts(timeline, costs);
    sort_tracks(timeline);
    return timeline;
}

void timeline_put_runners_first(struct timeline *timeline) {
    const struct profile *profile = timeline->profile;
    int64_t *by_part = NEW_ARRAY(int64_t, profile->parts.count);
    VEC_EACH (struct timeline_track, entry, &timeline->tracks) {
        if (entry->track->kind != TRACK_STATE)
            continue;
        VEC_EACH (const struct slice, slice, &entry->track->lanes.items[0])
            if (profile->runs.items[slice->detail].state == STATE_RUNNING)
                entry->running += slice->end - slice->start;
        if (entry->track->part != NO_ID)
            by_part[entry->track->part] = entry->running;
    }
    VEC_EACH (struct timeline_track, entry, &timeline->tracks)
        if (entry->track->part != NO_ID && entry->track->kind != TRACK_STATE)
            entry->running = by_part[entry->track->part];
    free(by_part);
    sort_tracks(timeline);
}

bool timeline_is_current(const struct timeline *timeline, const struct costs *costs) {
    bool same = timeline->terms.count == costs->event->terms.count &&
                timeline->parts.count == costs->parts.count &&
                timeline->labels_hash == (costs->labels ? costs->labels->hash : 0);
    VEC_EACH (const struct event_term, term, &timeline->terms)
        same &= event_factor(costs->event, term->event) == term->factor;
    for (size_t i = 0; same && i < costs->parts.count; i++)
        same = timeline->parts.items[i] == costs->parts.items[i];
    return same;
}

void timeline_free(struct timeline *timeline) {
    if (!timeline)
        return;
    VEC_EACH (struct timeline_track, entry, &timeline->tracks)
        free_track(entry);
    VEC_FREE(&timeline->tracks);
    VEC_FREE(&timeline->terms);
    VEC_FREE(&timeline->parts);
    free(timeline);
}

id_vec selected_scheduled_threads(const struct costs *costs) {
    const struct profile *profile = costs->profile;
    struct scope scope = scope_of(costs);
    id_vec selected = {0};
    for (uint32_t i = 0; i < profile->scheduled_threads.count; i++) {
        const struct scheduled_thread *thread = &profile->scheduled_threads.items[i];
        if (thread->state_track == NO_ID ? scope.recordings[thread->recording]
                                         : scope_has(scope, &profile->tracks.items[thread->state_track]))
            VEC_PUSH(&selected, i);
    }
    scope_free(scope);
    return selected;
}

const char *thread_name(const struct profile *profile, struct thread_id thread) {
    return thread.tid == 0 ? "interrupt" : profile_string(profile, thread.name);
}

uint32_t slice_function(const struct costs *costs, const struct track *track, const struct slice *slice) {
    if (track->kind != TRACK_THREAD) {
        uint32_t longest = track->kind == TRACK_FRAMES ? track->frames.items[slice->detail].function : NO_ID;
        return longest == NO_ID ? NO_ID : costs_shown_as(costs, longest);
    }
    const struct stacks *stacks = &costs->profile->stacks;
    uint32_t function = stacks_function(stacks, slice->label);
    if (costs_shown_as(costs, function) == NO_ID &&
        costs->profile->functions.items[function].kind == FUNCTION_EXPRESSION)
        function = stacks_function(stacks, stacks->nodes.items[slice->label].parent);
    return costs_shown_as(costs, function);
}

string_id slice_name_id(const struct profile *profile, const struct track *track, const struct slice *slice) {
    if (track->kind != TRACK_THREAD)
        return slice->label;
    return profile->functions.items[stacks_function(&profile->stacks, slice->label)].name;
}

const char *slice_name(const struct profile *profile, const struct track *track, const struct slice *slice) {
    return profile_string(profile, slice_name_id(profile, track, slice));
}

const struct run *slice_run(const struct profile *profile, const struct track *track,
                            const struct slice *slice) {
    return track->kind == TRACK_CPU || track->kind == TRACK_STATE ? &profile->runs.items[slice->detail]
                                                                  : NULL;
}

void slice_add_detail(struct text *out, const struct profile *profile, const struct track *track,
                      const struct slice *slice) {
    if (track->labelled)
        label_set_describe(out, &profile->labels, &profile->strings, slice->detail);
    else if (track->kind == TRACK_IMAGES)
        text_add(out, profile_string(profile, track->loads.items[slice->detail].url));
    else if (track->kind != TRACK_FRAMES && !slice_run(profile, track, slice))
        text_add(out, profile_string(profile, slice->detail));
}
