// Samples that wait for their locations to be named. Of each stack only what differs from the thread's
// previous one is kept, and looked up in the profile.
#ifndef PROWL_READ_PERF_BATCH_H
#define PROWL_READ_PERF_BATCH_H

#include "prowl/read/perf/locations.h"
#include "prowl/read/samples/sampling.h"

struct waiting_sample {
    struct sample sample; // without its node
    uint32_t part, event;
    uint32_t shared, depth; // of its stack; the batch sets them
};

// Both outermost first.
struct previous_stack {
    id_vec locations; // of the last sample added
    id_vec nodes;     // of the last one flushed, by location
};

// Start one as `{.locations = locations, .sampling = sampling}`.
struct perf_batch {
    struct perf_locations *locations;
    struct sampling *sampling;
    VEC(struct previous_stack) previous; // by part
    VEC(struct waiting_sample) samples;
    id_vec unshared; // locations, for one sample after another
};

// `stack` has locations, innermost first. A full batch is flushed.
void perf_batch_add(struct perf_batch *batch, const id_vec *stack, struct waiting_sample waiting);
// Adds the samples to the profile.
void perf_batch_flush(struct perf_batch *batch);
// Of a batch that has been flushed, once the profile's nodes are numbered anew.
void perf_batch_forget_nodes(struct perf_batch *batch);
void perf_batch_free(struct perf_batch *batch);

#endif
