// Timeline tracks: slices in lanes, or the samples of a counter. Times are nanoseconds.
#ifndef PROWL_MODEL_TRACK_H
#define PROWL_MODEL_TRACK_H

#include "prowl/base/strings.h"
#include "prowl/model/window.h"

enum track_kind {
    TRACK_THREAD, // nested ranges, which are costs too
    TRACK_MARKS,  // slices of no length, in one lane
    TRACK_STATE,  // a thread's scheduler states, labelled "running", "runnable" and so on
    TRACK_ASYNC,  // slices that may overlap, and cost nothing
    TRACK_CPU,    // the threads that ran on one CPU
    TRACK_COUNTER,
};

struct slice {
    int64_t start, end;
    uint32_t label;  // a stack node on a thread track; elsewhere a string id
    uint32_t detail; // an index into the profile's `runs` on CPU and state tracks; elsewhere a string id
};

// Slices in time order, none starting before the previous one ends.
typedef VEC(struct slice) slice_vec;

struct counter_point {
    int64_t time;
    double value;
};

struct track {
    string_id name;
    enum track_kind kind;
    uint32_t part; // NO_ID if it belongs to no part; a thread track always has one
    uint32_t recording;
    bool labelled;        // its slices' details are sets of labels, not strings
    VEC(slice_vec) lanes; // by depth
    VEC(struct counter_point) points;
};

// What a scheduler slice knows; -1 where it doesn't apply or is unknown.
struct run {
    int64_t tid, cpu, taken_by;
};

struct scheduled_thread {
    string_id name;
    int64_t tid;
    uint32_t recording;
    uint32_t state_track;  // NO_ID if it has no state slices
    VEC(int64_t) switches; // when it left a CPU, in order
};

static inline uint32_t slice_labels(const struct track *track, const struct slice *slice) {
    return track->labelled ? slice->detail : 0;
}

// Appends a slice to a lane, after those already there.
void track_add(struct track *track, size_t depth, struct slice slice);

// Sorts slices that may overlap and gives each the first lane with room. Empties `slices`.
void track_pack(struct track *track, slice_vec *slices);

// Slices or counter samples.
size_t track_count(const struct track *track);
const char *track_kind_name(enum track_kind kind);
void track_shift(struct track *track, int64_t offset);
void track_free(struct track *track);

// The index of the first slice that ends at or after `time`.
size_t lane_first_reaching(const slice_vec *lane, int64_t time);

// The slices that overlap a window; one of no length must lie inside.
struct index_range lane_range(const slice_vec *lane, struct window window);
// The counter samples inside a window.
struct index_range counter_range(const struct track *track, struct window window);
size_t track_count_in(const struct track *track, struct window window);

// The part of a slice that lies in a window which it overlaps.
static inline struct window slice_clip(const struct slice *slice, struct window window) {
    return (struct window){MAX(slice->start, window.from), MIN(slice->end, window.to)};
}

#endif
