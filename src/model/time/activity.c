#include "prowl/model/time/activity.h"

#include "prowl/base/sort.h"
#include "prowl/model/costs/walk.h"

#include <math.h>

// The outermost lane of a track, a series of samples, or the size of a heap.
struct source {
    const struct track *track;
    const struct series *series;
    uint32_t part, event; // NO_ID for a CPU
    struct range_index index;
    struct track *labelled; // stands in for `track` while labels are picked; else NULL
};

// A source that counts in the selection.
struct contribution {
    struct source *source;
    double factor;
};

// A track, or all the series of a part: contributions that lie side by side.
struct thread {
    string_id name;
    struct index_range contributions;
    double total;
};

struct activity {
    const struct profile *profile;
    VEC(struct source) sources;
    bool cpu_time, has_idle;
    bool heap_size; // is what the selection shows
    uint64_t labels_hash;
    bool *failed_sets; // NULL unless labels are picked
    VEC(struct contribution) contributions;
    VEC(struct thread) threads;
    size_t row_count;
};

static void add_tracks(struct activity *activity, enum track_kind kind) {
    const struct profile *profile = activity->profile;
    VEC_EACH (const struct track, track, &profile->tracks) {
        if (track->kind != kind || profile->recordings.items[track->recording].baseline)
            continue;
        struct source source = {track, .part = NO_ID, .event = NO_ID};
        if (kind == TRACK_COUNTER) {
            source.part = track->part;
            if (track->part == NO_ID || !profile->parts.items[track->part].heap_log ||
                (activity->sources.count && VEC_LAST(&activity->sources)->part == track->part))
                continue;
        } else if (kind == TRACK_THREAD) {
            source.part = track->part;
            source.event = profile->parts.items[track->part].range_event;
        }
        VEC_PUSH(&activity->sources, source);
    }
}

struct activity *activity_new(const struct profile *profile) {
    struct activity *activity = NEW(struct activity);
    activity->profile = profile;
    VEC_EACH (const struct function, function, &profile->functions)
        activity->has_idle |= function->kind == FUNCTION_IDLE;
    add_tracks(activity, TRACK_THREAD);
    add_tracks(activity, TRACK_COUNTER);
    for (uint32_t id = 0; id < profile->own_part_count; id++) {
        const struct part *part = &profile->parts.items[id];
        for (size_t i = 0; part->timed && !part->heap_log && i < part->series.count; i++)
            VEC_PUSH(&activity->sources,
                     (struct source){.series = &part->series.items[i], id, part->series.items[i].event});
    }
    activity->cpu_time = !activity->sources.count;
    if (activity->cpu_time)
        add_tracks(activity, TRACK_CPU);
    return activity;
}

static void forget_labels(struct activity *activity) {
    VEC_EACH (struct source, source, &activity->sources) {
        range_index_free(&source->index);
        if (source->labelled)
            track_free(source->labelled);
        free(source->labelled);
        source->labelled = NULL;
    }
    free(activity->failed_sets);
    activity->failed_sets = NULL;
}

void activity_free(struct activity *activity) {
    if (!activity)
        return;
    forget_labels(activity);
    VEC_FREE(&activity->sources);
    VEC_FREE(&activity->contributions);
    VEC_FREE(&activity->threads);
    free(activity);
}

// Leaves one lane, with the ranges that lie in no other.
static struct track *outermost_ranges(struct track *track) {
    slice_vec all = {0}, outermost = {0};
    VEC_EACH (const slice_vec, lane, &track->lanes)
        VEC_APPEND(&all, lane->items, lane->count);
    VEC_SORT_BY(&all, struct slice, start);
    VEC_EACH (const struct slice, range, &all)
        if (!outermost.count || range->start >= VEC_LAST(&outermost)->end)
            VEC_PUSH(&outermost, *range);
    VEC_FREE(&all);
    track_free(track);
    VEC_PUSH(&track->lanes, outermost);
    return track;
}

static void take_labels(struct activity *activity, const struct costs *costs) {
    const struct label_filter *labels = costs->labels;
    if (activity->labels_hash == (labels ? labels->hash : 0))
        return;
    forget_labels(activity);
    activity->labels_hash = labels ? labels->hash : 0;
    if (!labels)
        return;
    activity->failed_sets = NEW_ARRAY(bool, labels->verdicts.count);
    for (uint32_t set = 0; set < labels->verdicts.count; set++)
        activity->failed_sets[set] = label_filter_fails(labels, labels->required, set);
    VEC_EACH (struct source, source, &activity->sources)
        if (source->track && source->track->kind == TRACK_THREAD)
            source->labelled = outermost_ranges(track_with_labels(costs, source->track));
}

struct weighing {
    const struct activity *activity;
    const struct sample *samples;
};

// Time in which nothing ran is no load.
static double sample_load(const void *context, size_t index) {
    const struct weighing *weighing = context;
    const struct profile *profile = weighing->activity->profile;
    const struct sample *sample = &weighing->samples[index];
    const bool *failed = weighing->activity->failed_sets;
    bool counts =
        sample->node != STACK_ROOT && !(failed && failed[sample->labels]) &&
        !(weighing->activity->has_idle &&
          profile->functions.items[stacks_function(&profile->stacks, sample->node)].kind == FUNCTION_IDLE);
    return counts ? (double)sample->weight : 0;
}

static bool is_heap_size(const struct source *source) {
    return source->track && source->track->kind == TRACK_COUNTER;
}

static const struct track *track_of(const struct source *source) {
    return source->labelled ? source->labelled : source->track;
}

