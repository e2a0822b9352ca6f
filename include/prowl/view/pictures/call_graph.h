// The calls around one function, laid out in columns: callers to the left and callees to the right, two
// calls deep where there is room. The figures are those of the callers and callees views.
#ifndef PROWL_VIEW_PICTURES_CALL_GRAPH_H
#define PROWL_VIEW_PICTURES_CALL_GRAPH_H

#include "prowl/view/table.h"

// The columns between two boxes, where their lines run.
#define GRAPH_GAP 4

// The way from the centre to a function.
struct graph_place {
    enum direction direction;
    int distance;   // 0 at the centre, and at most 2
    size_t rows[2]; // in the list of calls at each step
};

struct graph_call {
    uint32_t function;
    bool recursive; // it has no cost to show, since that would count nested time again
    int64_t cost, change, calls;
};

struct graph_box {
    struct graph_place place;
    struct graph_call call; // at the centre, the function's own figures
    size_t inner;           // the box that it is joined to
    size_t unshown;         // of its calls further out, where those have a column
    int x, y, width;
};

struct graph_wing {
    struct table *calls;
    VEC(struct table *) further; // by row of `calls`; NULL until needed
    size_t first, shown;         // of those rows
    int x;                       // of the nearest column
};

// A zeroed graph is empty.
struct call_graph {
    const struct result *result;
    uint32_t centre;
    struct graph_wing wings[2];  // by direction
    VEC(struct graph_box) boxes; // the centre first; each column from the top down
    int box_height;              // 3 with a frame, or 1
};

// Forgets the old centre without reading its costs.
void call_graph_centre(struct call_graph *graph, const struct result *result, uint32_t function);
void call_graph_free(struct call_graph *graph);

// Shows the costliest calls that fit, and scrolls so that the first step to `keep` is among them.
void call_graph_lay_out(struct call_graph *graph, int width, int height, struct graph_place keep);

// The box at a place, else the nearest on the way to it.
const struct graph_box *call_graph_find(const struct call_graph *graph, struct graph_place place);

// How many calls lead further out from a box.
size_t call_graph_calls_beyond(struct call_graph *graph, const struct graph_box *box,
                               enum direction direction);

#endif
