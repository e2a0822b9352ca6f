// Finds a sample's stack: in the kernel's chain, in the last-branch record, or by unwinding a copy of the
// user's stack.
#ifndef PROWL_READ_PERF_WALK_H
#define PROWL_READ_PERF_WALK_H

#include "prowl/read/perf/fields.h"
#include "prowl/read/perf/locations.h"

// How the user's stacks ended.
struct walk_tally {
    uint64_t followed, without_caller;    // by frame pointers
    uint64_t unwound, out_of_stack, lost; // by unwind tables
    uint64_t of_other_machines;           // could not be unwound at all
};

// Start one as `{.locations = locations, .kernel = space}`.
struct perf_walk {
    struct perf_locations *locations;
    const struct address_space *kernel;
    id_vec stack; // locations, innermost first; never empty
    struct walk_tally tally;
    struct recent_caller *recent; // a cache, by object and offset
};

// Sets `stack`. `deferred` is the user's part of the chain, if that came in a record of its own.
void perf_walk_sample(struct perf_walk *walk, const struct perf_sample *sample,
                      const struct address_space *user, struct span deferred);

// Says how to record whole stacks, if many stop short.
void perf_walk_advise(const struct perf_walk *walk, struct reader *reader);
void perf_walk_free(struct perf_walk *walk);

#endif
