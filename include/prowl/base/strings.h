// Interned strings: equal text has equal ids. A zeroed pool is empty. Id 0 is always "".
#ifndef PROWL_BASE_STRINGS_H
#define PROWL_BASE_STRINGS_H

#include "prowl/base/arena.h"
#include "prowl/base/hash.h"

typedef uint32_t string_id;

struct strings {
    VEC(struct span) spans; // string N is item N - 1
    struct hash_index index;
    struct arena bytes;
};

string_id strings_intern(struct strings *pool, struct span text);
// Likewise, where `hash_span(text)` is known already.
string_id strings_intern_hashed(struct strings *pool, struct span text, uint64_t hash);
// NO_ID if the text was never interned.
string_id strings_find(const struct strings *pool, struct span text);
// A pool of its own with the same ids, which shares the bytes of the text.
struct strings strings_copy(const struct strings *pool);
void strings_free(struct strings *pool);

// One more than the largest id.
static inline size_t strings_count(const struct strings *pool) {
    return pool->spans.count + 1;
}

// The text is terminated, and stays where it is until the pool is freed.
static inline struct span strings_span(const struct strings *pool, string_id id) {
    return id ? pool->spans.items[id - 1] : SPAN("");
}

static inline const char *strings_get(const struct strings *pool, string_id id) {
    return strings_span(pool, id).data;
}

#endif
