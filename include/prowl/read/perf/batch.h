// Samples that wait for their locations to be named. Of each stack only what differs from the thread's
// previous one is looked up in the profile; for a full batch that runs beside the decoding of the
// next, so nothing else may touch the profile's stacks before `perf_batch_flush`.
#ifndef PROWL_READ_PERF_BATCH_H
#define PROWL_READ_PERF_BATCH_H

#include "prowl/read/perf/locations.h"
#include "prowl/read/samples/sampling.h"

struct waiting_sample {
    struct sample sample; // without its node
    uint32_t part, event;
    uint32_t depth; // of its stack; the batch sets it
};

struct waiting_samples {
    VEC(struct waiting_sample) list;
    id_vec stacks; // locations, innermost first, for one sample after another
};

struct located_node {
    uint32_t location, node;
};

typedef VEC(struct located_node) located_stack; // outermost first

struct node_job {
    struct job job;
    struct stacks *stacks;
    const struct location_frames *frames;
    struct waiting_samples samples;
    VEC(located_stack) previous; // by part
};

// Start one as `{.locations = locations, .sampling = sampling}`.
struct perf_batch {
    struct perf_locations *locations;
    struct sampling *sampling;
    struct waiting_samples samples;
    struct node_job nodes;
    struct job_queue *queue; // NULL until a batch is full
};

// `stack` has at least one location, innermost first.
void perf_batch_add(struct perf_batch *batch, const id_vec *stack, struct waiting_sample waiting);
// Adds all samples to the profile.
void perf_batch_flush(struct perf_batch *batch);

// Both of a batch that has been flushed; the first once the profile's nodes are numbered anew.
void perf_batch_forget_nodes(struct perf_batch *batch);
void perf_batch_free(struct perf_batch *batch);

#endif
