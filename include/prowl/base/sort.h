// Stable sorting, and bisection. A sort needs a second array of the same size unless the input is in order.
#ifndef PROWL_BASE_SORT_H
#define PROWL_BASE_SORT_H

#include "prowl/base/common.h"

#include <string.h>

typedef int compare_function(const void *a, const void *b, void *context);

void sort_stable(void *items, size_t count, size_t size, compare_function *compare, void *context);

// Sorts ascending by the int64_t at `key_offset` in each item, in linear time.
void sort_by_key(void *items, size_t count, size_t size, size_t key_offset);

#define VEC_SORT(vec, compare, context)                                                                      \
    sort_stable((vec)->items, (vec)->count, sizeof *(vec)->items, compare, context)
#define VEC_SORT_BY(vec, type, member)                                                                       \
    sort_by_key((vec)->items, (vec)->count, sizeof(type), offsetof(type, member))

static inline int64_t sort_key_at(const void *item, size_t offset) {
    int64_t key;
    memcpy(&key, (const char *)item + offset, sizeof key);
    return key;
}

// In items sorted by that key: the first index from `low` on whose key is at least `key`, or `count`.
static inline size_t sort_first_from(const void *items, size_t low, size_t count, size_t size,
                                     size_t key_offset, int64_t key) {
    for (size_t high = count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (sort_key_at(items, middle * size + key_offset) < key)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

#define VEC_FIRST_FROM(vec, low, type, member, key)                                                          \
    sort_first_from((vec)->items, low, (vec)->count, sizeof(type), offsetof(type, member), key)

#endif
