#include "prowl/base/arena.h"

// Blocks double, so that a small arena stays small.
enum { FIRST_BLOCK_BYTES = 4096, MOST_DOUBLINGS = 8 };

void *arena_take(struct arena *arena, size_t size) {
    if (!arena->next || size > arena->left) {
        arena->left = MAX(size, (size_t)FIRST_BLOCK_BYTES << MIN(arena->blocks.count, MOST_DOUBLINGS));
        arena->next = alloc_resize(NULL, arena->left, 1);
        VEC_PUSH(&arena->blocks, arena->next);
    }
    arena->next += size;
    arena->left -= size;
    return arena->next - size;
}

const char *arena_copy(struct arena *arena, struct span span) {
    char *copy = arena_take(arena, span.length + 1);
    if (span.length)
        memcpy(copy, span.data, span.length);
    copy[span.length] = '\0';
    return copy;
}

void arena_free(struct arena *arena) {
    VEC_EACH (char *, block, &arena->blocks)
        free(*block);
    free(arena->blocks.items);
    *arena = (struct arena){0};
}
