#include "prowl/base/vec.h"

#include <string.h>

void *vec_grow(void *items, size_t *capacity, size_t wanted, size_t size) {
    *capacity = MAX(wanted, *capacity + *capacity / 2 + 2);
    return alloc_resize(items, *capacity, size);
}

void *vec_append(void *items, size_t *count, size_t *capacity, const void *from, size_t added, size_t size) {
    char *bytes = vec_reserve(items, capacity, *count + added, size);
    if (added)
        memcpy(bytes + *count * size, from, added * size);
    *count += added;
    return bytes;
}

void *vec_resize(void *items, size_t *count, size_t *capacity, size_t wanted, size_t size) {
    char *bytes = vec_reserve(items, capacity, wanted, size);
    if (wanted > *count)
        memset(bytes + *count * size, 0, (wanted - *count) * size);
    *count = wanted;
    return bytes;
}

void string_vec_free(string_vec *strings) {
    VEC_EACH (char *, string, strings)
        free(*string);
    VEC_FREE(strings);
}

bool id_vec_contains(const id_vec *ids, uint32_t id) {
    for (size_t i = 0; i < ids->count; i++)
        if (ids->items[i] == id)
            return true;
    return false;
}

void id_vec_reverse(id_vec *ids, size_t first) {
    for (size_t end = ids->count; first + 1 < end; first++, end--) {
        uint32_t id = ids->items[first];
        ids->items[first] = ids->items[end - 1];
        ids->items[end - 1] = id;
    }
}
