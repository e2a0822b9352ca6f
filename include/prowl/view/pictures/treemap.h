// Lays a call tree out as nested rectangles of character cells, each as large as its cost.
#ifndef PROWL_VIEW_PICTURES_TREEMAP_H
#define PROWL_VIEW_PICTURES_TREEMAP_H

#include "prowl/model/paths/call_tree.h"

struct tile {
    uint32_t node;
    enum {
        TILE_CALL,
        TILE_SELF,
        TILE_REST
    } kind;    // the last two are the node's own cost, and its small calls
    int level; // of nesting, from 0
    int x, y, width, height;
};

typedef VEC(struct tile) tile_vec;

// Fills the whole size with the calls of `top`. A tile's first row and column are its own, and the rest go
// to its calls, which come after it.
void treemap_lay_out(tile_vec *tiles, struct call_tree *tree, uint32_t top, int width, int height);

// These give the index of a call's tile, or SIZE_MAX.

// The innermost that covers a cell.
size_t treemap_tile_at(const tile_vec *tiles, int x, int y);
// The one whose label is nearest to that of `from`, going one cell's step `dx`, `dy` at a time.
size_t treemap_neighbour(const tile_vec *tiles, size_t from, int dx, int dy);

#endif
