#include "prowl/model/paths/tree_walk.h"

#include "prowl/base/checked.h"
#include "prowl/model/paths/node_queue.h"

enum {
    NODES_PER_PANE = 100000,
    NODES_PER_ESTIMATE = 500000,
    NODES_PER_TREE = 5000000,
    SLIVERS_PER_TOTAL = 10000,
};

// The part of a node's weight that none of its children has.
static int64_t weight_left_behind(const struct call_tree *tree, uint32_t id) {
    const struct call_node *node = call_tree_node(tree, id);
    int64_t left = call_tree_change(tree, id);
    for (uint32_t i = 0; i < node->child_count; i++)
        left = saturated_difference(left, call_tree_change(tree, node->first_child + i));
    return checked_magnitude(left);
}

uint32_t tree_hottest_from(struct call_tree *tree, uint32_t node) {
    uint32_t at = node;
    while (call_tree_may_grow(tree) && call_tree_expand(tree, at)) {
        uint32_t child = call_tree_node(tree, at)->first_child;
        if (at != node && call_tree_weight(tree, child) < weight_left_behind(tree, at))
            break;
        at = child;
    }
    return at;
}

uint32_t tree_next_fork(struct call_tree *tree, uint32_t node) {
    while (call_tree_may_grow(tree) && call_tree_expand(tree, node) == 1)
        node = call_tree_node(tree, node)->first_child;
    return node;
}

// These three give a path from a function towards the root of a tree.

static void costliest_stack(const struct costs *costs, uint32_t function, id_vec *path) {
    const struct tree_node *nodes = costs->tree.items;
    uint32_t best = TREE_ROOT;
    for (uint32_t id = 1; id < costs->tree.count; id++)
        if (nodes[id].function == function &&
            (best == TREE_ROOT || nodes[id].inclusive > nodes[best].inclusive))
            best = id;
    for (; best != TREE_ROOT; best = nodes[best].parent)
        VEC_PUSH(path, nodes[best].function);
}

static void costliest_flow(const struct call_dag *dag, uint32_t function, enum direction direction,
                           id_vec *path) {
    arc_vec arcs = {0};
    for (uint32_t vertex = function; vertex != NO_ID;) {
        VEC_PUSH(path, vertex_function(vertex));
        call_dag_arcs(dag, vertex, direction, &arcs);
        int64_t most =
            checked_magnitude(direction == TO_CALLERS ? dag->functions[vertex_function(vertex)].rooted
                                                      : call_dag_self(dag, vertex));
        vertex = NO_ID;
        VEC_EACH (const struct arc, arc, &arcs)
            if (checked_magnitude(arc->amount) > most) {
                most = checked_magnitude(arc->amount);
                vertex = arc->vertex;
            }
    }
    VEC_FREE(&arcs);
}

// Down to the largest self cost below the function.
static void stack_to_self_cost(const struct costs *costs, uint32_t function, id_vec *path) {
    const struct tree_node *nodes = costs->tree.items;
    uint32_t best = TREE_ROOT;
    for (uint32_t id = 1, inside_until = 0; id < costs->tree.count; id++) {
        if (nodes[id].function == function)
            inside_until = MAX(inside_until, id + nodes[id].size);
        if (id < inside_until && checked_magnitude(nodes[id].self) > checked_magnitude(nodes[best].self))
            best = id;
    }
    if (best == TREE_ROOT)
        return;
    for (; nodes[best].function != function; best = nodes[best].parent)
        VEC_PUSH(path, nodes[best].function);
    VEC_PUSH(path, function);
    id_vec_reverse(path, 0);
}

uint32_t tree_find_function(struct call_tree *tree, uint32_t function) {
    bool vanished =
        tree->sides[PROFILE_BASELINE].costs && !tree->sides[PROFILE_OWN].costs->functions[function].present;
    struct paths side = tree->sides[vanished ? PROFILE_BASELINE : PROFILE_OWN];
    id_vec path = {0};
    if (tree->direction == TO_CALLERS && side.costs->functions[function].self)
        VEC_PUSH(&path, function);
    else if (side.dag)
        costliest_flow(side.dag, function, tree->direction == TO_CALLEES ? TO_CALLERS : TO_CALLEES, &path);
    else
        (tree->direction == TO_CALLEES ? costliest_stack : stack_to_self_cost)(side.costs, function, &path);
    id_vec_reverse(&path, 0);
    uint32_t node = tree_follow_path(tree, &path);
    VEC_FREE(&path);
    return call_tree_node(tree, node)->function == function ? node : NO_ID;
}

void tree_path(const struct call_tree *tree, uint32_t node, id_vec *functions) {
    VEC_RESIZE(functions, call_tree_node(tree, node)->depth);
    for (size_t i = functions->count; i-- > 0; node = call_tree_node(tree, node)->parent)
        functions->items[i] = call_tree_node(tree, node)->function;
}

uint32_t tree_follow_path(struct call_tree *tree, const id_vec *functions) {
    uint32_t node = TREE_ROOT;
    for (size_t i = 0; i < functions->count && call_tree_may_grow(tree); i++) {
        uint32_t child = call_tree_child(tree, node, functions->items[i]);
        if (child == NO_ID)
            break;
        node = child;
    }
    return node;
}

uint32_t tree_next(const struct call_tree *tree, uint32_t node, bool descend) {
    if (descend && call_tree_node(tree, node)->child_count)
        return call_tree_node(tree, node)->first_child;
    for (; node != TREE_ROOT; node = call_tree_node(tree, node)->parent) {
        const struct call_node *parent = call_tree_node(tree, call_tree_node(tree, node)->parent);
        if (node + 1 < parent->first_child + parent->child_count)
            return node + 1;
    }
    return NO_ID;
}

static bool is_sliver(const struct call_tree *tree, uint32_t id) {
    for (enum profile_side side = PROFILE_OWN; side <= PROFILE_BASELINE && tree->sides[side].costs; side++)
        if (checked_magnitude(call_tree_node(tree, id)->cost[side].inclusive) >
            checked_magnitude(tree->sides[side].costs->whole) / SLIVERS_PER_TOTAL)
            return false;
    return true;
}

bool tree_expand_all(struct call_tree *tree, uint32_t node, bool for_pane) {
    // An exact top-down tree is no larger than the profile.
    bool bounded = for_pane || tree->estimated || tree->direction == TO_CALLERS;
    size_t nodes = 0, most_nodes = tree->estimated ? NODES_PER_ESTIMATE : NODES_PER_TREE;
    struct node_queue queue = {0};
    for (; node != NO_ID; node = node_queue_take(&queue)) {
        if ((bounded && nodes > (for_pane ? NODES_PER_PANE : most_nodes)) || !call_tree_may_grow(tree))
            break;
        uint32_t count = call_tree_expand(tree, node), first = call_tree_node(tree, node)->first_child;
        nodes += node == TREE_ROOT ? 0 : count;
        for (uint32_t child = first; child < first + count; child++)
            if (!tree->estimated || !is_sliver(tree, child))
                node_queue_add(&queue, child, call_tree_weight(tree, child));
    }
    VEC_FREE(&queue.heap);
    return node == NO_ID;
}
