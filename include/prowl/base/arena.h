// Memory that never moves and is freed all at once. A zeroed arena is empty.
#ifndef PROWL_BASE_ARENA_H
#define PROWL_BASE_ARENA_H

#include "prowl/base/span.h"
#include "prowl/base/vec.h"

struct arena {
    VEC(struct arena_block *) blocks;
    char *next;
    size_t left;
};

// Uninitialised, and aligned for any integer or pointer.
void *arena_take(struct arena *arena, size_t size);
void *arena_duplicate(struct arena *arena, const void *bytes, size_t size);
// A terminated copy of `span`.
const char *arena_copy(struct arena *arena, struct span span);
// A second owner of all that it holds so far. Each may go on growing, and be freed, on a thread of its own.
struct arena arena_share(const struct arena *arena);
void arena_free(struct arena *arena);

#endif
