// Self costs and calls summed by site, for producers that write a block for every call.
#ifndef PROWL_READ_CALLGRIND_SUMS_H
#define PROWL_READ_CALLGRIND_SUMS_H

#include "prowl/base/hash.h"
#include "prowl/model/facts.h"

struct summed_site {
    struct fact_site site;
    enum fact_kind kind;
};

// Zeroed but for `width`, it is empty.
struct sums {
    size_t width; // values for each site: enough for a call
    VEC(struct summed_site) sites;
    VEC(int64_t) values;
    struct hash_index index;
    bool overflowed;
};

// Only for `sums_add`.
uint32_t sums_add_site(struct sums *sums, enum fact_kind kind, struct fact_site site, uint64_t hash);

ALWAYS_INLINE void sums_add(struct sums *sums, enum fact_kind kind, const struct fact_site *site,
                            const int64_t *values, size_t count) {
    uint64_t hash = hash_mix(id_pair(site->function, site->target) * 31 + site->address,
                             id_pair(site->line, site->file) << 12);
    struct hash_probe probe = hash_index_probe(&sums->index, hash);
    uint32_t id;
    while ((id = hash_probe_next(&probe)) != NO_ID) {
        const struct summed_site *known = &sums->sites.items[id];
        if (known->site.function == site->function && known->site.line == site->line &&
            known->site.target == site->target && known->site.file == site->file &&
            known->site.address == site->address && known->kind == kind)
            break;
    }
    if (id == NO_ID)
        id = sums_add_site(sums, kind, *site, hash);
    int64_t *sum = sums->values.items + id * sums->width;
    for (size_t i = 0; i < count; i++)
        checked_add(&sum[i], values[i], &sums->overflowed);
}

// Adds all of `from`, with `ids` giving the functions and files that its numbers stand for.
void sums_merge(struct sums *into, const struct sums *from, const uint32_t *ids);
struct fact_batch sums_pack(const struct sums *sums);
// Leaves it empty.
void sums_free(struct sums *sums);

#endif
