// Self costs and calls summed by site, for producers that write a block for every call.
#ifndef PROWL_READ_CALLGRIND_SUMS_H
#define PROWL_READ_CALLGRIND_SUMS_H

#include "prowl/model/graph.h"

struct summed_site {
    struct packed_names names;
    struct position position;
    enum packed_kind kind;
};

// Zeroed but for `event_count`, it is empty.
struct sums {
    size_t event_count;
    VEC(struct summed_site) sites;
    VEC(int64_t) values; // by site, as in a cost table
    VEC(bool) added;     // by site: whether it has been added to since the last move
    id_vec merged_as;    // by site that has been moved: the one that it goes to
    struct hash_index index;
    struct cost_marks marks;
    bool nears_overflow; // so that adding needs checking
};

// The site's id, added if new.
uint32_t sums_site(struct sums *sums, enum packed_kind kind, struct packed_names names,
                   struct position position);

// `values` are those of a record of the site's kind.
void sums_add(struct sums *sums, uint32_t site, const int64_t *values, size_t count);
// Moves the values of `from`, whose sites stay. `ids` gives the functions and files that its numbers stand
// for.
void sums_move(struct sums *into, struct sums *from, const uint32_t *ids);
void sums_add_to_graph(const struct sums *sums, struct profile *profile, struct graph *graph);
// Leaves it empty.
void sums_free(struct sums *sums);

#endif
