// The counts of folded stacks, which may have fractions, summed exactly for each stack and only then made
// into the integers that costs are. Repeats of a stack take no memory.
#ifndef PROWL_READ_SAMPLES_FOLDED_SUMS_H
#define PROWL_READ_SAMPLES_FOLDED_SUMS_H
#include "prowl/read/reader.h"

struct folded_count {
    int64_t whole;
    int64_t fraction; // in 10^-18
};

// False unless the word is a number from 0 up to 2^63.
bool folded_count_parse(struct span word, struct folded_count *count);

struct folded_sum {
    struct folded_count count;
    uint32_t node;
};

// A zeroed one is empty.
struct folded_sums {
    VEC(struct folded_sum) list;
    id_vec of_node; // by stack node: the index in `list` plus one, or 0
};

void folded_sums_add(struct folded_sums *sums, uint32_t node, struct folded_count count);

// Adds a sample to `part` for each sum, and suggests their event. Sums are rounded so that the total is too.
// If those below 1 matter, as in a profile in seconds, the unit becomes 1/1000 or smaller. Returns the event,
// or NO_ID after refusing the file.
uint32_t folded_sums_to_samples(const struct folded_sums *sums, struct reader *reader, uint32_t part);

void folded_sums_free(struct folded_sums *sums);

#endif
