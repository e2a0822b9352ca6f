// Hash functions, an index over rows stored elsewhere, and a map from integers to ids.
#ifndef PROWL_BASE_HASH_H
#define PROWL_BASE_HASH_H

#include "prowl/base/span.h"

static inline uint64_t hash_mix(uint64_t state, uint64_t value) {
    uint64_t mixed = (state ^ value) * UINT64_C(0x9e3779b97f4a7c15);
    mixed = (mixed ^ (mixed >> 32)) * UINT64_C(0xd1342543de82ef95);
    return mixed ^ (mixed >> 29);
}

uint64_t hash_span(struct span bytes);

// Two ids as one key.
static inline uint64_t id_pair(uint32_t high, uint32_t low) {
    return (uint64_t)high << 32 | low;
}

struct hash_slot {
    uint32_t hash;
    uint32_t id_plus_one; // 0 in a free slot
};

// Finds rows by hash; the caller compares them. A zeroed index is empty.
struct hash_index {
    struct hash_slot *slots;
    size_t mask, count;
};

struct hash_probe {
    const struct hash_index *index;
    uint32_t hash;
    size_t at;
};

static inline struct hash_probe hash_index_probe(const struct hash_index *index, uint64_t hash) {
    return (struct hash_probe){index, (uint32_t)hash, (uint32_t)hash};
}

// The next id that was added with the probe's hash, or NO_ID.
static inline uint32_t hash_probe_next(struct hash_probe *probe) {
    while (probe->index->slots) {
        struct hash_slot slot = probe->index->slots[probe->at++ & probe->index->mask];
        if (slot.hash == probe->hash || !slot.id_plus_one)
            return slot.id_plus_one - 1;
    }
    return NO_ID;
}

// Starts fetching the slot for a probe that is soon to come.
ALWAYS_INLINE void hash_index_prefetch(const struct hash_index *index, uint64_t hash) {
    if (index->slots)
        __builtin_prefetch(&index->slots[(uint32_t)hash & index->mask]);
}

// Fatal past LIMIT_IDS rows.
void hash_index_add(struct hash_index *index, uint64_t hash, uint32_t id);
void hash_index_free(struct hash_index *index);

// Numbers distinct keys 0, 1, 2… in order of arrival; values go in a vector beside it. A zeroed map is empty.
struct id_map {
    struct hash_index index;
    uint64_t *keys; // by id
    size_t count, capacity;
};

// The key's id, or NO_ID.
static inline uint32_t id_map_find(const struct id_map *map, uint64_t key) {
    struct hash_probe probe = hash_index_probe(&map->index, hash_mix(0, key));
    uint32_t id;
    while ((id = hash_probe_next(&probe)) != NO_ID && map->keys[id] != key)
        continue;
    return id;
}

// Adds a key that is not in the map.
uint32_t id_map_add(struct id_map *map, uint64_t key);

// The key's id. A new key gets the count from before the call.
static inline uint32_t id_map_intern(struct id_map *map, uint64_t key) {
    uint32_t id = id_map_find(map, key);
    return id != NO_ID ? id : id_map_add(map, key);
}

void id_map_free(struct id_map *map);

#endif
