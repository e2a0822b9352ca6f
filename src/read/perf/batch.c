#include "prowl/read/perf/batch.h"

#include "prowl/base/parallel.h"

enum { MOST_SAMPLES = 1 << 15, MOST_LOCATIONS = 1 << 20 };

static uint32_t find_node(const struct node_job *work, located_stack *previous, const uint32_t *stack,
                          size_t depth) {
    const uint32_t *starts = work->frames->starts.items, *frames = work->frames->frames.items;
    size_t shared = 0, most = MIN(depth, previous->count);
    while (shared < most && previous->items[shared].location == stack[depth - 1 - shared])
        shared++;
    VEC_RESERVE(previous, depth);
    previous->count = depth;
    uint32_t node = shared ? previous->items[shared - 1].node : STACK_ROOT;
    for (size_t i = shared; i < depth; i++) {
        uint32_t location = stack[depth - 1 - i];
        for (uint32_t at = starts[location]; at < starts[location + 1]; at++)
            node = stacks_push(work->stacks, node, frames[at]);
        previous->items[i] = (struct located_node){location, node};
    }
    return node;
}

static void find_nodes(struct job *job) {
    struct node_job *work = (struct node_job *)job;
    const uint32_t *stack = work->samples.stacks.items;
    VEC_EACH (struct waiting_sample, waiting, &work->samples.list) {
        if (waiting->part >= work->previous.count)
            VEC_RESIZE(&work->previous, (size_t)waiting->part + 1);
        waiting->sample.node = find_node(work, &work->previous.items[waiting->part], stack, waiting->depth);
        stack += waiting->depth;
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
    done->list.count = done->stacks.count = 0;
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
    VEC_APPEND(&batch->samples.stacks, stack->items, stack->count);
    waiting.depth = (uint32_t)stack->count;
    VEC_PUSH(&batch->samples.list, waiting);
    if (batch->samples.list.count == MOST_SAMPLES || batch->samples.stacks.count > MOST_LOCATIONS)
        start_finding_nodes(batch, parallel_threads() > 1);
}

void perf_batch_flush(struct perf_batch *batch) {
    if (batch->samples.list.count)
        start_finding_nodes(batch, false);
    wait_for_nodes(batch);
    add_to_profile(batch);
}

void perf_batch_forget_nodes(struct perf_batch *batch) {
    VEC_EACH (located_stack, previous, &batch->nodes.previous)
        previous->count = 0;
}

static void free_samples(struct waiting_samples *samples) {
    VEC_FREE(&samples->list);
    VEC_FREE(&samples->stacks);
}

void perf_batch_free(struct perf_batch *batch) {
    if (batch->queue)
        job_queue_free(batch->queue);
    VEC_EACH (located_stack, previous, &batch->nodes.previous)
        VEC_FREE(previous);
    VEC_FREE(&batch->nodes.previous);
    free_samples(&batch->samples);
    free_samples(&batch->nodes.samples);
}
