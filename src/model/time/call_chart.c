#include "prowl/model/time/call_chart.h"

#include "prowl/base/jobs.h"
#include "prowl/base/sort.h"
#include "prowl/model/costs/walk.h"

typedef VEC(struct sample) sample_vec;

bool part_has_call_chart(const struct profile *profile, uint32_t part, const struct event *event) {
    const struct part *thread = &profile->parts.items[part];
    if (!thread->timed || ranges_count(thread, event) ||
        profile->recordings.items[thread->recording].has_scheduled_threads)
        return false;
    VEC_EACH (const struct series, series, &thread->series)
        if (series->samples.count && event_factor(event, series->event))
            return true;
    return false;
}

// A derived event draws on several series.
static sample_vec gather_samples(const struct chart_builder *builder, uint32_t part) {
    sample_vec samples = {0};
    struct walk walk = {builder->profile, builder->event,       &part,       1, WINDOW_ALL,
                        builder->labels,  .gives_failed = true, WALK_SAMPLES};
    // A sample that doesn't count still ends the stack before it.
    while (walk_next(&walk))
        VEC_PUSH(&samples, (struct sample){walk.sample->time, .node = walk.fails ? STACK_ROOT : walk.node});
    VEC_SORT_BY(&samples, struct sample, time);
    return samples;
}

static uint32_t *measure_paths(const struct stacks *stacks) {
    uint32_t *depths = NEW_ARRAY(uint32_t, stacks->paths.count);
    for (size_t path = 1; path < stacks->paths.count; path++)
        depths[path] = depths[stacks->paths.items[path].parent] + 1;
    return depths;
}

// Lines and addresses play no part in the comparison.
static size_t shared_depth(const struct stack_node *nodes, const slice_vec *open, uint32_t node,
                           size_t depth) {
    while (depth > 0 &&
           (depth > open->count || nodes[open->items[depth - 1].label].path != nodes[node].path)) {
        node = nodes[node].parent;
        depth--;
    }
    return depth;
}

static void close_frames(struct track *chart, slice_vec *open, size_t kept, int64_t time) {
    if (open->count > chart->lanes.count)
        VEC_RESIZE(&chart->lanes, open->count);
    for (size_t depth = kept; depth < open->count; depth++) {
        open->items[depth].end = time;
        VEC_PUSH(&chart->lanes.items[depth], open->items[depth]);
    }
}

void call_chart_build(struct chart_builder *builder, struct track *chart) {
    const struct stack_node *nodes = builder->profile->stacks.nodes.items;
    if (!builder->depths)
        builder->depths = measure_paths(&builder->profile->stacks);
    sample_vec samples = gather_samples(builder, chart->part);
    slice_vec open = {0}; // side by side, so that only closing a frame touches its lane
    int64_t time = 0;
    VEC_EACH (const struct sample, sample, &samples) {
        time = sample->time;
        size_t depth = builder->depths[nodes[sample->node].path];
        size_t shared = shared_depth(nodes, &open, sample->node, depth);
        if (depth - shared > builder->room || job_cancelled()) {
            builder->cut = true;
            break;
        }
        builder->room -= depth - shared;
        close_frames(chart, &open, shared, time);
        VEC_RESERVE(&open, depth);
        open.count = depth;
        for (uint32_t node = sample->node; depth > shared; node = nodes[node].parent)
            open.items[--depth] = (struct slice){time, .label = node};
    }
    close_frames(chart, &open, 0, time);
    VEC_FREE(&open);
    VEC_FREE(&samples);
}

void chart_builder_free(struct chart_builder *builder) {
    free(builder->depths);
}
