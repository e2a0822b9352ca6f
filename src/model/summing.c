#include "prowl/model/summing.h"

#include "prowl/base/sort.h"

#include <math.h>

// A sum may grow to this many times what an equal share of the room would give it.
enum { SUM_SLACK = 8 };
// One sample in this many is asked for its time.
enum { POLL_STEP = 64 };

#define EACH_SERIES(series, profile, from)                                                                   \
    for (size_t part = from; part < (profile)->parts.count; part++)                                          \
        VEC_EACH (struct series, series, &(profile)->parts.items[part].series)

size_t summing_count(const struct profile *profile) {
    size_t count = 0;
    EACH_SERIES(series, profile, profile->first.part)
    count += series->samples.count;
    return count;
}

static int64_t start_of_newest(const struct profile *profile, size_t kept) {
    VEC(int64_t) times = {0};
    size_t at = 0;
    EACH_SERIES(series, profile, profile->first.part) {
        for (; at < series->samples.count; at += POLL_STEP)
            VEC_PUSH(&times, series->samples.items[at].time);
        at -= series->samples.count;
    }
    sort_by_key(times.items, times.count, sizeof *times.items, 0);
    // Past that one, in case very many have its time, as in a stream without a clock.
    int64_t start =
        times.count > kept / POLL_STEP ? times.items[times.count - kept / POLL_STEP - 1] + 1 : INT64_MIN;
    VEC_FREE(&times);
    return start;
}

static bool add_to_sum(struct sample *sum, const struct sample *sample, double most) {
    double own = fabs((double)sample->weight), both = fabs((double)sum->weight) + own;
    if (both > most)
        return false;
    uint64_t dice = hash_mix((uint64_t)sum->time, hash_mix(sample->node, (uint64_t)sample->time));
    if ((double)dice * both < own * 0x1p64) {
        sum->time = sample->time;
        sum->node = sample->node;
    }
    sum->weight += sample->weight;
    return true;
}

// Inlined code counts for its host or for itself, as the user chooses, so both must be the same.
static uint64_t innermost_functions(const struct profile *profile, uint32_t node) {
    uint64_t hash = 0;
    for (bool more = true; more && node != STACK_ROOT; node = profile->stacks.nodes.items[node].parent) {
        uint32_t function = stacks_function(&profile->stacks, node);
        hash = hash_mix(hash, function);
        more = profile->functions.items[function].inlined;
    }
    return hash;
}

static uint64_t kind_of(const struct profile *profile, const struct sample *sample, enum summing summing) {
    if (summing == SUM_SAME_FUNCTION)
        return innermost_functions(profile, sample->node) ^ sample->labels;
    return id_pair(summing == SUM_SAME_STACK ? sample->node : 0, sample->labels);
}

static void sum_series(const struct profile *profile, struct series *series, int64_t until, double most,
                       enum summing summing) {
    struct id_map kinds = {0};
    id_vec open_sum = {0}; // by kind
    struct sample *samples = series->samples.items;
    uint32_t count = 0;
    VEC_EACH (const struct sample, sample, &series->samples) {
        if (sample->time < until) {
            uint32_t kind = id_map_intern(&kinds, kind_of(profile, sample, summing));
            if (kind == open_sum.count)
                VEC_PUSH(&open_sum, count);
            else if (add_to_sum(&samples[open_sum.items[kind]], sample, most))
                continue;
            open_sum.items[kind] = count;
        }
        samples[count++] = *sample;
    }
    id_map_free(&kinds);
    VEC_FREE(&open_sum);
    // A thread that has ended would keep its room for ever.
    series->samples.items = alloc_resize(samples, count, sizeof *samples);
    series->samples.count = series->samples.capacity = count;
    VEC_SORT_BY(&series->samples, struct sample, time);
}

int64_t summing_reduce(struct profile *profile, size_t kept, enum summing summing) {
    int64_t until = start_of_newest(profile, kept);
    double *totals = NEW_ARRAY(double, profile->events.list.count);
    EACH_SERIES(series, profile, profile->first.part)
    VEC_EACH (const struct sample, sample, &series->samples)
        totals[series->event] += fabs((double)sample->weight);
    EACH_SERIES(series, profile, profile->first.part)
    sum_series(profile, series, until, fmin(totals[series->event] * SUM_SLACK / (double)kept, 0x1p62),
               summing);
    free(totals);
    return until;
}

void summing_drop_stacks(struct profile *profile) {
    if (profile->tracks.count)
        return;
    struct stacks old = profile->stacks, *stacks = &profile->stacks;
    uint32_t *new_id = NEW_ARRAY(uint32_t, old.nodes.count); // at first, whether it is needed
    EACH_SERIES(series, profile, 0)
    VEC_EACH (const struct sample, sample, &series->samples)
        for (uint32_t node = sample->node; node != STACK_ROOT && !new_id[node];
             node = old.nodes.items[node].parent)
            new_id[node] = true;
    hash_index_free(&old.node_index);
    hash_index_free(&old.path_index);
    VEC_FREE(&old.paths);
    stacks_init(stacks);
    stacks->frames = old.frames;
    stacks->frame_index = old.frame_index;
    for (size_t node = 1; node < old.nodes.count; node++)
        if (new_id[node])
            new_id[node] =
                stacks_push(stacks, new_id[old.nodes.items[node].parent], old.nodes.items[node].frame);
    VEC_FREE(&old.nodes);
    EACH_SERIES(series, profile, 0)
    VEC_EACH (struct sample, sample, &series->samples)
        sample->node = new_id[sample->node];
    free(new_id);
}
