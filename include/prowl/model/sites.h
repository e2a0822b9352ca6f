// One function's costs by place: line and instruction, call site and jump. Computed when it is shown.
#ifndef PROWL_MODEL_SITES_H
#define PROWL_MODEL_SITES_H

#include "prowl/model/costs.h"

// Unknown fields are 0.
struct place {
    string_id file;
    uint32_t line;
    uint64_t address; // as the object's own symbol table has it
};

struct site_cost {
    struct place place;
    int64_t self;
};

struct call_site {
    struct place place;
    uint32_t callee;
    int64_t inclusive, calls;
};

struct jump_site {
    struct place from, to;
    uint32_t to_function;
    bool conditional;
    int64_t taken, executed; // equal for an unconditional jump
};

// Facts as a part gives them: in any order, and a place may repeat.
struct site_facts {
    VEC(struct site_cost) costs;
    VEC(struct call_site) calls;
    VEC(struct jump_site) jumps;
    bool overflowed;
    bool unavailable; // the profile changed on disk, so its lines can't be read again
};

// Appends what the graph facts of one part say about a recorded function, in one event.
void graph_add_sites(const struct profile *profile, uint32_t part, uint32_t function, uint32_t event,
                     struct site_facts *facts);

#endif
