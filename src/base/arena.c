#include "prowl/base/arena.h"

#include <stdatomic.h>

// Blocks double, so that a small arena stays small.
enum { FIRST_BLOCK_BYTES = 4096, MOST_DOUBLINGS = 10 };

struct arena_block {
    atomic_size_t owners;
    _Alignas(uint64_t) char bytes[];
};

static void *take(struct arena *arena, size_t size, size_t alignment) {
    size_t gap = -(uintptr_t)arena->next % alignment;
    if (!arena->next || gap + size > arena->left) {
        size_t bytes = MAX(sizeof(struct arena_block) + size,
                           (size_t)FIRST_BLOCK_BYTES << MIN(arena->blocks.count, MOST_DOUBLINGS));
        struct arena_block *block = alloc_block(bytes);
        atomic_init(&block->owners, 1);
        VEC_PUSH(&arena->blocks, block);
        arena->next = block->bytes;
        arena->left = bytes - sizeof *block;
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

struct arena arena_share(const struct arena *arena) {
    struct arena shared = {0};
    for (size_t i = 0; i < arena->blocks.count; i++) {
        arena->blocks.items[i]->owners++;
        VEC_PUSH(&shared.blocks, arena->blocks.items[i]);
    }
    return shared;
}

void arena_free(struct arena *arena) {
    for (size_t i = 0; i < arena->blocks.count; i++)
        if (--arena->blocks.items[i]->owners == 0)
            free(arena->blocks.items[i]);
    free(arena->blocks.items);
    *arena = (struct arena){0};
}
