// The tracks of the active parts, and what lies on them. The baseline has none. A timeline spans the whole
// trace and shows it as recorded: labels narrow it, callers clip to the window, and stack filters
// don't apply.
#ifndef PROWL_MODEL_TIME_TIMELINE_H
#define PROWL_MODEL_TIME_TIMELINE_H

#include "prowl/model/costs/costs.h"

enum timeline_content { TIMELINE_RECORDED, TIMELINE_WITH_CHARTS };

struct timeline_track {
    const struct track *track;
    char *name;        // raw
    struct track *own; // owns `track` if that was narrowed by labels or made from samples; else NULL
    bool is_chart;     // made from samples
    int64_t running;   // of its thread; set by `timeline_put_runners_first`
};

struct timeline {
    const struct profile *profile;
    VEC(struct timeline_track) tracks; // CPUs and frames, then each thread's tracks together, then the rest
    id_vec parts;
    VEC(struct event_term) terms; // of the event
    uint64_t labels_hash;
    bool cut; // the call charts reached LIMIT_CHART_SLICES, so some end early
};

// Where a slice is: in the timeline's `tracks`, that track's `lanes`, and that lane.
struct slice_ref {
    uint32_t track, lane;
    size_t index;
};

// Outside the baseline.
bool profile_has_track(const struct profile *profile, enum track_kind kind);

// For the parts and the event of `costs`, which it may outlive.
struct timeline *timeline_new(const struct costs *costs, enum timeline_content content);
// Whether a new timeline of the same profile would be the same.
bool timeline_is_current(const struct timeline *timeline, const struct costs *costs);
// Orders the scheduler's threads by their time on a CPU.
void timeline_put_runners_first(struct timeline *timeline);
void timeline_free(struct timeline *timeline);

static inline const struct track *timeline_track(const struct timeline *timeline, size_t index) {
    return timeline->tracks.items[index].track;
}

static inline const struct slice *timeline_slice(const struct timeline *timeline, struct slice_ref ref) {
    return &timeline_track(timeline, ref.track)->lanes.items[ref.lane].items[ref.index];
}

// The scheduler's threads that are selected, as indexes into the profile's. To be freed.
id_vec selected_scheduled_threads(const struct costs *costs);
// Raw; "interrupt" for that waker, and empty for no thread.
const char *thread_name(const struct profile *profile, struct thread_id thread);
// The function that a slice of a thread track is a call of, or that ran longest in a frame, as the panes
// name it; else NO_ID.
uint32_t slice_function(const struct costs *costs, const struct track *track, const struct slice *slice);
string_id slice_name_id(const struct profile *profile, const struct track *track, const struct slice *slice);
// Raw.
const char *slice_name(const struct profile *profile, const struct track *track, const struct slice *slice);
// Appends what else was recorded about it, if anything; raw.
void slice_add_detail(struct text *out, const struct profile *profile, const struct track *track,
                      const struct slice *slice);
// NULL unless the track is a CPU's or a thread's states.
const struct run *slice_run(const struct profile *profile, const struct track *track,
                            const struct slice *slice);

static inline const struct run *timeline_run(const struct timeline *timeline, struct slice_ref ref) {
    return slice_run(timeline->profile, timeline_track(timeline, ref.track), timeline_slice(timeline, ref));
}

#endif
