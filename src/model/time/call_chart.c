#include "prowl/model/time/call_chart.h"

#include "prowl/base/jobs.h"
#include "prowl/base/sort.h"
#include "prowl/model/costs/walk.h"

// Lanes are filled this many at a time, so that the ends of all of them stay in the cache.
enum { BAND = 128 };

// A sample, and how its stack differs from the one before.
struct step {
    int64_t time;
    uint32_t node; // moves outwards as bands are filled
    uint32_t depth, shared;
};

typedef VEC(struct step) step_vec;

bool part_has_call_chart(const struct profile *profile, uint32_t part, const struct event *event) {
    const struct part *thread = &profile->parts.items[part];
    if (!thread->timed || thread->heap_log || ranges_count(thread, event) ||
        profile->recordings.items[thread->recording].has_scheduled_threads)
        return false;
    VEC_EACH (const struct series, series, &thread->series)
        if (series->samples.count && event_factor(event, series->event))
            return true;
    return false;
}

// A derived event draws on several series. A sample that doesn't count still ends the stack before it.
static step_vec gather_samples(const struct chart_builder *builder, uint32_t part) {
    step_vec steps = {0};
    struct walk walk = {builder->profile, builder->event,       &part,       1, WINDOW_ALL,
                        builder->labels,  .gives_failed = true, WALK_SAMPLES};
    while (walk_next(&walk))
        VEC_PUSH(&steps, (struct step){walk.sample->time, .node = walk.fails ? STACK_ROOT : walk.node});
    VEC_SORT_BY(&steps, struct step, time);
    return steps;
}

static uint32_t *measure_paths(const struct stacks *stacks) {
    uint32_t *depths = NEW_ARRAY(uint32_t, stacks->paths.count);
    for (size_t path = 1; path < stacks->paths.count; path++)
        depths[path] = depths[stacks->paths.items[path].parent] + 1;
    return depths;
}

// Lines and addresses play no part in the comparison. The last step becomes one that closes all frames.
static void compare_stacks(struct chart_builder *builder, step_vec *steps) {
    const struct stacks *stacks = &builder->profile->stacks;
    uint32_t before = STACK_ROOT;
    for (size_t i = 0; i < steps->count; i++) {
        struct step *step = &steps->items[i];
        uint32_t path = stacks->nodes.items[step->node].path, common = path;
        // A parent's id is below its children's.
        while (common != before) {
            uint32_t *later = common > before ? &common : &before;
            *later = stacks->paths.items[*later].parent;
        }
        before = path;
        step->depth = builder->depths[path];
        step->shared = builder->depths[common];
        if (step->depth - step->shared > builder->room || job_cancelled()) {
            builder->cut = true;
            *step = (struct step){.time = step->time};
            steps->count = i + 1;
            return;
        }
        builder->room -= step->depth - step->shared;
    }
    struct step last = {.time = steps->count ? VEC_LAST(steps)->time : 0};
    VEC_PUSH(steps, last);
}

// An open frame is the last slice of its lane.
static void fill_band(const struct stacks *stacks, slice_vec *lanes, step_vec *steps, uint32_t top) {
    uint32_t open = 0;
    VEC_EACH (struct step, step, steps) {
        uint32_t kept = MAX(step->shared, top);
        for (uint32_t depth = kept; depth < open; depth++)
            VEC_LAST(&lanes[depth])->end = step->time;
        open = MIN(step->depth, top + BAND);
        for (uint32_t depth = open; depth > kept; depth--) {
            VEC_PUSH(&lanes[depth - 1], (struct slice){step->time, step->time, .label = step->node});
            step->node = stacks->nodes.items[step->node].parent;
        }
    }
}

void call_chart_build(struct chart_builder *builder, struct track *chart) {
    if (!builder->depths)
        builder->depths = measure_paths(&builder->profile->stacks);
    step_vec steps = gather_samples(builder, chart->part);
    compare_stacks(builder, &steps);
    uint32_t deepest = 0;
    VEC_EACH (const struct step, step, &steps)
        deepest = MAX(deepest, step->depth);
    if (deepest)
        VEC_RESIZE(&chart->lanes, deepest);
    for (uint32_t band = (deepest + BAND - 1) / BAND; band-- > 0 && !job_cancelled();)
        fill_band(&builder->profile->stacks, chart->lanes.items, &steps, band * BAND);
    VEC_FREE(&steps);
}

void chart_builder_free(struct chart_builder *builder) {
    free(builder->depths);
}
