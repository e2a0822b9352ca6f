// Stacks as V8 and Hermes write them: numbered frames that each have a parent, and samples that name one.
#ifndef PROWL_READ_TRACE_FRAME_TREE_H
#define PROWL_READ_TRACE_FRAME_TREE_H
#include "prowl/read/reader.h"

struct line_ticks {
    uint32_t line;
    int64_t ticks_so_far; // its own, and those of the lines before it in the list
};

struct tree_node {
    uint32_t frame;  // NO_ID until the node is defined
    uint32_t parent; // NO_ID for none
    bool is_root;    // left out of the stacks that pass through it
    int64_t hits;
    VEC(struct line_ticks) lines; // that share its self cost
    uint32_t stack, depth;        // private, as is `visited`
    bool visited;
};

// A zeroed tree is empty.
struct frame_tree {
    struct id_map ids;
    VEC(struct tree_node) nodes; // beside `ids`
};

#define TREE_NODE_UNDEFINED ((struct tree_node){.frame = NO_ID, .parent = NO_ID})

// The node that the file calls `id`, which may be defined later.
uint32_t frame_tree_node(struct frame_tree *tree, int64_t id);

// Takes over the definition's lines. False if the node has a definition already.
bool frame_tree_define(struct frame_tree *tree, uint32_t node, struct tree_node definition);

// Moves all nodes of `from`, whose ids mean the same, and renumbers `nodes` to match.
void frame_tree_merge(struct frame_tree *into, struct frame_tree *from, id_vec *nodes);

struct tree_sample {
    int64_t time, count;
    uint32_t node; // NO_ID if the file names none
    uint32_t line; // 0 to let the node's lines share it
};

// Adds one thread's samples, whose times must not fall. Each has its count in the event `samples`, and the
// gap to the next in `time_event`, unless that is NO_ID.
void frame_tree_add_samples(struct frame_tree *tree, struct reader *reader, uint32_t part,
                            const struct tree_sample *samples, size_t count, uint32_t time_event);

// The stack of a sample in that node; one [unknown] frame, with a warning, if the node isn't defined.
uint32_t frame_tree_stack(struct frame_tree *tree, struct reader *reader, uint32_t node);

void frame_tree_free(struct frame_tree *tree);

#endif
