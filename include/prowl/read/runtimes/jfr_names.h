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
};

uint32_t jfr_stack(struct jfr_names *names, const struct jfr_object *record);
// NO_ID after refusing the file.
uint32_t jfr_part(struct jfr_names *names, const struct jfr_object *record);
// The class that was allocated or waited for, the thread that held the lock, and the thread's state.
uint32_t jfr_labels(struct jfr_names *names, const struct jfr_object *record);
void jfr_names_finish(struct jfr_names *names);

#endif
