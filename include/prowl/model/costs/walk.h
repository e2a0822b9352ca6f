// The one way through samples and ranges: those of some parts, in one event, within a window, whose
// labels pass.
#ifndef PROWL_MODEL_COSTS_WALK_H
#define PROWL_MODEL_COSTS_WALK_H

#include "prowl/base/checked.h"
#include "prowl/model/costs/costs.h"

enum walk_kind { WALK_ALL, WALK_SAMPLES, WALK_RANGES };

// A lane of the track being walked.
struct walk_level {
    const struct slice *next, *end; // `next` is the open range, if one is
    int64_t inside;                 // the time of its children so far
    key_mask fails;
};

// Start one with `walk_of`, change what should differ, and call `walk_next` until it is false.
struct walk {
    const struct profile *profile;
    const struct event *event;
    const uint32_t *parts;
    size_t part_count;
    struct window window;
    const struct label_filter *labels; // NULL to pass all
    bool gives_failed;                 // also what the labels don't pass
    enum walk_kind kind;

    // The item: a sample, or else a range. Samples come series by series, a range after those inside it.
    uint32_t node;
    int64_t self; // may be negative
    key_mask fails;
    const struct sample *sample;
    const struct slice *range;
    const struct track *track; // of a range, and
    size_t depth;              // its lane; `levels` holds the ranges around it
    bool overflowed;

    size_t source; // counts the series of the first of `parts`, then its tracks
    int64_t factor;
    const struct sample *next, *end;
    VEC(struct sample) replayed; // from a heap log
    VEC(struct walk_level) levels;
    size_t ranges_seen;
};

// Whether a part's ranges are calls in an event, though they may cost nothing in it.
static inline bool ranges_count(const struct part *part, const struct event *event) {
    return part->range_event != NO_ID && (!event->own_stacks || event_factor(event, part->range_event));
}

// All that counts in `costs`, before stack filters.
struct walk walk_of(const struct costs *costs);
// Likewise for one part, active or not. `*part` must outlast the walk.
struct walk walk_of_part(const struct costs *costs, const uint32_t *part);

// These two are for `walk_next`.
bool walk_refill(struct walk *walk);

static inline void walk_take_sample(struct walk *walk) {
    const struct sample *sample = walk->sample = walk->next++;
    walk->node = sample->node;
    // An empty stack costs nothing.
    walk->self =
        walk->node == STACK_ROOT ? 0 : checked_multiply(sample->weight, walk->factor, &walk->overflowed);
    if (walk->labels)
        walk->fails = label_filter_fails(walk->labels, walk->labels->required, sample->labels);
}

// False at the end, which comes early in a cancelled job. The walk then holds no memory.
static inline bool walk_next(struct walk *walk) {
    do {
        if (walk->next == walk->end && !walk_refill(walk))
            return false;
        if (!walk->range)
            walk_take_sample(walk);
    } while (walk->fails && !walk->gives_failed);
    return true;
}

// A copy of one of the profile's tracks with only the slices whose labels pass; a track without labels is
// not narrowed unless its slices are costs. NULL if there is no need for one. Free it with `track_free` and
// `free`.
struct track *track_with_labels(const struct costs *costs, const struct track *track);

// The self cost of all that is left.
int64_t walk_total(struct walk walk, bool *overflow);

#endif
