// Gathers the frame and source lines of a `perf script` sample into a stack. Each distinct line is parsed
// once, and known by an id from then on.
//
// Most of a call chain has been seen before. So the nodes of outer parts of chains are remembered by the hash
// of their lines, and only the lines above such a part are read. That changes nothing but the speed.
#ifndef PROWL_READ_SAMPLES_PERF_STACK_H
#define PROWL_READ_SAMPLES_PERF_STACK_H
#include "prowl/read/samples/perf_addresses.h"
#include "prowl/read/samples/perf_scan.h"

struct stack_line {
    uint64_t hash;
    uint32_t
        frame; // that it makes when it stands alone at its address, without a source line; NO_ID until needed
    bool is_source, has_object, inlined;
    uint64_t address, object_offset;
    string_id name; // a frame's symbol, or a source line's file
    string_id object;
    uint32_t number; // of a source line
};

struct stack_entry {
    uint32_t line;
    uint32_t source;     // the line under it, or NO_ID
    uint64_t chain_hash; // 0 if the chain from here on is not to be remembered
    // Set when the node is made.
    uint32_t inner_scopes;
    string_id lent_object;
};

// The outer part of a call chain, up to a frame that is not inlined and has none inlined into it.
struct known_chain {
    uint64_t hash;
    uint32_t node;
    uint32_t line; // of that frame
};

// Start one as `{.addresses = {.profile = profile}}`, and end it with `perf_stack_finish`.
struct perf_stack {
    struct perf_addresses addresses;
    VEC(struct stack_line) lines;
    struct hash_index line_index;
    struct id_map contexts; // of a frame's line, with all else that goes into its frame
    id_vec context_frames;
    struct known_chain *chains; // a cache of fixed size
    bool has_objects;           // the file prints them
    bool has_other_lines;       // than frames with their object

    // The sample being read: its entries, innermost first, lie inside `outer`, which may be zeroed.
    VEC(struct stack_entry) entries;
    struct known_chain outer;
};

// The id of a frame or source line; NO_ID if it is neither.
uint32_t perf_stack_learn(struct perf_stack *stack, const struct scanned_line *scanned);

// Of the call chain that starts at `first`, the longest outer part that is known. Returns its first line, or
// NULL.
const struct scanned_line *perf_stack_recall(const struct perf_stack *stack, const struct scanned_line *first,
                                             struct known_chain *outer);
// Starts fetching what that will look at first.
void perf_stack_prefetch(const struct perf_stack *stack, const struct scanned_line *first);

void perf_stack_forget_chains(struct perf_stack *stack);

// Whether the last entry is inlined into the innermost frame of `outer`, which then is another frame.
bool perf_stack_is_inlined_into(const struct perf_stack *stack, struct known_chain outer);

// False if an entry lacks the object that the file's others have, and so is cut or damaged.
bool perf_stack_is_whole(const struct perf_stack *stack);

// The sample's node; STACK_ROOT without frames.
uint32_t perf_stack_node(struct perf_stack *stack, bool is_chain);

void perf_stack_finish(struct perf_stack *stack);

#endif
