#include "prowl/view/timeline/slice_text.h"

#include "prowl/model/time/durations.h"
#include "prowl/model/time/waits.h"
#include "prowl/view/timeline/time_text.h"

#include <inttypes.h>

void format_track_value(struct text *out, const struct track *track, int64_t time, enum charset charset) {
    struct index_range frame = {0, 0};
    if (track->kind == TRACK_FRAMES)
        frame = lane_range(track->lanes.items, (struct window){time, time + 1});
    size_t sample = counter_sample_at(track, time);
    if (frame.first < frame.end)
        format_time(out,
                    track->lanes.items[0].items[frame.first].end -
                        track->lanes.items[0].items[frame.first].start,
                    charset);
    else if (sample != SIZE_MAX)
        format_counter_value(out, track->points.items[sample].value, track->unit);
    else
        text_add(out, "-");
}

static void add_thread(struct text *out, const struct slice_info *info, struct thread_id thread) {
    const char *name = thread_name(info->timeline->profile, thread);
    text_add(out, name[0] ? name : "thread");
    if (thread.tid)
        text_addf(out, " (%" PRId32 ")", thread.tid);
}

// Where a thread ran, or who kept it from running.
static void add_cpu(struct text *out, const struct slice_info *info, const struct run *run) {
    if (run->state == STATE_RUNNABLE) {
        struct wait_cause cause = wait_cause_of(info->timeline, info->ref, WINDOW_ALL);
        if (cause.holder) {
            add_thread(out, info, cause.holder->thread);
            text_addf(out, " held CPU %" PRId32 " for ", cause.cpu);
            format_time(out, cause.held, info->charset);
        } else if (cause.cpu >= 0) {
            text_addf(out, "nothing seen on CPU %" PRId32, cause.cpu);
        }
    } else if (timeline_track(info->timeline, info->ref.track)->kind == TRACK_CPU) {
        text_addf(out, "tid %" PRId32, run->thread.tid);
    } else if (run->cpu >= 0) {
        text_addf(out, "on CPU %" PRId64, run->cpu);
    }
}

void describe_scheduling(struct text *out, const struct slice_info *info) {
    const struct run *run = timeline_run(info->timeline, info->ref);
    if (!run)
        return;
    size_t start = out->length;
    if (run->priority != NO_PRIORITY)
        text_addf(out, "prio %d", run->priority);
    if (run->left_in == STATE_RUNNABLE) {
        text_addf(out, "%spre-empted%s", out->length > start ? "  " : "",
                  run->successor.tid >= 0 ? " by " : "");
        if (run->successor.tid >= 0)
            add_thread(out, info, run->successor);
    } else if (run->left_in != STATE_NONE && run->left_in != run->state) {
        text_addf(out, "%s%s %s", out->length > start ? "  " : "",
                  run->state == STATE_RUNNING ? "then" : "was", thread_state_name(run->left_in));
    }
    if (run->waker.tid >= 0) {
        text_addf(out, "%swoken by ", out->length > start ? "  " : "");
        add_thread(out, info, run->waker);
    }
}

// What ran longest in a frame.
static void add_work(struct text *out, const struct slice_info *info) {
    const struct track *track = timeline_track(info->timeline, info->ref.track);
    const struct slice *frame = timeline_slice(info->timeline, info->ref);
    if (!frame->label)
        return;
    format_time(out, track->frames.items[frame->detail].self, info->charset);
    text_addf(out, " in %s", slice_name(info->timeline->profile, track, frame));
}

const char *slice_title(const struct slice_info *info) {
    const struct track *track = timeline_track(info->timeline, info->ref.track);
    const struct slice *slice = timeline_slice(info->timeline, info->ref);
    if (track->kind == TRACK_FRAMES)
        return frame_is_slow(slice) ? "slow frame" : "frame";
    return slice_name(info->timeline->profile, track, slice);
}

void describe_circumstances(struct text *out, const struct slice_info *info) {
    const struct track *track = timeline_track(info->timeline, info->ref.track);
    const struct run *run = timeline_run(info->timeline, info->ref);
    if (run)
        add_cpu(out, info, run);
    else if (track->kind == TRACK_FRAMES)
        add_work(out, info);
    else
        slice_add_detail(out, info->timeline->profile, track, timeline_slice(info->timeline, info->ref));
}

static int64_t self_time(const struct slice_info *info) {
    const struct slice *slice = timeline_slice(info->timeline, info->ref);
    return slice->end - slice->start - (int64_t)MIN(info->children.amount, 0x1p62);
}

void describe_slice_briefly(struct text *out, const struct slice_info *info) {
    const struct track *track = timeline_track(info->timeline, info->ref.track);
    const struct slice *slice = timeline_slice(info->timeline, info->ref);
    if (track->kind != TRACK_MARKS) {
        text_add(out, info->timeline->tracks.items[info->ref.track].is_chart ? "about " : "");
        format_time(out, slice->end - slice->start, info->charset);
        text_add(out, "  ");
    }
    if (info->children.count) {
        text_add(out, "self ");
        format_time(out, self_time(info), info->charset);
        text_add(out, "  ");
    }
    text_add(out, "at ");
    format_brief_moment(out, slice->start, info->in_view);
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
    const struct timeline_track *entry = &info->timeline->tracks.items[info->ref.track];
    const struct slice *slice = timeline_slice(info->timeline, info->ref);
    bool is_mark = entry->track->kind == TRACK_MARKS;
    page_add_field(page, is_mark ? "Mark" : "Slice", slice_title(info));
    struct text value = {0};
    describe_circumstances(&value, info);
    add_field(page, "Detail", &value);
    describe_scheduling(&value, info);
    add_field(page, "Scheduling", &value);
    text_add(&value, entry->name);
    if (entry->track->kind == TRACK_THREAD)
        text_addf(&value, ", depth %" PRIu32 "%s", info->ref.lane,
                  entry->is_chart ? ", estimated from samples" : "");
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
