#include "prowl/read/perf/batch.h"

#include "prowl/base/parallel.h"

enum { MOST_SAMPLES = 1 << 15, MOST_LOCATIONS = 1 << 20 };

static void find_nodes(struct job *job) {
    struct node_job *work = (struct node_job *)job;
    const uint32_t *location = work->samples.unshared.items;
    const uint32_t *starts = work->frames->starts.items, *frames = work->frames->frames.items;
    VEC_EACH (struct waiting_sample, waiting, &work->samples.list) {
        id_vec *nodes = &work->previous.items[waiting->part];
        VEC_RESERVE(nodes, waiting->depth);
        uint32_t node = waiting->shared ? nodes->items[waiting->shared - 1] : STACK_ROOT;
        for (size_t depth = waiting->shared; depth < waiting->depth; depth++, location++) {
            for (uint32_t at = starts[*location]; at < starts[*location + 1]; at++)
                node = stacks_push(work->stacks, node, frames[at]);
            nodes->items[depth] = node;
        }
        waiting->sample.node = node;
    }
}

static void wait_for_nodes(struct perf_batch *batch) {
    while (batch->queue && !job_queue_is_idle(batch->queue))
        job_queue_collect(batch->queue, -1);
}

static void name_locations(void *locations) {
    perf_locations_resolve(locations);
}

static void add_to_profile(void *context) {
    struct perf_batch *batch = context;
    struct waiting_samples *done = &batch->nodes.samples;
    VEC_EACH (const struct waiting_sample, waiting, &done->list)
        sampling_add(batch->sampling, waiting->part, waiting->event, waiting->sample);
    done->list.count = done->unshared.count = 0;
}

static void start_finding_nodes(struct perf_batch *batch, bool in_background) {
    wait_for_nodes(batch);
    // Once the count has its event, samples change only their parts, which naming leaves alone.
    parallel_pair((struct task){name_locations, batch->locations}, (struct task){add_to_profile, batch},
                  in_background && batch->sampling->counting ? SIZE_MAX : 0);
    struct node_job *work = &batch->nodes;
    struct waiting_samples emptied = work->samples;
    work->samples = batch->samples;
    batch->samples = emptied;
    work->job = (struct job){.run = find_nodes};
    work->stacks = &batch->sampling->reader->profile->stacks;
    work->frames = &batch->locations->named;
    VEC_RESIZE(&work->previous, batch->previous.count);
    if (in_background && !batch->queue)
        batch->queue = job_queue_new(1);
    if (in_background)
        job_start(batch->queue, &work->job);
    else
        find_nodes(&work->job);
}

void perf_batch_add(struct perf_batch *batch, const id_vec *stack, struct waiting_sample waiting) {
    if (waiting.part == NO_ID)
        return;
    if (waiting.part >= batch->previous.count)
        VEC_RESIZE(&batch->previous, (size_t)waiting.part + 1);
    id_vec *previous = &batch->previous.items[waiting.part], *unshared = &batch->samples.unshared;
    size_t depth = stack->count, shared = 0, most = MIN(depth, previous->count);
    while (shared < most && previous->items[shared] == stack->items[depth - 1 - shared])
        shared++;
    VEC_RESERVE(previous, depth);
    VEC_RESERVE(unshared, unshared->count + depth);
    previous->count = depth;
    for (size_t i = shared; i < depth; i++)
        previous->items[i] = unshared->items[unshared->count++] = stack->items[depth - 1 - i];
    waiting.shared = (uint32_t)shared;
    waiting.depth = (uint32_t)depth;
    VEC_PUSH(&batch->samples.list, waiting);
    if (batch->samples.list.count == MOST_SAMPLES || unshared->count > MOST_LOCATIONS)
        start_finding_nodes(batch, parallel_threads() > 1);
}

void perf_batch_flush(struct perf_batch *batch) {
    if (batch->samples.list.count)
        start_finding_nodes(batch, false);
    wait_for_nodes(batch);
    add_to_profile(batch);
}

void perf_batch_forget_nodes(struct perf_batch *batch) {
    VEC_EACH (id_vec, previous, &batch->previous)
        previous->count = 0;
}

static void free_samples(struct waiting_samples *samples) {
    VEC_FREE(&samples->list);
    VEC_FREE(&samples->unshared);
}

void perf_batch_free(struct perf_batch *batch) {
    if (batch->queue)
        job_queue_free(batch->queue);
    VEC_EACH (id_vec, previous, &batch->previous)
        VEC_FREE(previous);
    VEC_EACH (id_vec, previous, &batch->nodes.previous)
        VEC_FREE(previous);
    VEC_FREE(&batch->previous);
    VEC_FREE(&batch->nodes.previous);
    free_samples(&batch->samples);
    free_samples(&batch->nodes.samples);
}
