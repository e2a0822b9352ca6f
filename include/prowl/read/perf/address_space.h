// What is mapped where in one process, or in the kernel.
#ifndef PROWL_READ_PERF_ADDRESS_SPACE_H
#define PROWL_READ_PERF_ADDRESS_SPACE_H

#include "prowl/base/span.h"
#include "prowl/base/vec.h"

struct mapping {
    uint64_t start, end;
    uint64_t offset; // of `start`, in the object
    uint32_t object;
};

struct address_space {
    VEC(struct mapping) mappings; // in order, and without overlaps
};

// Replaces what the mapping overlaps, as nothing records an unmapping.
void address_space_add(struct address_space *space, struct mapping mapping);
// NULL if the address is not mapped.
const struct mapping *address_space_find(const struct address_space *space, uint64_t address);

// A line of /proc/PID/maps: "START-END PERMISSIONS OFFSET DEVICE INODE PATH".
struct maps_line {
    struct mapping mapping; // without its object
    struct span path;       // may be empty
    bool is_code;
};

bool maps_line_parse(struct span line, struct maps_line *parsed);

#endif
