#include "prowl/base/strings.h"

static string_id find_hashed(const struct strings *pool, struct span text, uint64_t hash) {
    if (!text.length)
        return 0;
    struct hash_probe probe = hash_index_probe(&pool->index, hash);
    string_id id;
    while ((id = hash_probe_next(&probe)) != NO_ID && !span_equals(strings_span(pool, id), text))
        continue;
    return id;
}

string_id strings_find(const struct strings *pool, struct span text) {
    return find_hashed(pool, text, hash_span(text));
}

string_id strings_intern(struct strings *pool, struct span text) {
    return strings_intern_hashed(pool, text, hash_span(text));
}

string_id strings_intern_hashed(struct strings *pool, struct span text, uint64_t hash) {
    string_id id = find_hashed(pool, text, hash);
    if (id == NO_ID) {
        VEC_PUSH(&pool->spans, (struct span){arena_copy(&pool->bytes, text), text.length});
        id = (string_id)pool->spans.count;
        hash_index_add(&pool->index, hash, id);
    }
    return id;
}

struct strings strings_copy(const struct strings *pool) {
    struct strings copy = {.index = pool->index, .bytes = arena_share(&pool->bytes)};
    VEC_APPEND(&copy.spans, pool->spans.items, pool->spans.count);
    size_t size = (pool->index.mask + 1) * sizeof *pool->index.slots;
    if (pool->index.slots)
        copy.index.slots = memcpy(alloc_resize(NULL, size, 1), pool->index.slots, size);
    return copy;
}

void strings_free(struct strings *pool) {
    VEC_FREE(&pool->spans);
    hash_index_free(&pool->index);
    arena_free(&pool->bytes);
}
