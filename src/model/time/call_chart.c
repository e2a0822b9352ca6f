#include "prowl/model/time/call_chart.h"

#include "prowl/base/jobs.h"
#include "prowl/base/sort.h"
#include "prowl/model/costs/walk.h"

typedef VEC(struct sample) sample_vec;

bool part_has_call_chart(const struct profile *profile, uint32_t part, const struct event *event) {
    const struct part *thread = &profile->parts.items[part];
    if (!thread->timed || thread->range_event != NO_ID ||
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
    struct walk walk = {builder->profile, builder->event, &part, 1, WINDOW_ALL, .kind = WALK_SAMPLES};
    while (walk_next(&walk))
        VEC_PUSH(&samples, *walk.sample);
    VEC_SORT_BY(&samples, struct sample, time);
    return samples;
}

static uint32_t *measure_paths(const struct stacks *stacks) {
    uint32_t *depths = NEW_ARRAY(uint32_t, stacks->paths.count);
    for (size_t path = 1; path < stacks->paths.count; path++)
        depths[path] = depths[stacks->paths.items[path].parent] + 1;
    return depths;
}

// An open frame is the last slice of its lane. Lines and addresses play no part in the comparison.
static size_t shared_depth(const struct stacks *stacks, const struct track *chart, size_t open, uint32_t node,
                           size_t depth) {
    const struct stack_node *nodes = stacks->nodes.items;
    for (; depth > 0; depth--, node = nodes[node].parent)
        if (depth <= open && nodes[VEC_LAST(&chart->lanes.items[depth - 1])->label].path == nodes[node].path)
            break;
    return depth;
}

static void close_frames(struct track *chart, size_t from, size_t to, int64_t time) {
    for (size_t depth = from; depth < to; depth++)
        VEC_LAST(&chart->lanes.items[depth])->end = time;
}

static void open_frames(const struct stacks *stacks, struct track *chart, size_t from, size_t to,
                        const struct sample *sample) {
    if (to > chart->lanes.count)
        VEC_RESIZE(&chart->lanes, to);
    uint32_t node = sample->node;
    for (size_t depth = to; depth > from; depth--, node = stacks->nodes.items[node].parent)
        track_add(chart, depth - 1, (struct slice){sample->time, sample->time, .label = node});
}

void call_chart_build(struct chart_builder *builder, struct track *chart) {
    const struct stacks *stacks = &builder->profile->stacks;
    if (!builder->depths)
        builder->depths = measure_paths(stacks);
    sample_vec samples = gather_samples(builder, chart->part);
    size_t open = 0;
    int64_t time = 0;
    VEC_EACH (const struct sample, sample, &samples) {
        time = sample->time;
        size_t depth = builder->depths[stacks->nodes.items[sample->node].path];
        size_t shared = shared_depth(stacks, chart, open, sample->node, depth);
        if (depth - shared > builder->room || job_cancelled()) {
            builder->cut = true;
            break;
        }
        builder->room -= depth - shared;
        close_frames(chart, shared, open, time);
        open_frames(stacks, chart, shared, depth, sample);
        open = depth;
    }
    close_frames(chart, 0, open, time);
    VEC_FREE(&samples);
}

void chart_builder_free(struct chart_builder *builder) {
    free(builder->depths);
}
