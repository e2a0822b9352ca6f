// Finds the slices whose names or arguments match a pattern or, without one, the slow frames, or the calls
// of a function as `costs` show it.
#ifndef PROWL_MODEL_TIME_SLICE_SEARCH_H
#define PROWL_MODEL_TIME_SLICE_SEARCH_H

#include "prowl/model/time/timeline.h"

// Start one with designated initialisers.
struct slice_search {
    const struct timeline *timeline;
    const struct pattern *pattern;
    const struct costs *costs;
    uint32_t function;
    bool slow_frames;
    const bool *skipped; // by track; may be NULL
    struct pattern_cache names;
    struct text detail;
};

// Without a pattern, the track must be of the kind that is looked for.
bool slice_search_matches(struct slice_search *search, const struct track *track, const struct slice *slice);
// The nearest match after or before a place, without wrapping. Slices are ordered by start, then by `ref`.
bool slice_search_next(struct slice_search *search, int64_t start, struct slice_ref *ref, bool backwards);
bool slice_search_longest(struct slice_search *search, struct window window, struct slice_ref *ref);
void slice_search_free(struct slice_search *search);

#endif
