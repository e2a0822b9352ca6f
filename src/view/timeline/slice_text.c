#include "prowl/view/timeline/slice_text.h"

#include "prowl/model/time/durations.h"
#include "prowl/view/details.h"

#include <inttypes.h>

void format_counter(struct text *out, const struct track *track, int64_t time) {
    size_t known = counter_range(track, (struct window){INT64_MIN, time + 1}).end;
    if (known)
        format_real(out, track->points.items[known - 1].value, 6);
    else
        text_add(out, "-");
}

static void add_thread(struct text *out, const struct slice_info *info, int64_t tid) {
    const struct track *track = timeline_track(info->timeline, info->ref.track);
    const char *name = scheduled_thread_name(info->timeline->profile, track->recording, tid);
    text_addf(out, "%s (%" PRId64 ")", name ? name : "thread", tid);
}

static bool is_state(const struct slice_info *info, size_t index, const char *state) {
    const struct track *track = timeline_track(info->timeline, info->ref.track);
    const slice_vec *lane = &track->lanes.items[info->ref.lane];
    return track->kind == TRACK_STATE && index < lane->count &&
           strcmp(slice_name(info->timeline->profile, track, &lane->items[index]), state) == 0;
}

// A thread that leaves the CPU and is still runnable did not choose to.
static bool was_preempted(const struct slice_info *info) {
    size_t run = info->ref.index - !is_state(info, info->ref.index, "running");
    return is_state(info, run, "running") && is_state(info, run + 1, "runnable");
}

static void add_run(struct text *out, const struct slice_info *info, const struct run *run,
                    const char *separator) {
    if (timeline_track(info->timeline, info->ref.track)->kind == TRACK_CPU)
        text_addf(out, "%stid %" PRId64, separator, run->tid);
    else if (run->cpu >= 0)
        text_addf(out, "%son CPU %" PRId64, separator, run->cpu);
    if (run->taken_by >= 0) {
        const char *otherwise = run->cpu >= 0 ? "followed by" : "CPU taken by";
        text_addf(out, "%s%s ", separator, was_preempted(info) ? "pre-empted by" : otherwise);
        add_thread(out, info, run->taken_by);
    }
}

static int64_t self_time(const struct slice_info *info) {
    const struct slice *slice = timeline_slice(info->timeline, info->ref);
    return slice->end - slice->start - (int64_t)MIN(info->children.amount, 0x1p62);
}

void describe_slice_briefly(struct text *out, const struct slice_info *info) {
    const struct track *track = timeline_track(info->timeline, info->ref.track);
    const struct slice *slice = timeline_slice(info->timeline, info->ref);
    if (track->kind != TRACK_MARKS) {
        text_add(out, info->timeline->tracks.items[info->ref.track].chart ? "about " : "");
        format_time(out, slice->end - slice->start, info->charset);
        text_add(out, "  ");
    }
    if (info->children.count) {
        text_add(out, "self ");
        format_time(out, self_time(info), info->charset);
        text_add(out, "  ");
    }
    text_add(out, "at ");
    format_instant(out, slice->start);
    const struct run *run = slice_run(info->timeline->profile, track, slice);
    if (run)
        add_run(out, info, run, "  ");
}

// Adds a line to the details page, and empties `value`.
static void add_field(struct text *page, const char *label, struct text *value) {
    page_add_field(page, label, text_string(value));
    text_free(value);
}

static void add_time(struct text *page, const char *label, int64_t time, enum charset charset) {
    struct text value = {0};
    format_time(&value, time, charset);
    if (time >= 1000) {
        text_add(&value, " (");
        format_count(&value, time);
        text_add(&value, " ns)");
    }
    add_field(page, label, &value);
}

static void add_instant(struct text *page, const char *label, int64_t time) {
    struct text value = {0};
    format_instant(&value, time);
    add_field(page, label, &value);
}

void describe_slice(struct text *page, const struct slice_info *info) {
    const struct profile *profile = info->timeline->profile;
    const struct timeline_track *entry = &info->timeline->tracks.items[info->ref.track];
    const struct slice *slice = timeline_slice(info->timeline, info->ref);
    const struct run *run = slice_run(profile, entry->track, slice);
    bool is_mark = entry->track->kind == TRACK_MARKS;
    page_add_field(page, is_mark ? "Mark" : "Slice", slice_name(profile, entry->track, slice));
    page_add_field(page, "Detail", slice_detail(profile, entry->track, slice));
    struct text value = {0};
    text_add(&value, entry->name);
    if (run)
        add_run(&value, info, run, ", ");
    else if (entry->track->kind == TRACK_THREAD)
        text_addf(&value, ", depth %" PRIu32 "%s", info->ref.lane,
                  entry->chart ? ", estimated from samples" : "");
    add_field(page, "Track", &value);
    add_instant(page, is_mark ? "Time" : "Start", slice->start);
    if (is_mark)
        return;
    add_instant(page, "End", slice->end);
    add_time(page, "Duration", slice->end - slice->start, info->charset);
    if (info->children.count) {
        add_time(page, "Self", self_time(info), info->charset);
        format_count(&value, (int64_t)info->children.count);
        add_field(page, "Children", &value);
    }
}

void describe_durations(struct text *page, const struct costs *costs, uint32_t function,
                        enum charset charset) {
    if (!costs_have_ranges(costs))
        return;
    struct durations durations = durations_of(costs, function);
    if (!durations.count)
        return;
    add_time(page, "Minimum", durations.minimum, charset);
    add_time(page, "Median", durations.median, charset);
    add_time(page, "Mean", durations.mean, charset);
    add_time(page, "Maximum", durations.maximum, charset);
}
