#include "prowl/model/heap_log.h"

#include "prowl/base/checked.h"
#include "prowl/base/sort.h"

struct heap_log *heap_log_new(void) {
    struct heap_log *log = NEW(struct heap_log);
    VEC_RESIZE(&log->ticks, 1);
    return heap_log_retain(log);
}

struct heap_log *heap_log_retain(struct heap_log *log) {
    if (log)
        log->references++;
    return log;
}

void heap_log_release(struct heap_log *log) {
    if (!log || --log->references)
        return;
    VEC_FREE(&log->sizes);
    VEC_FREE(&log->entries);
    VEC_FREE(&log->ticks);
    free(log);
}

void heap_log_set_clock(struct heap_log *log, int64_t time) {
    if (time > VEC_LAST(&log->ticks)->time)
        VEC_PUSH(&log->ticks, (struct heap_tick){time, log->entries.count});
}

static size_t first_of_tick(const struct heap_log *log, size_t tick) {
    return tick < log->ticks.count ? log->ticks.items[tick].first : log->entries.count;
}

struct index_range heap_log_range(const struct heap_log *log, struct window window) {
    size_t first = VEC_FIRST_FROM(&log->ticks, 0, struct heap_tick, time, window.from);
    size_t end = VEC_FIRST_FROM(&log->ticks, first, struct heap_tick, time, window.to);
    return (struct index_range){first_of_tick(log, first), first_of_tick(log, end)};
}

int64_t *heap_log_count(const struct heap_log *log, struct index_range range) {
    int64_t *counts = NEW_ARRAY(int64_t, log->sizes.count * HEAP_STEPS);
    for (size_t i = range.first; i < range.end; i++)
        counts[log->entries.items[i]]++;
    return counts;
}

int64_t heap_log_weigh(const struct heap_log *log, const int64_t *counts, size_t kind, enum heap_tally tally,
                       bool *overflow) {
    const int64_t *count = counts + kind * HEAP_STEPS;
    if (tally == TALLY_TEMPORARY)
        return count[STEP_TEMPORARY] + count[STEP_FREE_TEMPORARY];
    int64_t blocks =
        count[STEP_ALLOCATE] +
        (tally == TALLY_HELD ? -count[STEP_FREE] - count[STEP_FREE_TEMPORARY] : count[STEP_TEMPORARY]);
    return tally == TALLY_BLOCKS ? blocks : checked_multiply(blocks, log->sizes.items[kind], overflow);
}

size_t heap_log_levels(const struct heap_log *log, const bool *counted, struct track *counter) {
    // By step, whether it adds and whether it then takes away; as masks, since the steps can't be predicted.
    static const int64_t adds[HEAP_STEPS] = {[STEP_ALLOCATE] = -1, [STEP_TEMPORARY] = -1};
    static const int64_t takes[HEAP_STEPS] = {0, -1, -1, -1};
    int64_t *sizes = NEW_ARRAY(int64_t, log->sizes.count), held = 0, peak = 0;
    for (size_t kind = 0; kind < log->sizes.count; kind++)
        sizes[kind] = !counted || counted[kind] ? log->sizes.items[kind] : 0;
    size_t peak_at = SIZE_MAX;
    for (size_t tick = 0, i = 0; tick < log->ticks.count; tick++) {
        int64_t most = held;
        for (size_t end = first_of_tick(log, tick + 1); i < end; i++) {
            uint32_t step = log->entries.items[i] % HEAP_STEPS;
            int64_t size = sizes[log->entries.items[i] / HEAP_STEPS];
            held = saturated_sum(held, size & adds[step]);
            most = MAX(most, held);
            if (UNLIKELY(held > peak)) {
                peak = held;
                peak_at = i;
            }
            held = saturated_difference(held, size & takes[step]);
        }
        VEC_PUSH(&counter->points, (struct counter_point){log->ticks.items[tick].time, (double)most});
    }
    free(sizes);
    return peak_at;
}
