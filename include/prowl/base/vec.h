// Typed growable arrays. A zeroed vector is empty. The macros evaluate `vec` more than once.
#ifndef PROWL_BASE_VEC_H
#define PROWL_BASE_VEC_H

#include "prowl/base/alloc.h"

#include <stdlib.h>

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and declarations
#define VEC(type)                                                                                            \
    struct {                                                                                                 \
        type *items;                                                                                         \
        size_t count, capacity;                                                                              \
    }

// Visits each item through `pointer`. The body must not grow the vector.
#define VEC_EACH(type, pointer, vec)                                                                         \
    for (type *pointer = (vec)->items; pointer && pointer != (vec)->items + (vec)->count; pointer++)
// NOLINTEND(bugprone-macro-parentheses)

#define VEC_RESERVE(vec, wanted)                                                                             \
    ((vec)->items = vec_reserve((vec)->items, &(vec)->capacity, wanted, sizeof *(vec)->items))
// Appends a value, which must not refer to the vector itself.
#define VEC_PUSH(vec, ...) (VEC_RESERVE(vec, (vec)->count + 1), (vec)->items[(vec)->count++] = (__VA_ARGS__))
// Appends `added` items, which must not lie in the vector itself.
#define VEC_APPEND(vec, from, added)                                                                         \
    ((vec)->items =                                                                                          \
         vec_append((vec)->items, &(vec)->count, &(vec)->capacity, from, added, sizeof *(vec)->items))

// Sets the count; new items are zero.
#define VEC_RESIZE(vec, wanted)                                                                              \
    ((vec)->items = vec_resize((vec)->items, &(vec)->count, &(vec)->capacity, wanted, sizeof *(vec)->items))
#define VEC_LAST(vec) (&(vec)->items[(vec)->count - 1])
#define VEC_FREE(vec) (free((vec)->items), (vec)->items = NULL, (vec)->count = (vec)->capacity = 0)

typedef VEC(uint32_t) id_vec;
// Strings that the vector owns.
typedef VEC(char *) string_vec;

bool id_vec_contains(const id_vec *ids, uint32_t id);
// Reverses the ids from `first` on.
void id_vec_reverse(id_vec *ids, size_t first);
void string_vec_free(string_vec *strings);

NEVER_NULL void *vec_grow(void *items, size_t *capacity, size_t wanted, size_t size);
NEVER_NULL void *vec_append(void *items, size_t *count, size_t *capacity, const void *from, size_t added,
                            size_t size);
NEVER_NULL void *vec_resize(void *items, size_t *count, size_t *capacity, size_t wanted, size_t size);

static inline void *vec_reserve(void *items, size_t *capacity, size_t wanted, size_t size) {
    return items && wanted <= *capacity ? items : vec_grow(items, capacity, wanted, size);
}

#endif
