// Any selection as a call graph with lines, in several events at once and a function at a time. Each record
// is decoded once for all the events. The lines always add up to the costs: where they wouldn't, as after
// hiding, they take what there is and no more, and the rest goes to line 0.
#ifndef PROWL_MODEL_COSTS_GRAPH_LINES_H
#define PROWL_MODEL_COSTS_GRAPH_LINES_H

#include "prowl/model/costs/costs.h"

// Self cost at a line, or the calls from it to one function.
struct graph_line {
    string_id file;
    uint32_t line;
    uint32_t callee; // NO_ID for self cost
    int64_t calls;
    const int64_t *costs; // by event
};

typedef VEC(struct graph_line) graph_line_vec;

struct graph_lines;

// `costs` are of one selection, and outlast it. Only the first may be of a derived event.
struct graph_lines *graph_lines_new(struct costs *const *costs, size_t count);
// By file, line and callee. They last until the next call.
const graph_line_vec *graph_lines_of(struct graph_lines *lines, uint32_t function);
void graph_lines_free(struct graph_lines *lines);

#endif
