// From one slice of a timeline to another. Each step changes `*ref` only if it returns true.
#ifndef PROWL_MODEL_TIME_SLICE_LINKS_H
#define PROWL_MODEL_TIME_SLICE_LINKS_H

#include "prowl/model/time/timeline.h"

// The range or frame around it.
bool slice_parent(const struct timeline *timeline, struct slice_ref *ref);
// The longest one directly inside it.
bool slice_longest_child(const struct timeline *timeline, struct slice_ref *ref);

// From a thread's running slice to the same run on its CPU's track, and back.
bool slice_counterpart(const struct timeline *timeline, struct slice_ref *ref);
// From a run, or a wait that follows it, to the run of the thread that took the CPU: on that thread's own
// track if the timeline has it, else on the CPU's.
bool slice_taker(const struct timeline *timeline, struct slice_ref *ref);

// Finds the slices whose names match a pattern, trying each name once; or, without a pattern, the calls of a
// function as `costs` show it. Start one with designated initialisers.
struct slice_search {
    const struct timeline *timeline;
    const struct pattern *pattern;
    const struct costs *costs;
    uint32_t function;
    const bool *skipped; // by track; may be NULL
    uint8_t *verdicts;   // by string id
};

bool slice_search_matches(struct slice_search *search, const struct track *track, const struct slice *slice);
// The nearest match after or before a place, without wrapping. Slices are ordered by start, then by `ref`.
bool slice_search_next(struct slice_search *search, int64_t start, struct slice_ref *ref, bool backwards);
bool slice_search_longest(struct slice_search *search, struct window window, struct slice_ref *ref);
void slice_search_free(struct slice_search *search);

#endif
