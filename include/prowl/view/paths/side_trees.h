// A call tree has one event. This finds what its paths cost in the second event, and in those of ratios.
#ifndef PROWL_VIEW_PATHS_SIDE_TREES_H
#define PROWL_VIEW_PATHS_SIDE_TREES_H

#include "prowl/view/result.h"

struct side_tree {
    struct call_tree *tree; // NULL until it is needed
    struct id_map children; // by parent and function; a child's id is one less than its node's
    id_vec nodes;           // by node of the shown tree: its own node plus one, NO_ID for none, 0 if unknown
};

// A zeroed one is ready. It serves one tree.
struct side_trees {
    struct side_tree sides[SIDE_COUNT];
};

// On any side that is in use. It lasts until the next call.
const struct path_cost *path_cost_on(struct side_trees *trees, const struct result *result, enum side side,
                                     const struct call_tree *shown, uint32_t node);
void side_trees_free(struct side_trees *trees);

#endif
