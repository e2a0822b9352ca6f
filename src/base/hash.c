#include "prowl/base/hash.h"

#include "prowl/base/fatal.h"
#include "prowl/base/limits.h"
#include "prowl/base/vec.h"

enum { FIRST_SLOTS = 16 };

static inline uint64_t word_at(const char *bytes) {
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

static inline uint64_t absorb(uint64_t lane, const char *bytes) {
    lane = (lane ^ word_at(bytes)) * UINT64_C(0x9e3779b97f4a7c15);
    return lane ^ (lane >> 32);
}

uint64_t hash_span(struct span bytes) {
    if (bytes.length < 8) {
        uint64_t word = 0;
        for (size_t i = 0; i < bytes.length; i++)
            word = word << 8 | (unsigned char)bytes.data[i];
        return hash_mix(word << 8, bytes.length);
    }
    // Two lanes, so that their multiplications overlap. The last word may repeat bytes.
    const char *at = bytes.data, *last = span_end(bytes) - 8;
    uint64_t even = bytes.length, odd = UINT64_C(0xd1342543de82ef95);
    for (; last - at >= 8; at += 16) {
        even = absorb(even, at);
        odd = absorb(odd, at + 8);
    }
    if (at < last)
        even = absorb(even, at);
    return hash_mix(even * 3, absorb(odd, last));
}

static void place(struct hash_index *index, struct hash_slot slot) {
    size_t at = slot.hash & index->mask;
    while (index->slots[at].id_plus_one)
        at = (at + 1) & index->mask;
    index->slots[at] = slot;
}

static bool has_room(size_t slots, size_t count) {
    return count <= slots / 8 * 5;
}

static void reserve(struct hash_index *index, size_t count) {
    if (count > LIMIT_IDS)
        fatal("the profile has more than %u distinct names, functions or stacks", LIMIT_IDS);
    if (index->slots && has_room(index->mask + 1, count))
        return;
    size_t slots = FIRST_SLOTS;
    while (!has_room(slots, count))
        slots *= 2;
    struct hash_index old = *index;
    index->slots = NEW_ARRAY(struct hash_slot, slots);
    index->mask = slots - 1;
    for (size_t i = 0; old.slots && i <= old.mask; i++)
        if (old.slots[i].id_plus_one)
            place(index, old.slots[i]);
    free(old.slots);
}

void hash_index_add(struct hash_index *index, uint64_t hash, uint32_t id) {
    reserve(index, ++index->count);
    place(index, (struct hash_slot){(uint32_t)hash, id + 1});
}

void hash_index_free(struct hash_index *index) {
    free(index->slots);
    *index = (struct hash_index){0};
}

uint32_t id_map_add(struct id_map *map, uint64_t key) {
    uint32_t id = (uint32_t)map->count++;
    map->keys = vec_reserve(map->keys, &map->capacity, map->count, sizeof key);
    map->keys[id] = key;
    hash_index_add(&map->index, hash_mix(0, key), id);
    return id;
}

void id_map_free(struct id_map *map) {
    hash_index_free(&map->index);
    free(map->keys);
    *map = (struct id_map){0};
}
