// How the flame graph and the treemap colour and label a node of a call tree.
#ifndef PROWL_TUI_PANES_PATH_BOXES_H
#define PROWL_TUI_PANES_PATH_BOXES_H

#include "prowl/model/paths/call_tree.h"
#include "prowl/tui/pane.h"

// When comparing: by whether the path grew or shrank.
style path_change_style(const struct call_tree *tree, uint32_t node);

// The name and, as far as there is room, the cost, change and calls, along the area's first row. Returns the
// column after them.
int draw_path_label(struct pane *pane, struct area area, const struct call_tree *tree, uint32_t node,
                    style look);

// All the node's figures, as in "41.2%  self 3.0%  1,204 calls".
void describe_path_costs(struct pane *pane, const struct call_tree *tree, uint32_t node, struct text *out);

// A function's name, raw: without its parameters if it is longer than `wanted`, and without its class too if
// it is then longer than `most`.
void add_brief_name(struct text *out, const struct costs *costs, uint32_t function, int wanted, int most);

// One figure only, to fit in a box.
void add_brief_change(struct pane *pane, int64_t change, struct text *out);

#endif
