#include "prowl/model/time/columns.h"

#include "prowl/base/checked.h"
#include "prowl/model/time/timeline.h"

int64_t scale_time(struct time_scale scale, int64_t column) {
    bool overflow = false;
    checked_add(&scale.from, checked_multiply(scale.step, column, &overflow), &overflow);
    return scale.from;
}

int scale_column(struct time_scale scale, int64_t time) {
    if (time < scale.from)
        return -1;
    uint64_t column = ((uint64_t)time - (uint64_t)scale.from) / (uint64_t)scale.step;
    return (int)MIN(column, (uint64_t)scale.columns);
}

struct lane_context {
    const struct profile *profile;
    const struct track *track;
    const struct slice *slices;
};

bool slice_is_idle(const struct profile *profile, const struct track *track, const struct slice *slice) {
    if (track->kind == TRACK_THREAD)
        return profile->functions.items[stacks_function(&profile->stacks, slice->label)].kind ==
               FUNCTION_IDLE;
    return track->kind == TRACK_STATE && profile->runs.items[slice->detail].state == STATE_SLEEPING;
}

static double busy_time(const struct lane_context *lane, size_t index, struct window span) {
    struct window time = slice_clip(&lane->slices[index], span);
    return slice_is_idle(lane->profile, lane->track, &lane->slices[index]) ? 0
                                                                           : (double)(time.to - time.from);
}

static double whole_busy_time(const void *lane, size_t index) {
    return busy_time(lane, index, WINDOW_ALL);
}

// Of a mark, its level; of a frame, its length.
static double gravity(const void *context, size_t index) {
    const struct lane_context *lane = context;
    return lane->track->kind == TRACK_MARKS ? (double)track_message(lane->track, index).level
                                            : whole_busy_time(lane, index);
}

// Only a column's first and last slice can reach outside it.
static struct range_summary summarise_slices(struct range_index *index, const struct sequence *lane,
                                             struct index_range range, struct window span) {
    struct range_summary summary = RANGE_SUMMARY_EMPTY;
    if (range.end - range.first > 1) {
        summary = range_summary_of(index, lane, (struct index_range){range.first + 1, range.end - 1});
        range_summary_add(&summary, range.end - 1, busy_time(lane->context, range.end - 1, span));
    }
    if (range.end > range.first)
        range_summary_add(&summary, range.first, busy_time(lane->context, range.first, span));
    return summary;
}

void lane_columns(const struct profile *profile, const struct track *track, size_t lane,
                  struct range_index *index, struct time_scale scale, struct column_content *columns) {
    const slice_vec *slices = &track->lanes.items[lane];
    const struct lane_context context = {profile, track, slices->items};
    const bool marks = track->kind == TRACK_MARKS || track->kind == TRACK_FRAMES;
    const struct sequence sequence = {marks ? gravity : whole_busy_time, &context, slices->count};
    for (int column = 0; column < scale.columns; column++) {
        struct window span = scale_span(scale, column);
        struct index_range range = lane_range(slices, span);
        struct range_summary summary = marks ? range_summary_of(index, &sequence, range)
                                             : summarise_slices(index, &sequence, range, span);
        columns[column] =
            (struct column_content){range.end - range.first, summary.peak_at, marks ? 0 : summary.sum};
    }
}

// The scrambled picks can't fall in step with a loop of the program.
struct dominant lane_dominant(const struct profile *profile, const struct track *track, size_t lane,
                              struct window span) {
    enum { MOST_PICKS = 64 };
    const struct lane_context context = {profile, track, track->lanes.items[lane].items};
    struct index_range range = lane_range(&track->lanes.items[lane], span);
    size_t stride = (range.end - range.first + MOST_PICKS - 1) / MOST_PICKS;
    string_id names[MOST_PICKS];
    double times[MOST_PICKS] = {0}, all = 0;
    struct dominant best = {&context.slices[range.first], 0};
    for (size_t picks = 0, at = range.first; at < range.end; picks++, at += stride) {
        size_t pick = at + hash_mix(0, at) % MIN(stride, range.end - at), first = 0;
        names[picks] = slice_name_id(profile, track, &context.slices[pick]);
        while (names[first] != names[picks])
            first++;
        double time = busy_time(&context, pick, span);
        all += time;
        times[first] += time;
        if (times[first] > best.share)
            best = (struct dominant){&context.slices[pick], times[first]};
    }
    best.share /= MAX(all, 1);
    return best;
}

static double point_value(const void *points, size_t index) {
    return ((const struct counter_point *)points)[index].value;
}

void counter_columns(const struct track *track, struct range_index *index, struct time_scale scale,
                     struct column_content *columns) {
    const struct sequence values = {point_value, track->points.items, track->points.count};
    for (int column = 0; column < scale.columns; column++) {
        struct window span = scale_span(scale, column);
        struct index_range range = counter_range(track, span);
        size_t count = range.end - range.first, held = count ? SIZE_MAX : counter_sample_at(track, span.from);
        if (held != SIZE_MAX)
            range = (struct index_range){held, held + 1};
        struct range_summary summary = range_summary_of(index, &values, range);
        columns[column] = (struct column_content){count, summary.peak_at, summary.peak};
    }
}
