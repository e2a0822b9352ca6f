// Makes the stacks, threads and labels of a flight recording's records, once for each constant.
#ifndef PROWL_READ_RUNTIMES_JFR_NAMES_H
#define PROWL_READ_RUNTIMES_JFR_NAMES_H

#include "prowl/read/runtimes/jfr_chunk.h"
#include "prowl/read/samples/sampling.h"

// Start one with the reader in `sampling`.
struct jfr_names {
    struct sampling sampling;
    struct jfr_chunk chunk; // the one being read
    bool has_truncated_stacks;
    struct text text;
    id_vec frames;
    // Chunks repeat most stacks byte for byte. Those are the same while the keys of their methods are.
    struct {
        struct strings bytes;
        size_t size;
        id_vec nodes; // beside `bytes`
        struct id_map methods;
        id_vec functions; // beside `methods`
    } earlier;
    // The JDK's keys of stacks count up, so most nodes are here, by key less the first; the others are 0.
    id_vec by_key;
    uint64_t first_key;
};

// Once the chunk's constants are read.
void jfr_make_stacks(struct jfr_names *names);

uint32_t jfr_stack(struct jfr_names *names, const struct jfr_object *record);
// NO_ID after refusing the file.
uint32_t jfr_part(struct jfr_names *names, const struct jfr_object *record);
// The class that was allocated or waited for, the thread that held the lock, and the thread's state.
uint32_t jfr_labels(struct jfr_names *names, const struct jfr_object *record);
void jfr_names_finish(struct jfr_names *names);

#endif
