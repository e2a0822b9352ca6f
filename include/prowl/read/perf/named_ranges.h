// Names for ranges of addresses, from a plain list such as the kernel's or a JIT compiler's.
#ifndef PROWL_READ_PERF_NAMED_RANGES_H
#define PROWL_READ_PERF_NAMED_RANGES_H

#include "prowl/base/arena.h"

struct named_range {
    int64_t start;
    uint32_t size; // 0 if it reaches to the next start
    uint32_t rank; // where ranges overlap, the highest wins
    const char *name;
};

// A zeroed table is empty.
struct named_ranges {
    VEC(struct named_range) ranges;
    bool is_sorted;
    struct arena names;
};

void named_ranges_add(struct named_ranges *table, uint64_t start, uint64_t size, uint32_t rank,
                      struct span name);
// Empty if no range holds the address.
const char *named_ranges_find(struct named_ranges *table, uint64_t address);
void named_ranges_free(struct named_ranges *table);

#endif
