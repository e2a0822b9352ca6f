// Builds the call tree of stacks, for `stack_costs.c` to sum.
#include "prowl/base/checked.h"
#include "prowl/model/costs/stack_costs.h"

enum { PATH_IS_USED = 1, PATH_HAS_SELF = 2 };

// The tree's shape before it is put in depth-first order: a parent comes before its children.
struct draft {
    VEC(struct call_path) nodes;
    struct hash_index index; // of the nodes that don't come right after their parent
    bool may_merge;          // hiding, merging and folding make different paths equal
    uint32_t hidden;         // takes the self cost of paths that vanish whole; 0 until one does
};

// By path. One is used if it has a cost or a call, or leads to one.
static uint32_t *mark_paths(const struct costs *costs) {
    const struct stacks *stacks = &costs->profile->stacks;
    uint32_t *marks = NEW_ARRAY(uint32_t, stacks->paths.count);
    for (size_t id = 0; id < stacks->nodes.count; id++)
        if (costs->node_self[id] | costs->node_calls[id])
            marks[stacks->nodes.items[id].path] |= PATH_IS_USED | (costs->node_self[id] ? PATH_HAS_SELF : 0);
    for (size_t id = stacks->paths.count - 1; id > STACK_ROOT; id--)
        marks[stacks->paths.items[id].parent] |= marks[id] & PATH_IS_USED;
    return marks;
}

static bool is_node(const struct draft *draft, uint32_t id, struct call_path node) {
    return draft->nodes.items[id].parent == node.parent && draft->nodes.items[id].function == node.function;
}

static uint32_t child_for(struct draft *draft, struct call_path node) {
    uint32_t added = (uint32_t)draft->nodes.count, next = node.parent + 1;
    if (draft->may_merge && next != added) {
        if (is_node(draft, next, node))
            return next;
        uint64_t hash = hash_mix(0, id_pair(node.parent, node.function));
        struct hash_probe probe = hash_index_probe(&draft->index, hash);
        for (uint32_t id; (id = hash_probe_next(&probe)) != NO_ID;)
            if (is_node(draft, id, node))
                return id;
        hash_index_add(&draft->index, hash, added);
    }
    VEC_PUSH(&draft->nodes, node);
    return added;
}

// Replaces each path's mark with its node.
static struct draft draft_tree(const struct costs *costs, uint32_t *node_of, bool fold_recursion) {
    const struct stacks *stacks = &costs->profile->stacks;
    struct draft draft = {.may_merge = costs->shown_as || fold_recursion};
    VEC_PUSH(&draft.nodes, (struct call_path){NO_ID, NO_ID});
    node_of[STACK_ROOT] = 0;
    for (size_t id = STACK_ROOT + 1; id < stacks->paths.count; id++) {
        uint32_t mark = node_of[id];
        if (!mark)
            continue;
        const struct call_path *path = &stacks->paths.items[id];
        uint32_t function = costs_shown_as(costs, path->function), parent = node_of[path->parent];
        bool vanishes =
            function == NO_ID || (fold_recursion && function == draft.nodes.items[parent].function);
        node_of[id] = vanishes ? parent : child_for(&draft, (struct call_path){parent, function});
        if (!node_of[id] && mark & PATH_HAS_SELF)
            draft.hidden = child_for(&draft, (struct call_path){0, FUNCTION_HIDDEN});
    }
    hash_index_free(&draft.index);
    return draft;
}

// Returns each draft node's place in the tree.
static uint32_t *order_depth_first(struct costs *costs, const struct draft *draft) {
    size_t count = draft->nodes.count;
    // First the size of each subtree; then, once its root is placed, the place of its next child.
    uint32_t *room = NEW_ARRAY(uint32_t, count), *places = NEW_ARRAY(uint32_t, count);
    for (size_t id = count - 1; id > 0; id--)
        room[draft->nodes.items[id].parent] += ++room[id];
    VEC_RESERVE(&costs->tree, count);
    costs->tree.count = count;
    costs->tree.items[0] = (struct tree_node){.function = NO_ID, .parent = NO_ID, .size = (uint32_t)count};
    room[0] = 1;
    for (size_t id = 1; id < count; id++) {
        struct call_path node = draft->nodes.items[id];
        places[id] = room[node.parent];
        room[node.parent] += room[id];
        costs->tree.items[places[id]] =
            (struct tree_node){.function = node.function, .parent = places[node.parent], .size = room[id]};
        room[id] = places[id] + 1;
    }
    free(room);
    for (size_t id = 1; id < count; id++)
        costs->tree.items[id].depth = costs->tree.items[costs->tree.items[id].parent].depth + 1;
    return places;
}

static void add_weights(struct costs *costs, const uint32_t *node_of, const uint32_t *places,
                        uint32_t hidden) {
    const struct stacks *stacks = &costs->profile->stacks;
    for (size_t id = 0; id < stacks->nodes.count; id++) {
        if (!(costs->node_self[id] | costs->node_calls[id]))
            continue;
        uint32_t path = stacks->nodes.items[id].path;
        struct tree_node *node = &costs->tree.items[places[node_of[path] || !path ? node_of[path] : hidden]];
        checked_add(&node->self, costs->node_self[id], &costs->overflowed);
        if (costs->node_calls[id] &&
            (!path || costs_shown_as(costs, stacks->paths.items[path].function) != NO_ID))
            node->calls += costs->node_calls[id];
    }
    for (size_t id = costs->tree.count; id-- > 0;) {
        struct tree_node *node = &costs->tree.items[id];
        checked_add(&node->inclusive, node->self, &costs->overflowed);
        if (id > 0)
            checked_add(&costs->tree.items[node->parent].inclusive, node->inclusive, &costs->overflowed);
    }
}

void stack_tree_build(struct costs *costs, bool fold_recursion) {
    uint32_t *node_of = mark_paths(costs);
    struct draft draft = draft_tree(costs, node_of, fold_recursion);
    uint32_t *places = order_depth_first(costs, &draft);
    VEC_FREE(&draft.nodes);
    add_weights(costs, node_of, places, draft.hidden);
    free(places);
    free(node_of);
}
