// Self costs and calls summed by site, for producers that write a block for every call.
#ifndef PROWL_READ_CALLGRIND_SUMS_H
#define PROWL_READ_CALLGRIND_SUMS_H

#include "prowl/model/graph.h"

struct summed_site {
    struct packed_names names;
    struct position position;
    enum packed_kind kind;
    uint32_t merged_as; // its site in the sums that these are moved to; NO_ID until then
};

// Zeroed but for `event_count`, it is empty.
struct sums {
    size_t event_count;
    VEC(struct summed_site) sites;
    VEC(int64_t) values; // by site: whether it is among `added`, then as in a cost table
    id_vec added;        // the sites added to since the last move; it has room for all, and one more
    struct hash_index index;
    struct cost_marks marks;
};

// The site's id, added if new.
uint32_t sums_site(struct sums *sums, enum packed_kind kind, struct packed_names names,
                   struct position position);

// A site's count of calls and its costs, to add to.
ALWAYS_INLINE int64_t *sums_at(struct sums *sums, uint32_t site) {
    int64_t *values = sums->values.items + site * (sums->event_count + 2);
    sums->added.items[sums->added.count] = site;
    sums->added.count += !values[0];
    values[0] = true;
    return values + 1;
}

// `values` are those of a record of the site's kind.
void sums_add(struct sums *sums, uint32_t site, const int64_t *values, size_t count);
// Moves the values of `from`, whose sites stay. `ids` gives the functions and files that its numbers stand
// for.
void sums_move(struct sums *into, struct sums *from, const uint32_t *ids);
void sums_add_to_graph(const struct sums *sums, struct profile *profile, struct graph *graph);
// Leaves it empty.
void sums_free(struct sums *sums);

#endif
