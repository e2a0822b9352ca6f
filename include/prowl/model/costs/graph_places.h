// What call graphs hold about one function, decoded by place.
#ifndef PROWL_MODEL_COSTS_GRAPH_PLACES_H
#define PROWL_MODEL_COSTS_GRAPH_PLACES_H

#include "prowl/model/costs/place.h"
#include "prowl/model/profile.h"

struct self_site {
    struct place place;
    int64_t self;
};

struct call_site {
    struct place place;
    uint32_t callee;
    int64_t inclusive, calls;
};

// Records as a part gives them: in any order, and a place may repeat.
struct graph_places {
    VEC(struct self_site) costs;
    VEC(struct call_site) calls;
    VEC(struct jump_site) jumps;
    bool overflowed;
};

// Appends what the call graph of one part says about a recorded function, in one event.
void graph_add_places(const struct profile *profile, uint32_t part, uint32_t function,
                      const struct event *event, struct graph_places *places);

#endif
