// V8's .cpuprofile: the samples of one thread.
#include "prowl/read/extent.h"
#include "prowl/read/json/formats.h"
#include "prowl/read/json/v8_profile.h"

#include <inttypes.h>

// No profiler waits longer for its first sample.
#define LONGEST_START INT64_C(60000000000)

// Node calls its files CPU.DATE.TIME.PID.THREAD.NUMBER.cpuprofile, where the main thread is 0.
static bool take_node_ids(struct span name, int64_t *pid, int64_t *thread) {
    int64_t numbers[5];
    if (!span_skip(&name, "CPU."))
        return false;
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        if (!span_take_integer(&name, &numbers[i]) || numbers[i] < 0 || !span_skip(&name, "."))
            return false;
    *pid = numbers[2];
    *thread = numbers[3];
    return true;
}

static void name_part(struct reader *reader, struct part *part) {
    struct span file = span_basename(span_of(reader->name));
    struct text name = {0};
    if (!take_node_ids(file, &part->pid, &part->tid))
        text_add_span(&name, span_drop_suffix(&file, ".cpuprofile") ? file : SPAN(""));
    else if (part->tid)
        text_addf(&name, "worker %" PRId64, part->tid);
    else
        text_add(&name, "main");
    part->name = profile_intern(reader->profile, text_span(&name));
    text_free(&name);
}

// Whether an earlier part is a profile of the same run: of that process, or taken at the same time.
static bool shares_clock(const struct profile *profile, const struct part *earlier, int64_t start,
                         int64_t end) {
    const struct recording *recording = &profile->recordings.items[earlier->recording];
    if (recording->format != cpuprofile_format.name || !earlier->timed ||
        recording->baseline != VEC_LAST(&profile->recordings)->baseline)
        return false;
    return (earlier->pid >= 0 && earlier->pid == VEC_LAST(&profile->parts)->pid) ||
           (start < recording->origin + recording->duration && recording->origin < end);
}

static void move_origin(struct profile *profile, struct part *part, int64_t origin) {
    struct recording *recording = &profile->recordings.items[part->recording];
    int64_t shift = recording->origin - origin;
    recording->origin = origin;
    recording->duration += shift;
    VEC_EACH (struct series, series, &part->series)
        for (size_t i = 0; shift && i < series->samples.count; i++)
            series->samples.items[i].time += shift;
}

// Node writes a file for each worker, on one clock. Their time 0 is the earliest start.
static void set_shared_clock(struct profile *profile, int64_t start, int64_t end) {
    int64_t origin = start;
    for (size_t i = 0; i < profile->first.part; i++)
        if (shares_clock(profile, &profile->parts.items[i], start, end))
            origin = MIN(origin, profile->recordings.items[profile->parts.items[i].recording].origin);
    for (size_t i = 0; i < profile->first.part; i++)
        if (shares_clock(profile, &profile->parts.items[i], origin, end))
            move_origin(profile, &profile->parts.items[i], origin);
    profile_set_clock(profile, origin, end);
}

static int64_t start_of(const struct v8_profile *file) {
    if (!file->timestamps.count)
        return time_is_within_limit(file->start) ? file->start : 0;
    int64_t first = file->timestamps.items[0], start = file->start_if_seconds;
    return time_is_within_limit(start) && start <= first && first <= start + LONGEST_START ? start : first;
}

static void list_hit_counts(const struct frame_tree *tree, struct reader *reader, tree_samples *samples) {
    for (uint32_t node = 0; node < tree->nodes.count; node++)
        if (tree->nodes.items[node].hits > 0)
            VEC_PUSH(samples, (struct tree_sample){.count = tree->nodes.items[node].hits, .node = node});
    if (samples->count)
        reader_note(reader, "has hit counts but no samples, so there are no times");
}

void cpuprofile_read(struct json *json) {
    struct reader *reader = json->reader;
    struct v8_profile file = {.names_by_place = true};
    if (json_enter(json, JSON_OBJECT))
        v8_profile_read_members(&file, json);
    tree_samples samples = {0};
    int64_t start = start_of(&file), clock = start;
    bool timed = file.samples.count && (file.deltas.count || file.timestamps.count);
    if (file.samples.count)
        v8_profile_list_samples(&file, reader, &clock, &samples);
    else
        list_hit_counts(&file.tree, reader, &samples);
    uint32_t part = samples.count ? reader_part(reader) : NO_ID;
    if (part != NO_ID) {
        name_part(reader, &reader->profile->parts.items[part]);
        frame_tree_add_samples(&file.tree, reader, part, samples.items, samples.count,
                               timed ? reader_event(reader, SPAN("time"), "ns") : NO_ID);
        if (timed)
            set_shared_clock(reader->profile, start, VEC_LAST(&samples)->time);
    }
    VEC_FREE(&samples);
    v8_profile_free(&file);
}

static bool recognise(struct span head) {
    return json_dialect_of(head) == DIALECT_CPUPROFILE;
}

const struct format cpuprofile_format = {"V8 cpuprofile", .recognise = recognise,
                                         .read = json_read_documents};
