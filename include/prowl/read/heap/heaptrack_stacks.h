// The strings, addresses and traces of a heaptrack file, and the stacks that they make.
#ifndef PROWL_READ_HEAP_HEAPTRACK_STACKS_H
#define PROWL_READ_HEAP_HEAPTRACK_STACKS_H
#include "prowl/read/samples/sampling.h"

struct heaptrack_trace {
    uint32_t address, parent;
};

// The file's numbers count from 1. Start one as `{.sampling = sampling}`.
struct heaptrack_stacks {
    struct sampling *sampling;
    id_vec strings;
    VEC(struct named_scope) scopes; // of each address in turn, innermost first
    id_vec scope_ends;              // by address
    VEC(struct heaptrack_trace) traces;
};

// Consumes a hexadecimal field, which is at most `most`.
bool heaptrack_take_number(struct span *fields, uint64_t most, uint64_t *number);

// These take the fields of an `i` and a `t` line. One that is damaged gives false, but keeps its number.
bool heaptrack_add_address(struct heaptrack_stacks *stacks, struct span fields);
bool heaptrack_add_trace(struct heaptrack_stacks *stacks, struct span fields);

// Replaces numbers of traces with stack nodes, and frees the tables.
void heaptrack_stacks_finish(struct heaptrack_stacks *stacks, id_vec *traces);

#endif
