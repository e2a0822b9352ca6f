// Builds the call tree of stacks, for `stack_costs.c` to sum.
#include "prowl/base/checked.h"
#include "prowl/model/costs/stack_costs.h"

// The tree before it is put in depth-first order: a parent comes before its children.
typedef VEC(struct tree_node) draft_tree;

static void add_weight(struct costs *costs, struct tree_node *node, int64_t self, int64_t calls) {
    checked_add(&node->self, self, &costs->overflowed);
    node->calls += calls;
}

// One node for each path that has a cost or a call, or leads to one.
static draft_tree draft_paths(struct costs *costs) {
    const struct stacks *stacks = &costs->profile->stacks;
    // First a mark on each path in use, then its node.
    uint32_t *node_of = NEW_ARRAY(uint32_t, stacks->paths.count);
    for (size_t id = 0; id < stacks->nodes.count; id++)
        node_of[stacks->nodes.items[id].path] |= (costs->node_self[id] | costs->node_calls[id]) != 0;
    for (size_t id = stacks->paths.count - 1; id > STACK_ROOT; id--)
        node_of[stacks->paths.items[id].parent] |= node_of[id];

    draft_tree draft = {0};
    VEC_PUSH(&draft, (struct tree_node){.function = NO_ID, .parent = NO_ID});
    node_of[STACK_ROOT] = 0;
    for (size_t id = STACK_ROOT + 1; id < stacks->paths.count; id++) {
        if (!node_of[id])
            continue;
        const struct call_path *path = &stacks->paths.items[id];
        node_of[id] = (uint32_t)draft.count;
        VEC_PUSH(&draft, (struct tree_node){.function = path->function, .parent = node_of[path->parent]});
    }
    for (size_t id = 0; id < stacks->nodes.count; id++)
        if (costs->node_self[id] | costs->node_calls[id])
            add_weight(costs, &draft.items[node_of[stacks->nodes.items[id].path]], costs->node_self[id],
                       costs->node_calls[id]);
    free(node_of);
    return draft;
}

static uint32_t child_for(draft_tree *tree, struct id_map *children, uint32_t parent, uint32_t function) {
    uint32_t child = id_map_intern(children, id_pair(parent, function)) + 1;
    if (child == tree->count)
        VEC_PUSH(tree, (struct tree_node){.function = function, .parent = parent});
    return child;
}

// Hiding, merging and folding make different paths equal.
static draft_tree rewrite_paths(struct costs *costs, draft_tree *recorded, bool fold_recursion) {
    draft_tree shown = {0};
    VEC_PUSH(&shown, (struct tree_node){.function = NO_ID, .parent = NO_ID});
    struct id_map children = {0};
    uint32_t *became = NEW_ARRAY(uint32_t, recorded->count);
    for (size_t id = 1; id < recorded->count; id++) {
        const struct tree_node *node = &recorded->items[id];
        uint32_t function = costs_shown_as(costs, node->function), parent = became[node->parent];
        bool vanishes = function == NO_ID || (fold_recursion && function == shown.items[parent].function);
        uint32_t owner = became[id] = vanishes ? parent : child_for(&shown, &children, parent, function);
        if (owner == 0 && node->self)
            owner = child_for(&shown, &children, 0, FUNCTION_HIDDEN);
        add_weight(costs, &shown.items[owner], node->self, function == NO_ID ? 0 : node->calls);
    }
    free(became);
    id_map_free(&children);
    VEC_FREE(recorded);
    return shown;
}

static void sum_subtrees(struct costs *costs, draft_tree *draft) {
    for (size_t id = draft->count; id-- > 0;) {
        struct tree_node *node = &draft->items[id];
        checked_add(&node->inclusive, node->self, &costs->overflowed);
        node->size++;
        if (id > 0) {
            checked_add(&draft->items[node->parent].inclusive, node->inclusive, &costs->overflowed);
            draft->items[node->parent].size += node->size;
        }
    }
}

static void order_depth_first(struct costs *costs, const draft_tree *draft) {
    struct placement {
        uint32_t own, next_child;
    } *places = NEW_ARRAY(struct placement, draft->count);
    VEC_RESIZE(&costs->tree, draft->count);
    for (size_t id = 0; id < draft->count; id++) {
        struct tree_node node = draft->items[id];
        if (id > 0) {
            struct placement *parent = &places[node.parent];
            places[id].own = parent->next_child;
            parent->next_child += node.size;
            node.parent = parent->own;
            node.depth = costs->tree.items[node.parent].depth + 1;
        }
        places[id].next_child = places[id].own + 1;
        costs->tree.items[places[id].own] = node;
    }
    free(places);
}

void stack_tree_build(struct costs *costs, bool fold_recursion) {
    draft_tree draft = draft_paths(costs);
    if (costs->shown_as || fold_recursion)
        draft = rewrite_paths(costs, &draft, fold_recursion);
    sum_subtrees(costs, &draft);
    order_depth_first(costs, &draft);
    VEC_FREE(&draft);
}
