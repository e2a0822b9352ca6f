// Gathers the frame and source lines of a `perf script` sample into a stack. Each distinct line is parsed
// once, and known by an id from then on.
#ifndef PROWL_READ_SAMPLES_PERF_STACK_H
#define PROWL_READ_SAMPLES_PERF_STACK_H
#include "prowl/read/samples/perf_addresses.h"
#include "prowl/read/samples/perf_scan.h"

struct stack_line {
    uint64_t address;
    string_id object;
    bool is_source, has_object, inlined;
    // The frame last made of this line, or NO_ID, and what else went into it.
    uint32_t frame, frame_source;
    string_id frame_object;
};

struct stack_entry {
    uint32_t line;
    uint32_t source; // the line under it, or 0
};

// Start one as `{.addresses = {.profile = profile}}`, and end it with `perf_stack_finish`.
struct perf_stack {
    struct perf_addresses addresses;
    struct strings texts;
    VEC(struct stack_line) lines;    // by id in `texts`
    VEC(struct stack_entry) entries; // of the sample being read, innermost first
    id_vec frames;                   // what `perf_stack_resolve` makes of them
    bool has_objects;                // the file prints them
};

// Sets `ids` to the id of each scanned line, or 0 for one not learnt yet.
void perf_stack_recall(const struct perf_stack *stack, const struct perf_scan *scan, id_vec *ids);

// The id of a frame or source line; 0 if the text is neither.
uint32_t perf_stack_learn(struct perf_stack *stack, struct span text);

// Fills `frames`. False if an entry lacks the object that the file's others have, and so is cut or damaged.
bool perf_stack_resolve(struct perf_stack *stack, bool is_chain);

void perf_stack_finish(struct perf_stack *stack);

#endif
