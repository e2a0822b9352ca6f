#include "prowl/read/perf/named_ranges.h"

#include "prowl/base/sort.h"

// How many ranges before an address may still cover it. A JIT compiler reuses its memory.
enum { MOST_OVERLAPS = 256 };

void named_ranges_add(struct named_ranges *table, uint64_t start, uint64_t size, uint32_t rank,
                      struct span name) {
    VEC_PUSH(&table->ranges, (struct named_range){(int64_t)start, (uint32_t)MIN(size, UINT32_MAX), rank,
                                                  arena_copy(&table->names, name)});
    table->is_sorted = false;
}

const char *named_ranges_find(struct named_ranges *table, uint64_t address) {
    if (!table->is_sorted)
        VEC_SORT_BY(&table->ranges, struct named_range, start);
    table->is_sorted = true;
    const struct named_range *ranges = table->ranges.items, *best = NULL;
    size_t after = VEC_FIRST_FROM(&table->ranges, 0, struct named_range, start, (int64_t)(address + 1));
    for (size_t i = after; i-- > 0 && after - i <= MOST_OVERLAPS;) {
        const struct named_range *range = &ranges[i];
        if (!range->size && range->start != ranges[after - 1].start)
            break;
        if ((!range->size || address - (uint64_t)range->start < range->size) &&
            (!best || range->rank >= best->rank))
            best = range;
    }
    return best ? best->name : "";
}

void named_ranges_free(struct named_ranges *table) {
    VEC_FREE(&table->ranges);
    arena_free(&table->names);
}
