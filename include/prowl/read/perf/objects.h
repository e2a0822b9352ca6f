// What a recording's mappings hold: files, the kernel, modules or compiled code, each named in its own way.
#ifndef PROWL_READ_PERF_OBJECTS_H
#define PROWL_READ_PERF_OBJECTS_H

#include "prowl/read/perf/address_space.h"
#include "prowl/read/perf/jit_map.h"
#include "prowl/read/perf/kernel.h"
#include "prowl/read/symbolizer.h"

enum object_kind {
    OBJECT_KIND_NAMELESS,
    OBJECT_KIND_FILE,
    OBJECT_KIND_KERNEL,
    OBJECT_KIND_MODULE,
    OBJECT_KIND_JIT,
    OBJECT_KIND_FUNCTION, // one that the kernel made, as for BPF; the path is its name
};

struct recorded_mapping {
    int32_t pid;
    bool in_kernel;
    uint64_t start, length, offset;
    struct span path;
    struct span build_id; // raw; empty if the record has none
};

struct mapping_owner {
    int32_t pid;
    uint64_t start, end;
};

struct mapped_object {
    enum object_kind kind;
    string_id path;       // in the profile
    struct span build_id; // raw
    struct embedded_file *embedded;
    struct jit_map *jit;
    uint32_t file;                       // the symbolizer's id, once that is needed; else NO_ID
    struct mapping_owner oldest, newest; // either may have ended by the time its file is sought
};

// Object 0 stands for all addresses that are not mapped.
struct perf_objects {
    const struct perf_setup *setup;
    struct symbolizer *symbolizer;
    struct perf_kernel kernel;
    struct strings keys;
    VEC(struct mapped_object) list; // by id in `keys`
    struct id_map children;
    id_vec parents; // pids, beside `children`
};

void perf_objects_init(struct perf_objects *objects, const struct perf_setup *setup);
// A process that has ended may have had the same files as its parent.
void perf_objects_add_parent(struct perf_objects *objects, int32_t pid, int32_t parent);
struct mapping perf_objects_map(struct perf_objects *objects, struct recorded_mapping recorded);
struct mapping perf_objects_map_function(struct perf_objects *objects, uint64_t start, uint64_t length,
                                         struct span name);

// The symbolizer's id of an object that is to be named from its file; else NO_ID.
uint32_t perf_objects_file(struct perf_objects *objects, uint32_t id);
// The frame at an offset in any other object. `returns` says that it is a return address.
uint32_t perf_objects_frame(struct perf_objects *objects, uint32_t id, uint64_t offset, bool returns);
void perf_objects_free(struct perf_objects *objects);

#endif
