// Timeline tracks: slices in lanes, or the samples of a counter. Times are nanoseconds.
#ifndef PROWL_MODEL_TRACK_H
#define PROWL_MODEL_TRACK_H

#include "prowl/model/scheduling.h"
#include "prowl/model/window.h"

enum track_kind {
    TRACK_THREAD, // nested ranges, which are costs too
    TRACK_MARKS,  // slices of no length, in one lane
    TRACK_STATE,  // a thread's scheduler states
    TRACK_ASYNC,  // slices that may overlap, and cost nothing
    TRACK_CPU,    // the threads that ran on one CPU
    TRACK_COUNTER,
    TRACK_FRAMES, // drawn frames in one lane, each labelled with what ran longest in it
    TRACK_IMAGES, // loads of images; a lane holds those of one image
};

struct slice {
    int64_t start, end;
    uint32_t label; // a stack node on a thread track; elsewhere a string id
    // An index into the profile's `runs` on CPU and state tracks, or into the track's `frames` or `loads`;
    // elsewhere a string id, or a set of labels.
    uint32_t detail;
};

// Slices in time order, none starting before the previous one ends.
typedef VEC(struct slice) slice_vec;

struct counter_point {
    int64_t time;
    double value;
};

enum counter_unit { COUNTER_PLAIN, COUNTER_BYTES, COUNTER_PIXELS, COUNTER_KILOHERTZ, COUNTER_FRAME_RATE };

enum mark_level {
    LEVEL_NONE,
    LEVEL_DEBUG,
    LEVEL_INFO,
    LEVEL_WARNING,
    LEVEL_CRITICAL,
    LEVEL_FATAL,
    LEVEL_COUNT
};

struct message {
    enum mark_level level;
    string_id text;
};

// A frame is slow once it has missed a refresh at 60 Hz, with half of one to spare for jitter.
#define REFRESH_NANOSECONDS INT64_C(16666667)
#define SLOW_FRAME_NANOSECONDS INT64_C(25000000)

// What ran longest in a drawn frame.
struct frame_work {
    uint32_t function; // NO_ID if it is no function, such as a stage of rendering
    int64_t self;
};

struct image_load {
    string_id url;
    bool failed;
    int64_t width, height; // 0 if unknown
};

struct track {
    string_id name;
    enum track_kind kind;
    uint32_t part; // NO_ID if it belongs to no part; a thread track always has one
    uint32_t recording;
    bool labelled;        // its slices' details are sets of labels, not strings
    VEC(slice_vec) lanes; // by depth
    VEC(struct counter_point) points;
    enum counter_unit unit;
    VEC(struct message) messages; // beside the marks of a log; else empty
    VEC(struct frame_work) frames;
    VEC(struct image_load) loads;
};

static inline bool frame_is_slow(const struct slice *frame) {
    return frame->end - frame->start > SLOW_FRAME_NANOSECONDS;
}

// That of a marks track's slice. A mark that is no log message has no level, and its label as text.
struct message track_message(const struct track *track, size_t index);
const char *mark_level_name(enum mark_level level);

// Such as "bytes"; empty for a plain number.
const char *counter_unit_name(enum counter_unit unit);
// The sample that gives a counter's value at a time, or SIZE_MAX. Most hold until the next one, but a frame
// rate tells of the frame that it ends.
size_t counter_sample_at(const struct track *track, int64_t time);

static inline uint32_t slice_labels(const struct track *track, const struct slice *slice) {
    return track->labelled ? slice->detail : 0;
}

// Appends a slice to a lane, after those already there.
void track_add(struct track *track, size_t depth, struct slice slice);

// Sorts slices that may overlap and gives each the first new lane with room. Empties `slices`.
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
