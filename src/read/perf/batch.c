#include "prowl/read/perf/batch.h"

enum { MOST_SAMPLES = 1 << 16, MOST_LOCATIONS = 1 << 20 };

void perf_batch_add(struct perf_batch *batch, const id_vec *stack, struct waiting_sample waiting) {
    if (waiting.part == NO_ID)
        return;
    if (waiting.part >= batch->previous.count)
        VEC_RESIZE(&batch->previous, (size_t)waiting.part + 1);
    id_vec *previous = &batch->previous.items[waiting.part].locations;
    size_t depth = stack->count, shared = 0, most = MIN(depth, previous->count);
    while (shared < most && previous->items[shared] == stack->items[depth - 1 - shared])
        shared++;
    VEC_RESERVE(previous, depth);
    VEC_RESERVE(&batch->unshared, batch->unshared.count + depth);
    previous->count = depth;
    for (size_t i = shared; i < depth; i++)
        previous->items[i] = batch->unshared.items[batch->unshared.count++] = stack->items[depth - 1 - i];
    waiting.shared = (uint32_t)shared;
    waiting.depth = (uint32_t)depth;
    VEC_PUSH(&batch->samples, waiting);
    if (batch->samples.count == MOST_SAMPLES || batch->unshared.count > MOST_LOCATIONS)
        perf_batch_flush(batch);
}

// Consumes the sample's own locations.
static uint32_t node_of(struct perf_batch *batch, const struct waiting_sample *waiting,
                        const uint32_t **next) {
    struct stacks *stacks = &batch->sampling->reader->profile->stacks;
    id_vec *nodes = &batch->previous.items[waiting->part].nodes;
    VEC_RESERVE(nodes, waiting->depth);
    uint32_t node = waiting->shared ? nodes->items[waiting->shared - 1] : STACK_ROOT;
    for (size_t depth = waiting->shared; depth < waiting->depth; depth++) {
        for (struct frame_run run = perf_locations_frames(batch->locations, *(*next)++); run.count--;)
            node = stacks_push(stacks, node, run.frames[run.count]);
        nodes->items[depth] = node;
    }
    batch->sampling->has_stacks |= waiting->depth > 0;
    return waiting->depth ? node : sampling_stack(batch->sampling, NULL, 0);
}

void perf_batch_flush(struct perf_batch *batch) {
    if (!batch->samples.count)
        return;
    perf_locations_resolve(batch->locations);
    const uint32_t *next = batch->unshared.items;
    VEC_EACH (struct waiting_sample, waiting, &batch->samples)
        waiting->sample.node = node_of(batch, waiting, &next);
    VEC_EACH (const struct waiting_sample, waiting, &batch->samples)
        sampling_add(batch->sampling, waiting->part, waiting->event, waiting->sample);
    batch->samples.count = batch->unshared.count = 0;
}

void perf_batch_forget_nodes(struct perf_batch *batch) {
    VEC_EACH (struct previous_stack, previous, &batch->previous)
        previous->locations.count = 0;
}

void perf_batch_free(struct perf_batch *batch) {
    VEC_EACH (struct previous_stack, previous, &batch->previous) {
        VEC_FREE(&previous->locations);
        VEC_FREE(&previous->nodes);
    }
    VEC_FREE(&batch->previous);
    VEC_FREE(&batch->samples);
    VEC_FREE(&batch->unshared);
}
