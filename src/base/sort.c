#include "prowl/base/sort.h"

#include "prowl/base/alloc.h"

#include <stdlib.h>
#include <string.h>

enum { RADIX_BITS = 11, RADIX = 1 << RADIX_BITS, RADIX_WORTHWHILE = 256, LONG_RUN = 1024 };

struct order {
    size_t size;
    compare_function *compare;
    void *context;
};

// Constant sizes let the compiler inline the commonest copies.
static inline void copy_item(char *to, const char *from, size_t size) {
    if (size == 4)
        memcpy(to, from, 4);
    else if (size == 16)
        memcpy(to, from, 16);
    else if (size == 24)
        memcpy(to, from, 24);
    else
        memcpy(to, from, size);
}

static void merge(const struct order *order, char *to, const char *left, const char *middle,
                  const char *right, const char *end) {
    for (; left < middle && right < end; to += order->size) {
        const char **next = order->compare(right, left, order->context) < 0 ? &right : &left;
        copy_item(to, *next, order->size);
        *next += order->size;
    }
    memcpy(to, left, (size_t)(middle - left));
    memmove(to + (middle - left), right, (size_t)(end - right));
}

// Passes alternate between the caller's array and a spare one, so the result may be in either.
static void settle(void *items, char *result, char *other, size_t bytes) {
    if (result == items) {
        free(other);
        return;
    }
    memcpy(items, result, bytes);
    free(result);
}

void sort_stable(void *items, size_t count, size_t size, compare_function *compare, void *context) {
    char *from = items;
    size_t bytes = count * size, sorted = size;
    while (sorted < bytes && compare(from + sorted - size, from + sorted, context) <= 0)
        sorted += size;
    if (sorted >= bytes)
        return;
    const struct order order = {size, compare, context};
    char *to = alloc_resize(NULL, count, size);
    for (size_t run = size; run < bytes; run *= 2) {
        for (size_t at = 0; at < bytes; at += 2 * run)
            merge(&order, to + at, from + at, from + MIN(at + run, bytes), from + MIN(at + run, bytes),
                  from + MIN(at + 2 * run, bytes));
        char *merged = to;
        to = from;
        from = merged;
    }
    settle(items, from, to, bytes);
}

static int compare_keys(const void *a, const void *b, void *offset) {
    return COMPARE(sort_key_at(a, *(size_t *)offset), sort_key_at(b, *(size_t *)offset));
}

// Buffers that were flushed out of turn leave long runs that overlap a little. Only the overlaps are moved.
// Gives up, with equal keys still in their order, once those add up to all the items.
static bool merge_runs(char *items, size_t count, size_t size, size_t key_offset) {
    const struct order order = {size, compare_keys, &key_offset};
    for (size_t start = 0, end = 1, moved = 0; start < count; start = end++) {
        while (end < count && compare_keys(items + (end - 1) * size, items + end * size, &key_offset) <= 0)
            end++;
        size_t first =
            sort_first_from(items, 0, start, size, key_offset, sort_key_at(items + start * size, key_offset));
        moved += start - first;
        if (moved > count)
            return false;
        size_t bytes = (start - first) * size;
        char *left = memcpy(alloc_resize(NULL, bytes, 1), items + first * size, bytes);
        merge(&order, items + first * size, left, left + bytes, items + start * size, items + end * size);
        free(left);
    }
    return true;
}

void sort_by_key(void *items, size_t count, size_t size, size_t key_offset) {
    if (count < RADIX_WORTHWHILE) {
        sort_stable(items, count, size, compare_keys, &key_offset);
        return;
    }
    char *from = items;
    size_t bytes = count * size;
    int64_t least = INT64_MAX, most = INT64_MIN, last = INT64_MIN;
    size_t descents = 0;
    for (size_t at = 0; at < bytes; at += size) {
        int64_t key = sort_key_at(from + at, key_offset);
        descents += key < last;
        last = key;
        least = MIN(least, key);
        most = MAX(most, key);
    }
    if (!descents || (descents < count / LONG_RUN && merge_runs(from, count, size, key_offset)))
        return;
    uint64_t base = (uint64_t)least, range = (uint64_t)most - base;
    char *to = alloc_resize(NULL, count, size);
    for (unsigned shift = 0; shift < 64 && range >> shift; shift += RADIX_BITS) {
        size_t place[RADIX + 1] = {0};
        for (size_t at = 0; at < bytes; at += size)
            place[(((uint64_t)sort_key_at(from + at, key_offset) - base) >> shift) % RADIX + 1]++;
        for (size_t digit = 1; digit < RADIX; digit++)
            place[digit] += place[digit - 1];
        for (size_t at = 0; at < bytes; at += size) {
            size_t digit = (((uint64_t)sort_key_at(from + at, key_offset) - base) >> shift) % RADIX;
            copy_item(to + place[digit]++ * size, from + at, size);
        }
        char *distributed = to;
        to = from;
        from = distributed;
    }
    settle(items, from, to, bytes);
}
