// Ways through a call tree. Each expands what it needs, and gives up on a tree that grows without bound.
#ifndef PROWL_MODEL_PATHS_TREE_WALK_H
#define PROWL_MODEL_PATHS_TREE_WALK_H

#include "prowl/model/paths/call_tree.h"

// Follows the weightiest child from `node` for as long as it outweighs the cost that stays behind, but at
// least one step if there is one. Returns where that ends.
uint32_t tree_hottest_from(struct call_tree *tree, uint32_t node);

// The first node from `node` down that has no child, or several.
uint32_t tree_next_fork(struct call_tree *tree, uint32_t node);

// The costliest node of a function, or NO_ID. In an estimate, the end of a costly path to it.
uint32_t tree_find_function(struct call_tree *tree, uint32_t function);

// Replaces `functions` with those on the way to `node`, the root's child first.
void tree_path(const struct call_tree *tree, uint32_t node, id_vec *functions);
// The node that such a path leads to, or the last that exists on the way.
uint32_t tree_follow_path(struct call_tree *tree, const id_vec *functions);

// The node after `node`, depth first, among those that are there already; NO_ID at the end.
// Its children are skipped unless `descend` is set.
uint32_t tree_next(const struct call_tree *tree, uint32_t node, bool descend);

// Expands all from `node` down, weightiest nodes first, less the slivers of an estimate. False if that was
// too much; with `for_pane`, too much to scroll through.
bool tree_expand_all(struct call_tree *tree, uint32_t node, bool for_pane);

#endif
