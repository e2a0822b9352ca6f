// Builds a thread track, and the stack nodes behind it, from ranges.
#ifndef PROWL_MODEL_NESTING_H
#define PROWL_MODEL_NESTING_H

#include "prowl/model/profile.h"

// Start one as `{.profile = profile, .track = id}`.
struct nester {
    struct profile *profile;
    uint32_t track;
    size_t depth; // ranges open now
};

// Opens a range inside the open ones. Times must not fall. False past LIMIT_STACK_DEPTH.
// `frame` is from `profile_function_frame`; `detail` is the slice's.
bool nester_open(struct nester *nester, int64_t time, uint32_t frame, uint32_t detail);

// Closes the innermost open range. False if there is none.
bool nester_close(struct nester *nester, int64_t time);

// Nests whole ranges, each with a frame as its label, given in file order. They are sorted by start,
// longer first. A range's parent is the innermost earlier one that ends after it starts; one that outlasts
// its parent is cut, and counted in `*cut`. Empties `ranges`. False past LIMIT_STACK_DEPTH.
bool nest_ranges(struct profile *profile, uint32_t track, slice_vec *ranges, size_t *cut);

#endif
