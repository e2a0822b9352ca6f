// Lays a call tree out as a flame graph: a row for each depth, and boxes as wide as their cost.
#ifndef PROWL_VIEW_PICTURES_FLAME_H
#define PROWL_VIEW_PICTURES_FLAME_H

#include "prowl/model/paths/call_tree.h"

struct flame_box {
    uint32_t node; // NO_ID for calls that are each too narrow to show
    uint32_t depth;
    int x, width;
    double left, right; // before rounding
};

struct flame_request {
    uint32_t zoom;    // it and its ancestors fill the width
    uint32_t kept;    // gets a column however little it costs, if it is below `zoom`
    uint32_t deepest; // of the rows wanted
    int width;
};

// A zeroed flame graph is empty.
struct flame {
    struct flame_request request; // the last
    VEC(struct flame_box) boxes;  // row by row, from left to right
};

// Compiling, which is a stack of its own, comes last and after a gap. A repeated request is not worked
// out again, so empty `boxes` when the tree is replaced.
void flame_lay_out(struct flame *flame, struct call_tree *tree, struct flame_request request);

// NULL if the node has no box.
const struct flame_box *flame_find(const struct flame *flame, uint32_t node);
// The node whose box covers a place, or NO_ID.
uint32_t flame_node_at(const struct flame *flame, uint32_t depth, int x);
// The node whose box is `steps` to the right in the same row, as far as boxes go.
uint32_t flame_neighbour(const struct flame *flame, const struct flame_box *box, int steps);

#endif
