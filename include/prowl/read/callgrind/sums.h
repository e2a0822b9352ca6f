// Self costs and calls summed by site, for producers that write a block for every call.
#ifndef PROWL_READ_CALLGRIND_SUMS_H
#define PROWL_READ_CALLGRIND_SUMS_H

#include "prowl/base/hash.h"
#include "prowl/model/packed.h"

struct summed_site {
    struct packed_names names;
    struct position position;
    enum packed_kind kind;
};

// Zeroed but for `width`, it is empty.
struct sums {
    size_t width; // values for each site: enough for a call
    VEC(struct summed_site) sites;
    VEC(int64_t) values;
    struct hash_index index;
    struct packed_marks marks;
};

// Only for `sums_add`.
uint32_t sums_add_site(struct sums *sums, struct summed_site site, uint64_t hash);

ALWAYS_INLINE void sums_add(struct sums *sums, enum packed_kind kind, struct packed_names names,
                            struct position position, const int64_t *values, size_t count) {
    uint64_t hash = hash_mix(id_pair(names.function, names.target) * 31 + position.address,
                             (position.line + id_pair(names.file, 0)) * 8191);
    struct hash_probe probe = hash_index_probe(&sums->index, hash);
    uint32_t id;
    while ((id = hash_probe_next(&probe)) != NO_ID) {
        const struct summed_site *known = &sums->sites.items[id];
        if (known->names.function == names.function && known->position.line == position.line &&
            known->names.target == names.target && known->names.file == names.file &&
            known->position.address == position.address && known->kind == kind)
            break;
    }
    if (UNLIKELY(id == NO_ID))
        id = sums_add_site(sums, (struct summed_site){names, position, kind}, hash);
    int64_t *sum = sums->values.items + id * sums->width;
    for (size_t i = 0; i < count; i++) {
        if (kind == PACKED_SELF && UNLIKELY(values[i] < 0))
            sums->marks.negative |= packed_mark_bit(i);
        checked_add(&sum[i], values[i], &sums->marks.overflowed);
    }
}

// Adds all of `from`, with `ids` giving the functions and files that its numbers stand for.
void sums_merge(struct sums *into, const struct sums *from, const uint32_t *ids);
void sums_write(const struct sums *sums, struct packed_writer *writer);
// Leaves it empty.
void sums_free(struct sums *sums);

#endif
