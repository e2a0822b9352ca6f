#include "prowl/view/paths/side_trees.h"

static uint32_t child_of(struct side_tree *side, uint32_t parent, uint32_t function) {
    call_tree_expand(side->tree, parent);
    while (side->children.count + 1 < side->tree->nodes.count) {
        const struct call_node *child = call_tree_node(side->tree, (uint32_t)side->children.count + 1);
        id_map_add(&side->children, id_pair(child->parent, child->function));
    }
    uint32_t child = id_map_find(&side->children, id_pair(parent, function));
    return child == NO_ID ? NO_ID : child + 1;
}

static uint32_t same_node(struct side_tree *side, const struct call_tree *shown, uint32_t node) {
    VEC_RESIZE(&side->nodes, shown->nodes.count);
    uint32_t *known = side->nodes.items;
    known[TREE_ROOT] = TREE_ROOT + 1;
    id_vec path = {0};
    for (uint32_t at = node; !known[at]; at = call_tree_node(shown, at)->parent)
        VEC_PUSH(&path, at);
    while (path.count) {
        uint32_t at = path.items[--path.count], parent = known[call_tree_node(shown, at)->parent];
        uint32_t same =
            parent == NO_ID ? NO_ID : child_of(side, parent - 1, call_tree_node(shown, at)->function);
        known[at] = same == NO_ID ? NO_ID : same + 1;
    }
    VEC_FREE(&path);
    return known[node] == NO_ID ? NO_ID : known[node] - 1;
}

const struct path_cost *path_cost_on(struct side_trees *trees, const struct result *result, enum side side,
                                     const struct call_tree *shown, uint32_t node) {
    static const struct path_cost nothing;
    if (side < SIDE_SECOND)
        return &call_tree_node(shown, node)->cost[side == SIDE_BASE ? PROFILE_BASELINE : PROFILE_OWN];
    struct side_tree *other = &trees->sides[side];
    if (!other->tree)
        other->tree =
            call_tree_new((struct paths[2]){result_paths(result, side)}, false, shown->direction, shown->top);
    uint32_t same = same_node(other, shown, node);
    return same == NO_ID ? &nothing : call_tree_cost(other->tree, same);
}

void side_trees_free(struct side_trees *trees) {
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        call_tree_free(trees->sides[side].tree);
        id_map_free(&trees->sides[side].children);
        VEC_FREE(&trees->sides[side].nodes);
    }
}
