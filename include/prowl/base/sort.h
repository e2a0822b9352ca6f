// Stable sorting. Both functions need a second array of the same size unless the input is in order.
#ifndef PROWL_BASE_SORT_H
#define PROWL_BASE_SORT_H

#include "prowl/base/common.h"

typedef int compare_function(const void *a, const void *b, void *context);

void sort_stable(void *items, size_t count, size_t size, compare_function *compare, void *context);

// Sorts ascending by the int64_t at `key_offset` in each item, in linear time.
void sort_by_key(void *items, size_t count, size_t size, size_t key_offset);

#define VEC_SORT(vec, compare, context)                                                                      \
    sort_stable((vec)->items, (vec)->count, sizeof *(vec)->items, compare, context)
#define VEC_SORT_BY(vec, type, member)                                                                       \
    sort_by_key((vec)->items, (vec)->count, sizeof(type), offsetof(type, member))

#endif
