// A call tree and a place in it that keeps in step with the selected function: what the Tree and Flame
// panes have in common.
#ifndef PROWL_TUI_PANES_TREE_CURSOR_H
#define PROWL_TUI_PANES_TREE_CURSOR_H

#include "prowl/model/paths/tree_walk.h"
#include "prowl/tui/pane.h"

// A zeroed cursor is top-down, and gets its tree at the first refresh.
struct tree_cursor {
    struct call_tree *tree;
    enum direction direction;
    uint32_t node;   // the root only in an empty tree
    uint32_t origin; // of the search being typed

    char *searched;       // the source of the pattern that the rest are for; NULL for none
    bool *matches;        // by function
    int64_t matched_cost; // of the stacks that hold a match
};

// Keeps the place, as far as it still exists, unless another function is selected. If that replaces a tree,
// it returns the old one, to be freed before the refresh ends.
struct call_tree *tree_cursor_refresh(struct tree_cursor *cursor, struct pane *pane, unsigned changes);
// The node that has the path of one in that old tree, or the last that exists on the way.
uint32_t tree_cursor_carry(struct tree_cursor *cursor, const struct pane *pane, const struct call_tree *old,
                           uint32_t node);
// Swaps top-down and bottom-up, which gives a new tree.
void tree_cursor_invert(struct tree_cursor *cursor, struct pane *pane);
void tree_cursor_free(struct tree_cursor *cursor);

// Also selects the node's function. NO_ID and the root do nothing.
void tree_cursor_move(struct tree_cursor *cursor, struct pane *pane, uint32_t node);
// The node that is `steps` on among its parent's children, as far as they go.
uint32_t tree_cursor_sibling(const struct tree_cursor *cursor, int steps);

// By function, whether it matches the pane's search; NULL if there is none.
const bool *tree_cursor_matches(struct tree_cursor *cursor, struct pane *pane);
// Goes through the matching nodes, weightiest first. False if there are none.
bool tree_cursor_search(struct tree_cursor *cursor, struct pane *pane, enum search_move move);

// "top-down, estimated", and the cost of a search's matches.
void tree_cursor_describe_tree(struct tree_cursor *cursor, struct pane *pane, struct text *out);
// The node's path, a line for each call.
void tree_cursor_describe_path(const struct tree_cursor *cursor, struct pane *pane, struct text *out);

static inline const struct call_node *tree_cursor_node(const struct tree_cursor *cursor) {
    return call_tree_node(cursor->tree, cursor->node);
}

#endif
