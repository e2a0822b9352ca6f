// Draws a call graph that is laid out, in box characters.
#ifndef PROWL_TUI_PANES_GRAPH_PICTURE_H
#define PROWL_TUI_PANES_GRAPH_PICTURE_H

#include "prowl/tui/pane.h"
#include "prowl/view/pictures/call_graph.h"

void graph_picture_draw(const struct call_graph *graph, const struct graph_box *cursor, struct pane *pane,
                        struct area area);

// A row that names the wings, and says how much of each is in view.
void graph_picture_draw_heading(const struct call_graph *graph, struct area line);

#endif
