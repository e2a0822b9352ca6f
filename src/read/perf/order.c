#include "prowl/read/perf/order.h"

#include "prowl/base/sort.h"

// Above the longest record that the kernel writes.
enum { BLOCK_BYTES = 256 << 10 };
enum { PREFETCH_AHEAD = 4, PREFETCH_BYTES = 320, CACHE_LINE_BYTES = 64 };

static void start_block(struct perf_order *order) {
    if (order->blocks.count && !order->blocks.items[order->filling].waiting) {
        order->blocks.items[order->filling].used = 0;
    } else if (order->free_blocks.count) {
        order->filling = order->free_blocks.items[--order->free_blocks.count];
        order->blocks.items[order->filling].used = 0;
    } else {
        order->filling = (uint32_t)order->blocks.count;
        VEC_PUSH(&order->blocks, (struct order_block){.bytes = alloc_resize(NULL, BLOCK_BYTES, 1)});
    }
}

void perf_order_add(struct perf_order *order, int64_t time, const struct perf_record *record) {
    struct span body = record->body.rest;
    if (!order->blocks.count || order->blocks.items[order->filling].used + body.length > BLOCK_BYTES)
        start_block(order);
    struct order_block *block = &order->blocks.items[order->filling];
    memcpy(block->bytes + block->used, body.data, body.length);
    VEC_PUSH(&order->queue,
             (struct queued_record){time, order->filling, (uint32_t)block->used, (uint32_t)body.length,
                                    (uint16_t)record->type, record->misc});
    block->used += body.length;
    block->waiting++;
    order->newest = MAX(order->newest, time);
    order->swapped = record->body.swapped;
}

void perf_order_release(struct perf_order *order, int64_t limit) {
    order->limit = limit;
    VEC_SORT_BY(&order->queue, struct queued_record, time);
}

bool perf_order_take(struct perf_order *order, struct perf_record *record) {
    if (order->next == order->queue.count || order->queue.items[order->next].time > order->limit) {
        order->queue.count -= order->next;
        if (order->next)
            memmove(order->queue.items, order->queue.items + order->next,
                    order->queue.count * sizeof *order->queue.items);
        order->next = 0;
        return false;
    }
    if (order->next + PREFETCH_AHEAD < order->queue.count) {
        const struct queued_record *soon = &order->queue.items[order->next + PREFETCH_AHEAD];
        for (size_t at = 0; at < MIN(soon->length, PREFETCH_BYTES); at += CACHE_LINE_BYTES)
            __builtin_prefetch(order->blocks.items[soon->block].bytes + soon->offset + at);
    }
    const struct queued_record *queued = &order->queue.items[order->next++];
    struct order_block *block = &order->blocks.items[queued->block];
    if (!--block->waiting && queued->block != order->filling)
        VEC_PUSH(&order->free_blocks, queued->block);
    *record = (struct perf_record){queued->type,
                                   queued->misc,
                                   {.rest = {block->bytes + queued->offset, queued->length}, order->swapped}};
    return true;
}

void perf_order_free(struct perf_order *order) {
    VEC_EACH (struct order_block, block, &order->blocks)
        free(block->bytes);
    VEC_FREE(&order->blocks);
    VEC_FREE(&order->free_blocks);
    VEC_FREE(&order->queue);
}
