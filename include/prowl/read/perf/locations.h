// The distinct places in code that a recording's stacks go through. Addresses are used again after dlclose
// and exec, so a location is an object and an offset. Each is named once, in a batch with others.
#ifndef PROWL_READ_PERF_LOCATIONS_H
#define PROWL_READ_PERF_LOCATIONS_H

#include "prowl/read/perf/objects.h"
#include "prowl/symbols/unwind.h"

// The location of every address that is not mapped.
#define LOCATION_UNKNOWN 0

struct location {
    uint64_t offset;
    uint32_t object;
    bool returns; // it is a return address, so its instruction lies before it
};

// Those of location L are `frames` from `starts[L]` up to `starts[L + 1]`, outermost first.
struct location_frames {
    id_vec starts, frames;
};

struct location_rule {
    const struct unwind_rule *rule;
    bool is_known;
};

struct perf_locations {
    struct perf_objects objects;
    VEC(struct location) list;
    struct hash_index indexes[2];    // by `returns`: callers are few, and often looked up
    VEC(struct location_rule) rules; // beside `list`, as far as any has been asked for
    size_t opened_count;
    struct location_frames named; // changes only in `perf_locations_resolve`
};

void perf_locations_init(struct perf_locations *locations, const struct perf_setup *setup);
// Starts fetching what is needed to intern it.
void perf_locations_expect(const struct perf_locations *locations, struct location location);
uint32_t perf_locations_intern(struct perf_locations *locations, struct location location);

// How to unwind from a location; NULL if that is unknown.
const struct unwind_rule *perf_locations_rule(struct perf_locations *locations, uint32_t id);

// Opens the files of all that are new, as those of a container can't be reached once it has ended.
void perf_locations_open_files(struct perf_locations *locations);
// Names all that are new.
void perf_locations_resolve(struct perf_locations *locations);

void perf_locations_free(struct perf_locations *locations);

#endif
