#include "prowl/model/summing.h"

#include "prowl/base/sort.h"

#include <math.h>

// A sum grows to about one part in this many of its event's old samples.
enum { SHARES = 32768 };
// One sample in this many is asked for its time.
enum { POLL_STEP = 64 };

#define EACH_SERIES(series, profile)                                                                         \
    for (size_t part = (profile)->first.part; part < (profile)->parts.count; part++)                         \
        VEC_EACH (struct series, series, &(profile)->parts.items[part].series)

size_t summing_count(const struct profile *profile) {
    size_t count = 0;
    EACH_SERIES(series, profile)
    count += series->samples.count;
    return count;
}

static int64_t start_of_newest(const struct profile *profile, size_t kept) {
    VEC(int64_t) times = {0};
    size_t at = 0;
    EACH_SERIES(series, profile) {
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
    if ((double)dice * both < own * 0x1p64)
        sum->time = sample->time;
    sum->weight += sample->weight;
    return true;
}

static void sum_series(struct series *series, int64_t until, double most) {
    struct id_map kinds = {0};
    id_vec open_sum = {0}; // by kind
    struct sample *samples = series->samples.items;
    uint32_t count = 0;
    VEC_EACH (const struct sample, sample, &series->samples) {
        if (sample->time < until) {
            uint32_t kind = id_map_intern(&kinds, id_pair(sample->node, sample->labels));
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

int64_t summing_reduce(struct profile *profile, size_t kept) {
    int64_t until = start_of_newest(profile, kept);
    double *totals = NEW_ARRAY(double, profile->events.list.count);
    EACH_SERIES(series, profile)
    VEC_EACH (const struct sample, sample, &series->samples)
        totals[series->event] += fabs((double)sample->weight);
    EACH_SERIES(series, profile)
    sum_series(series, until, fmin(totals[series->event] / SHARES, 0x1p62));
    free(totals);
    return until;
}
