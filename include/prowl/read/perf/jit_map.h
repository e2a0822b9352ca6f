// The names that a JIT compiler lists in /tmp/perf-PID.map. The file may still be growing.
#ifndef PROWL_READ_PERF_JIT_MAP_H
#define PROWL_READ_PERF_JIT_MAP_H

#include "prowl/read/perf/named_ranges.h"
#include "prowl/symbols/finder.h"

#include <stdio.h>

// Start one as `{.pid = pid}`.
struct jit_map {
    int32_t pid;
    FILE *file; // open while the process runs, as a container's can't be found after that
    bool is_complete;
    struct named_ranges names;
};

// Looks for the file if it has not been found yet, and reads the lines that are new.
void jit_map_update(struct jit_map *map, struct finder *finder);
void jit_map_free(struct jit_map *map);

#endif
