// Stacks of bare addresses, which get their names from the copy of /proc/PID/maps that follows them.
#ifndef PROWL_READ_ALLOCATORS_DUMP_H
#define PROWL_READ_ALLOCATORS_DUMP_H
#include "prowl/read/lines.h"
#include "prowl/read/samples/sampling.h"

enum { DUMP_EVENTS = 4 };

struct dump_costs {
    int64_t values[DUMP_EVENTS];
};

// Start one with `sampling`, `is_heap` and `events`.
struct dump {
    struct sampling sampling;
    bool is_heap;                 // else a stack starts at the sampled instruction, not at a return address
    uint32_t events[DUMP_EVENTS]; // some may be NO_ID; the first that is not is the default
    struct id_map address_ids;
    VEC(struct dump_address) addresses; // beside `address_ids`
    id_vec stack;                       // the addresses of the one being read
    struct strings stacks;              // each "string" is such a list, so that repeats take no memory
    VEC(struct dump_costs) costs;       // by id in `stacks`
};

// Adds the next address of a stack, from the innermost on. False after refusing the file.
bool dump_add_address(struct dump *dump, uint64_t address);
void dump_end_stack(struct dump *dump, struct dump_costs costs);

// Adds a stack that the file names itself, innermost first.
void dump_add_frames(struct dump *dump, const uint32_t *frames, size_t depth, struct dump_costs costs);

// Takes the rest of the lines as the mappings, adds the stacks to the profile, and frees the dump.
void dump_finish(struct dump *dump, struct lines *lines);

#endif
