// The sampled stacks of a Perfetto trace, which wait for their threads' names and for the clocks.
#ifndef PROWL_READ_PERFETTO_SAMPLES_H
#define PROWL_READ_PERFETTO_SAMPLES_H
#include "prowl/read/perfetto/packet.h"
#include "prowl/read/samples/sampling.h"

// Start one as `{.sampling.reader = reader}`.
struct perfetto_samples {
    struct sampling sampling;
    VEC(struct stamped_sample) waiting;
    uint64_t lost;
};

void perfetto_samples_add(struct perfetto_samples *samples, struct packet *packet, struct span sample);

// Once the threads are named: adds the samples to their parts. The caller finishes `sampling`.
void perfetto_samples_place(struct perfetto_samples *samples, struct packet *context);

#endif
