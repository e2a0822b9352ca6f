#include "prowl/model/time/activity.h"

#include "prowl/base/sort.h"

#include <math.h>

// The outermost lane of a track, or a series of samples.
struct source {
    const struct track *track;
    const struct series *series;
    uint32_t part, event; // NO_ID for a CPU
    struct range_index index;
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
    bool cpu_time;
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
        if (kind == TRACK_THREAD) {
            source.part = track->part;
            source.event = profile->parts.items[track->part].range_event;
        }
        VEC_PUSH(&activity->sources, source);
    }
}

struct activity *activity_new(const struct profile *profile) {
    struct activity *activity = NEW(struct activity);
    activity->profile = profile;
    add_tracks(activity, TRACK_THREAD);
    for (uint32_t id = 0; id < profile->own_part_count; id++) {
        const struct part *part = &profile->parts.items[id];
        for (size_t i = 0; part->timed && i < part->series.count; i++)
            VEC_PUSH(&activity->sources,
                     (struct source){.series = &part->series.items[i], id, part->series.items[i].event});
    }
    activity->cpu_time = !activity->sources.count;
    if (activity->cpu_time)
        add_tracks(activity, TRACK_CPU);
    return activity;
}

void activity_free(struct activity *activity) {
    if (!activity)
        return;
    VEC_EACH (struct source, source, &activity->sources)
        range_index_free(&source->index);
    VEC_FREE(&activity->sources);
    VEC_FREE(&activity->contributions);
    VEC_FREE(&activity->threads);
    free(activity);
}

static void source_columns(const struct profile *profile, struct source *source, struct time_scale scale,
                           struct column_content *columns) {
    if (source->track)
        lane_columns(profile, source->track, 0, &source->index, scale, columns);
    else
        series_columns(source->series, &source->index, scale, columns);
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
    source_columns(profile, source, (struct time_scale){0, INT64_MAX, 1}, &whole);
    VEC_PUSH(&activity->contributions, (struct contribution){source, factor});
    VEC_LAST(&activity->threads)->contributions.end = activity->contributions.count;
    VEC_LAST(&activity->threads)->total += factor * whole.amount;
}

static int compare_busiest(const void *a, const void *b, void *context) {
    (void)context;
    return COMPARE(((const struct thread *)b)->total, ((const struct thread *)a)->total);
}

void activity_select(struct activity *activity, const struct costs *costs, size_t most_rows) {
    const struct event *event = costs->event;
    bool *active = NEW_ARRAY(bool, activity->profile->parts.count);
    VEC_EACH (const uint32_t, part, &costs->parts)
        active[*part] = true;
    activity->contributions.count = activity->threads.count = 0;
    VEC_EACH (struct source, source, &activity->sources) {
        int64_t factor = activity->cpu_time ? 1 : active[source->part] * event_factor(event, source->event);
        if (factor)
            add_contribution(activity, source, (double)factor);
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
        text_add(out, "load");
}

static enum function_kind kind_of(const struct profile *profile, const struct source *source, size_t item) {
    if (source->part == NO_ID)
        return FUNCTION_PLAIN;
    uint32_t node = source->track ? source->track->lanes.items[0].items[item].label
                                  : source->series->samples.items[item].node;
    return node == STACK_ROOT ? FUNCTION_PLAIN
                              : profile->functions.items[stacks_function(&profile->stacks, node)].kind;
}

static void add_load(const struct profile *profile, const struct contribution *contribution,
                     struct time_scale scale, struct column_content *columns, struct column_load *loads) {
    source_columns(profile, contribution->source, scale, columns);
    for (int i = 0; i < scale.columns; i++) {
        double amount = contribution->factor * columns[i].amount;
        loads[i].amount += amount;
        if (fabs(amount) > loads[i].largest) {
            loads[i].largest = fabs(amount);
            loads[i].kind = kind_of(profile, contribution->source, columns[i].main);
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
            add_load(activity->profile, &activity->contributions.items[i], scale, columns, loads);
    }
    free(columns);
}
