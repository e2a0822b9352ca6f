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
    uint32_t object : 29;
    bool returns : 1; // it is a return address, so its instruction lies before it
    bool is_symbolized : 1;
    uint32_t resolved; // the symbolizer's id if it is symbolized, else a frame
};

struct location_rule {
    const struct unwind_rule *rule;
    bool is_known;
};

struct perf_locations {
    struct perf_objects objects;
    VEC(struct location) list;
    struct hash_index index;
    VEC(struct location_rule) rules; // beside `list`, as far as any has been asked for
    size_t opened_count, resolved_count;
};

void perf_locations_init(struct perf_locations *locations, const struct perf_setup *setup);
uint32_t perf_locations_add(struct perf_locations *locations, struct location location, uint64_t hash);

static inline uint32_t perf_locations_intern(struct perf_locations *locations, uint32_t object,
                                             uint64_t offset, bool returns) {
    uint64_t hash = hash_mix((uint64_t)object << 40 | (uint64_t)returns << 39, offset);
    struct hash_probe probe = hash_index_probe(&locations->index, hash);
    for (uint32_t id; (id = hash_probe_next(&probe)) != NO_ID;) {
        const struct location *known = &locations->list.items[id];
        if (known->offset == offset && known->object == object && known->returns == returns)
            return id;
    }
    struct location location = {.offset = offset, .object = object & 0x1fffffff, .returns = returns};
    return perf_locations_add(locations, location, hash);
}

// How to unwind from a location; NULL if that is unknown.
const struct unwind_rule *perf_locations_rule(struct perf_locations *locations, uint32_t id);

// Opens the files of all that are new, as those of a container can't be reached once it has ended.
void perf_locations_open_files(struct perf_locations *locations);
// Names all that are new.
void perf_locations_resolve(struct perf_locations *locations);

// Of a location that has been named. Valid until more are added or named.
static inline struct frame_run perf_locations_frames(const struct perf_locations *locations, uint32_t id) {
    const struct location *location = &locations->list.items[id];
    return location->is_symbolized ? symbolizer_frames(locations->objects.symbolizer, location->resolved)
                                   : (struct frame_run){&location->resolved, 1};
}

void perf_locations_free(struct perf_locations *locations);

#endif
