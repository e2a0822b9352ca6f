// Top-down and bottom-up call trees, exact for stacks and estimated for call graphs. A tree can be far larger
// than its profile, so a node gets its children only when it is expanded.
#ifndef PROWL_MODEL_PATHS_CALL_TREE_H
#define PROWL_MODEL_PATHS_CALL_TREE_H

#include "prowl/model/paths/call_dag.h"

#define TREE_ROOT 0

// Bottom-up, `inclusive` and `calls` are those of the path's innermost function when reached that way, and
// only the root's children have self cost.
struct path_cost {
    int64_t self, inclusive, calls;
};

struct call_node {
    uint32_t function; // NO_ID at the root
    uint32_t parent;
    uint32_t depth; // 0 at the root
    // Children are in a row, by falling `call_tree_weight`. `first_child` is 0 until the node is expanded.
    uint32_t first_child, child_count;
    uint32_t first_origin, origin_count;
    struct path_cost cost[2]; // by profile side
};

// One of the places in the profile that a node's path stands for.
struct path_origin;
typedef VEC(struct path_origin) origin_vec;

struct call_tree {
    enum direction direction; // TO_CALLEES is top-down
    struct paths sides[2];    // by profile side; the baseline's is zeroed if there is none
    uint32_t top;
    bool scale_base;
    bool estimated;
    VEC(struct call_node) nodes; // ids last; pointers only until the next expansion
    uint64_t steps;              // taken by all expansions

    origin_vec origins, fresh;
    arc_vec arcs;
};

// Paths of either side are in the tree, and the root is expanded. If `top` is not NO_ID, the tree must be
// top-down, and the root's only child is that function with all its outermost calls merged.
struct call_tree *call_tree_new(const struct paths sides[2], bool scale_base, enum direction direction,
                                uint32_t top);
// Doesn't read the costs, which may be gone.
void call_tree_free(struct call_tree *tree);

// Gives the node its children, unless it has them, and returns how many there are.
uint32_t call_tree_expand(struct call_tree *tree, uint32_t node);

// A bottom-up tree can be quadratic in the size of its profile, and an estimated one exponential. So walks
// ask this, which is false past a limit of work or in a cancelled job.
bool call_tree_may_grow(const struct call_tree *tree);
// NO_ID if the node has no child for that function.
uint32_t call_tree_child(struct call_tree *tree, uint32_t node, uint32_t function);

// Inclusive cost less the baseline's.
int64_t call_tree_change(const struct call_tree *tree, uint32_t node);
// What makes a node matter: the size of its inclusive cost or, when comparing, of its change.
int64_t call_tree_weight(const struct call_tree *tree, uint32_t node);

static inline const struct call_node *call_tree_node(const struct call_tree *tree, uint32_t node) {
    return &tree->nodes.items[node];
}

static inline const struct path_cost *call_tree_cost(const struct call_tree *tree, uint32_t node) {
    return &tree->nodes.items[node].cost[PROFILE_OWN];
}

#endif
