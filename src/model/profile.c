#include "prowl/model/profile.h"

#include "prowl/base/limits.h"
#include "prowl/model/graph.h"
#include "prowl/model/heap_log.h"

struct profile *profile_new(void) {
    struct profile *profile = NEW(struct profile);
    profile->default_event = NO_ID;
    stacks_init(&profile->stacks);
    // Not in the index, so a recorded function of this name stays apart.
    VEC_PUSH(&profile->functions,
             (struct function){.name = strings_intern(&profile->strings, SPAN("[hidden]"))});
    return profile;
}

static void part_free(struct part *part) {
    if (part->graph)
        graph_free(part->graph);
    heap_log_release(part->heap_log);
    VEC_EACH (struct series, series, &part->series)
        VEC_FREE(&series->samples);
    VEC_FREE(&part->series);
    VEC_FREE(&part->thread_tracks);
}

void profile_free(struct profile *profile) {
    if (!profile)
        return;
    VEC_EACH (struct part, part, &profile->parts)
        part_free(part);
    VEC_EACH (struct track, track, &profile->tracks)
        track_free(track);
    VEC_EACH (struct scheduled_thread, thread, &profile->scheduled_threads)
        VEC_FREE(&thread->switches);
    strings_free(&profile->strings);
    VEC_FREE(&profile->functions);
    VEC_FREE(&profile->first_of_name);
    hash_index_free(&profile->function_index);
    arena_free(&profile->graph_bytes);
    events_free(&profile->events);
    VEC_FREE(&profile->recordings);
    VEC_FREE(&profile->builds);
    VEC_FREE(&profile->parts);
    stacks_free(&profile->stacks);
    strings_free(&profile->labels.packed);
    VEC_FREE(&profile->tracks);
    VEC_FREE(&profile->runs);
    VEC_FREE(&profile->scheduled_threads);
    VEC_FREE(&profile->in_baseline);
    free(profile->counterpart);
    free(profile);
}

void profile_begin_recording(struct profile *profile, struct recording recording) {
    if (recording.baseline && !profile->in_baseline.count)
        VEC_RESIZE(&profile->in_baseline, profile->functions.count);
    VEC_PUSH(&profile->recordings, recording);
    profile->first.part = profile->parts.count;
    profile->first.track = profile->tracks.count;
    profile->first.scheduled_thread = profile->scheduled_threads.count;
}

static uint32_t current_recording(const struct profile *profile) {
    return (uint32_t)profile->recordings.count - 1;
}

void profile_add_build(struct profile *profile, string_id object, struct span id) {
    struct build build = {object, profile_intern(profile, id), current_recording(profile)};
    VEC_PUSH(&profile->builds, build);
}

static uint64_t hash_identity(struct function function) {
    uint64_t symbol = hash_mix(0, id_pair(function.name, function.file));
    return hash_mix(symbol + function.column, id_pair(function.object, function.line));
}

// `b` has its name as recorded.
static bool is_same_function(const struct function *a, const struct function *b) {
    return function_recorded_name(a) == b->name && a->inlined == b->inlined && a->file == b->file &&
           a->object == b->object && a->line == b->line && a->column == b->column;
}

uint32_t profile_find_function(const struct profile *profile, struct function function) {
    if (function.name >= profile->first_of_name.count || !profile->first_of_name.items[function.name])
        return NO_ID;
    uint32_t id = profile->first_of_name.items[function.name];
    struct hash_probe probe = hash_index_probe(&profile->function_index, hash_identity(function));
    while (id != NO_ID && !is_same_function(&profile->functions.items[id], &function))
        id = hash_probe_next(&probe);
    return id;
}

static uint32_t add_function(struct profile *profile, struct function function) {
    uint32_t id = (uint32_t)profile->functions.count;
    while (profile->first_of_name.count <= function.name)
        VEC_PUSH(&profile->first_of_name, 0);
    if (profile->first_of_name.items[function.name])
        hash_index_add(&profile->function_index, hash_identity(function), id);
    else
        profile->first_of_name.items[function.name] = id;
    struct text demangled = {0};
    if (profile->demangle && profile->demangle(&demangled, strings_span(&profile->strings, function.name))) {
        function.mangled = function.name;
        function.name = profile_intern(profile, text_span(&demangled));
    }
    text_free(&demangled);
    VEC_PUSH(&profile->functions, function);
    return id;
}

uint32_t profile_function(struct profile *profile, struct function function) {
    uint32_t id = profile_find_function(profile, function);
    if (id == NO_ID)
        id = add_function(profile, function);
    if (id < profile->in_baseline.count)
        profile->in_baseline.items[id] = true;
    return id;
}

uint32_t profile_function_frame(struct profile *profile, uint32_t function) {
    const struct function *declared = &profile->functions.items[function];
    return stacks_frame(&profile->stacks,
                        (struct frame){.function = function, .file = declared->file, .line = declared->line});
}

uint32_t profile_add_part(struct profile *profile) {
    if (profile->parts.count >= LIMIT_PARTS)
        return NO_ID;
    VEC_PUSH(
        &profile->parts,
        (struct part){.pid = -1, .tid = -1, .recording = current_recording(profile), .range_event = NO_ID});
    return (uint32_t)profile->parts.count - 1;
}

uint32_t profile_add_track(struct profile *profile, enum track_kind kind, struct span name, uint32_t part) {
    struct track track = {.name = profile_intern(profile, name),
                          .kind = kind,
                          .part = part,
                          .recording = current_recording(profile)};
    VEC_PUSH(&profile->tracks, track);
    return (uint32_t)profile->tracks.count - 1;
}

static struct series *series_for(struct part *part, uint32_t event) {
    VEC_EACH (struct series, series, &part->series)
        if (series->event == event)
            return series;
    VEC_PUSH(&part->series, (struct series){.event = event});
    return VEC_LAST(&part->series);
}

void profile_add_sample(struct profile *profile, uint32_t part, uint32_t event, struct sample sample) {
    struct series *series = series_for(&profile->parts.items[part], event);
    VEC_PUSH(&series->samples, sample);
}

void profile_suggest_event(struct profile *profile, uint32_t event) {
    if (profile->default_event == NO_ID && !profile_recording(profile)->baseline)
        profile->default_event = event;
}

static void start_part_clock(struct part *part, int64_t origin) {
    part->timed = true;
    VEC_EACH (struct series, series, &part->series)
        VEC_EACH (struct sample, sample, &series->samples)
            sample->time -= origin;
}

void profile_set_clock(struct profile *profile, int64_t origin, int64_t end) {
    for (size_t id = profile->first.part; id < profile->parts.count; id++)
        start_part_clock(&profile->parts.items[id], origin);
    for (size_t id = profile->first.track; id < profile->tracks.count; id++)
        track_shift(&profile->tracks.items[id], -origin);
    for (size_t id = profile->first.scheduled_thread; id < profile->scheduled_threads.count; id++)
        VEC_EACH (int64_t, time, &profile->scheduled_threads.items[id].switches)
            *time -= origin;
    profile_recording(profile)->origin = origin;
    profile_recording(profile)->duration = MAX(end - origin, 0);
}

bool profile_is_timed(const struct profile *profile) {
    for (size_t part = 0; part < profile->own_part_count; part++)
        if (profile->parts.items[part].timed)
            return true;
    VEC_EACH (const struct track, track, &profile->tracks)
        if (!profile->recordings.items[track->recording].baseline)
            return true;
    return false;
}
