// Every stack of the profile, interned as one tree, and the samples that point into it.
#ifndef PROWL_MODEL_STACKS_H
#define PROWL_MODEL_STACKS_H

#include "prowl/base/strings.h"

// The empty stack: node 0 and path 0. A parent's id is always below its children's.
#define STACK_ROOT 0

// A place in a function.
struct frame {
    uint32_t function;
    string_id file; // that `line` is in
    uint32_t line;  // 0 if unknown
    // Offset in the object's file; in a caller, that of the return address. 0 if unknown.
    uint64_t address;
    // Where a format lists inlined frames as plain functions: how many frames at this address lie inside it.
    uint32_t inner_scopes;
};

struct stack_node {
    uint32_t parent;
    uint32_t frame;
    uint32_t path; // the same stack, without places
};

struct call_path {
    uint32_t parent;
    uint32_t function; // NO_ID at the root
};

struct stacks {
    VEC(struct frame) frames;
    VEC(struct stack_node) nodes;
    VEC(struct call_path) paths;
    struct hash_index frame_index, node_index, path_index; // dropped when loading ends
    uint32_t indexed_paths;
    bool has_places; // some node's frame is more than a function
};

struct sample {
    int64_t time; // meaningful in a timed part
    int64_t weight;
    uint32_t node;
    uint32_t labels; // a set of the profile's
};

// What a series sums of its part's heap log.
enum heap_tally {
    TALLY_NONE, // its samples have times of their own
    TALLY_HELD, // bytes allocated, less those freed
    TALLY_BYTES,
    TALLY_BLOCKS,
    TALLY_TEMPORARY, // blocks freed with nothing in between
};

// One recorded event's samples in one part, in time order once loading has ended.
struct series {
    uint32_t event;
    VEC(struct sample) samples;
    // Of a difference of two profiles, whose weights have both signs: what shares are of. Else 0.
    int64_t whole;
    enum heap_tally tally; // with one, sample N is the total of the log's kind N, at time 0
};

void stacks_init(struct stacks *stacks);
uint32_t stacks_frame(struct stacks *stacks, struct frame frame);
// The stack `parent` with `frame` inside it.
uint32_t stacks_push(struct stacks *stacks, uint32_t parent, uint32_t frame);
void stacks_drop_indexes(struct stacks *stacks);
void stacks_free(struct stacks *stacks);

// The innermost function of a node.
static inline uint32_t stacks_function(const struct stacks *stacks, uint32_t node) {
    return stacks->paths.items[stacks->nodes.items[node].path].function;
}

// The index of the first sample at or after `time`.
size_t series_first_from(const struct series *series, int64_t time);

#endif
