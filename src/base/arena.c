#include "prowl/base/arena.h"

// Blocks double, so that a small arena stays small.
enum { FIRST_BLOCK_BYTES = 4096, MOST_DOUBLINGS = 10 };

static void *take(struct arena *arena, size_t size, size_t alignment) {
    size_t gap = -(uintptr_t)arena->next % alignment;
    if (!arena->next || gap + size > arena->left) {
        arena->left = MAX(size, (size_t)FIRST_BLOCK_BYTES << MIN(arena->blocks.count, MOST_DOUBLINGS));
        arena->next = alloc_block(arena->left);
        VEC_PUSH(&arena->blocks, arena->next);
        gap = 0;
    }
    arena->next += gap + size;
    arena->left -= gap + size;
    return arena->next - size;
}

void *arena_take(struct arena *arena, size_t size) {
    return take(arena, size, sizeof(uint64_t));
}

void *arena_duplicate(struct arena *arena, const void *bytes, size_t size) {
    return memcpy(arena_take(arena, size), bytes, size);
}

const char *arena_copy(struct arena *arena, struct span span) {
    char *copy = take(arena, span.length + 1, 1);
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