static void source_columns(const struct activity *activity, struct source *source, struct time_scale scale,
                           struct column_content *columns) {
    if (is_heap_size(source)) {
        counter_columns(source->track, &source->index, scale, columns);
        return;
    }
    if (source->track) {
        lane_columns(activity->profile, track_of(source), 0, &source->index, scale, columns);
        return;
    }
    const struct series *series = source->series;
    const struct sequence loads = {sample_load, &(struct weighing){activity, series->samples.items},
                                   series->samples.count};
    struct index_range range = {.end = series_first_from(series, scale.from)};
    for (int column = 0; column < scale.columns; column++) {
        range = (struct index_range){range.end, series_first_from(series, scale_time(scale, column + 1))};
        struct range_summary summary = range_summary_of(&source->index, &loads, range);
        columns[column] = (struct column_content){range.end - range.first, summary.peak_at, summary.sum};
    }
}

static void add_contribution(struct activity *activity, struct source *source, double factor) {
    const struct profile *profile = activity->profile;
    const struct source *previous =
        activity->contributions.count ? VEC_LAST(&activity->contributions)->source : NULL;
    if (source->track || !previous || previous->track || previous->part != source->part) {
        string_id name = source->track ? source->track->name : profile->parts.items[source->part].name;
        VEC_PUSH(&activity->threads,
                 (struct thread){name, .contributions.first = activity->contributions.count});
    }
    struct column_content whole;
    source_columns(activity, source, (struct time_scale){0, INT64_MAX, 1}, &whole);
    VEC_PUSH(&activity->contributions, (struct contribution){source, factor});
    VEC_LAST(&activity->threads)->contributions.end = activity->contributions.count;
    VEC_LAST(&activity->threads)->total += fabs(factor * whole.amount);
}

static int compare_busiest(const void *a, const void *b, void *context) {
    (void)context;
    return COMPARE(((const struct thread *)b)->total, ((const struct thread *)a)->total);
}

static int64_t factor_of(const struct profile *profile, const struct source *source,
                         const struct event *event) {
    if (!is_heap_size(source))
        return event_factor(event, source->event);
    VEC_EACH (const struct series, series, &profile->parts.items[source->part].series)
        if (event_factor(event, series->event))
            return 1;
    return 0;
}

void activity_select(struct activity *activity, const struct costs *costs, size_t most_rows) {
    const struct event *event = costs->event;
    bool *active = NEW_ARRAY(bool, activity->profile->parts.count);
    VEC_EACH (const uint32_t, part, &costs->parts)
        active[*part] = true;
    take_labels(activity, costs);
    activity->contributions.count = activity->threads.count = 0;
    activity->heap_size = false;
    VEC_EACH (struct source, source, &activity->sources) {
        int64_t factor =
            activity->cpu_time ? 1 : active[source->part] * factor_of(activity->profile, source, event);
        if (factor)
            add_contribution(activity, source, (double)factor);
        activity->heap_size |= factor && is_heap_size(source);
    }
    free(active);
    if (activity->threads.count > most_rows)
        VEC_SORT(&activity->threads, compare_busiest, NULL);
    activity->row_count = MIN(activity->threads.count, most_rows);
}

size_t activity_row_count(const struct activity *activity) {
    return activity->row_count;
}

bool activity_is_cpu_time(const struct activity *activity) {
    return activity->cpu_time;
}

bool activity_is_heap_size(const struct activity *activity) {
    return activity->heap_size;
}

static struct index_range threads_of_row(const struct activity *activity, size_t row) {
    return (struct index_range){row, row + 1 == activity->row_count ? activity->threads.count : row + 1};
}

void activity_row_name(const struct activity *activity, size_t row, struct text *out) {
    struct index_range threads = threads_of_row(activity, row);
    size_t count = threads.end - threads.first;
    string_id name = activity->threads.items[row].name;
    if (count == 1)
        text_add(out, name ? profile_string(activity->profile, name) : "thread");
    else if (row || activity->cpu_time)
        text_addf(out, "%zu %s", count, row ? "others" : "CPUs");
    else
        text_add(out, activity->heap_size ? "heaps" : "load");
}

static enum function_kind kind_of(const struct profile *profile, const struct source *source, size_t item) {
    if (source->part == NO_ID || is_heap_size(source))
        return FUNCTION_PLAIN;
    uint32_t node = source->track ? track_of(source)->lanes.items[0].items[item].label
                                  : source->series->samples.items[item].node;
    return node == STACK_ROOT ? FUNCTION_PLAIN
                              : profile->functions.items[stacks_function(&profile->stacks, node)].kind;
}

static void add_load(const struct activity *activity, const struct contribution *contribution,
                     struct time_scale scale, struct column_content *columns, struct column_load *loads) {
    source_columns(activity, contribution->source, scale, columns);
    for (int i = 0; i < scale.columns; i++) {
        double amount = contribution->factor * columns[i].amount;
        loads[i].amount += amount;
        if (fabs(amount) > loads[i].largest) {
            loads[i].largest = fabs(amount);
            loads[i].kind = kind_of(activity->profile, contribution->source, columns[i].main);
        }
    }
}

void activity_load(struct activity *activity, size_t row, struct time_scale scale,
                   struct column_load *loads) {
    struct column_content *columns = NEW_ARRAY(struct column_content, (size_t)scale.columns);
    for (int i = 0; i < scale.columns; i++)
        loads[i] = (struct column_load){0};
    struct index_range threads = threads_of_row(activity, row);
    for (size_t thread = threads.first; thread < threads.end; thread++) {
        struct index_range range = activity->threads.items[thread].contributions;
        for (size_t i = range.first; i < range.end; i++)
            add_load(activity, &activity->contributions.items[i], scale, columns, loads);
    }
    free(columns);
}
