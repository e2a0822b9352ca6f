// Puts records in time order. perf drains one CPU's buffer after another, so a sample may be written before
// the mapping that it lies in. Records of the same time keep their order.
#ifndef PROWL_READ_PERF_ORDER_H
#define PROWL_READ_PERF_ORDER_H

#include "prowl/base/vec.h"
#include "prowl/read/perf/records.h"

struct order_block {
    char *bytes;
    size_t used, waiting;
};

struct queued_record {
    int64_t time;
    uint32_t block, offset, length;
    uint16_t type, misc;
};

// A zeroed queue is empty.
struct perf_order {
    VEC(struct queued_record) queue;
    size_t next; // those before it have been taken
    int64_t newest, limit;
    VEC(struct order_block) blocks;
    id_vec free_blocks;
    uint32_t filling;
    bool swapped;
};

// Copies one of the kernel's records. Not between `perf_order_release` and the last `perf_order_take`.
void perf_order_add(struct perf_order *order, int64_t time, const struct perf_record *record);

// Lets the records up to that time be taken.
void perf_order_release(struct perf_order *order, int64_t limit);
// The oldest of those, which lasts until the next is added.
bool perf_order_take(struct perf_order *order, struct perf_record *record);
void perf_order_free(struct perf_order *order);

#endif
