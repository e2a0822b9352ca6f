#include "prowl/model/paths/node_queue.h"
#include "prowl/model/paths/tree_walk.h"
#include "prowl/view/paths/views.h"

enum { LEAST_SKIPPED = 2, PASSED_ON_PERCENT = 97 };

// The last of the calls from `node` down that still have nearly all of its weight.
static uint32_t end_of_run(struct call_tree *tree, uint32_t node) {
    double least = (double)call_tree_weight(tree, node) * PASSED_ON_PERCENT / 100;
    while (least > 0 && call_tree_may_grow(tree) && call_tree_expand(tree, node) &&
           (double)call_tree_weight(tree, call_tree_node(tree, node)->first_child) >= least)
        node = call_tree_node(tree, node)->first_child;
    return node;
}

// Bottom-up, it is the nearest callers that explain a cost.
static void add_candidate(struct node_queue *queue, const struct call_tree *tree, uint32_t node) {
    int64_t weight = call_tree_weight(tree, node);
    node_queue_add(queue, node,
                   tree->direction == TO_CALLERS ? weight / call_tree_node(tree, node)->depth : weight);
}

// False if nodes were left over.
static bool choose_nodes(struct call_tree *tree, size_t limit, bool skip_runs, struct id_map *chosen) {
    struct node_queue queue = {0};
    uint32_t node = TREE_ROOT;
    while (node != NO_ID && chosen->count < limit) {
        if (node != TREE_ROOT)
            id_map_add(chosen, node);
        uint32_t end =
            skip_runs && node != TREE_ROOT && chosen->count < limit ? end_of_run(tree, node) : node;
        if (call_tree_node(tree, end)->depth > call_tree_node(tree, node)->depth + LEAST_SKIPPED) {
            id_map_add(chosen, end);
            node = end;
        }
        uint32_t count = call_tree_expand(tree, node);
        for (uint32_t i = 0; i < count && i <= limit; i++)
            add_candidate(&queue, tree, call_tree_node(tree, node)->first_child + i);
        node = node_queue_take(&queue);
    }
    VEC_FREE(&queue.heap);
    return node == NO_ID;
}

tree_row_vec tree_outline(struct call_tree *tree, size_t limit, bool *complete) {
    struct id_map chosen = {0};
    *complete = choose_nodes(tree, limit, false, &chosen);
    if (!*complete && tree->direction == TO_CALLEES) {
        id_map_free(&chosen);
        choose_nodes(tree, limit, true, &chosen);
    }
    tree_row_vec rows = {0};
    id_vec depths = {0}; // of the rows above that are ancestors, by indent
    for (uint32_t node = TREE_ROOT; (node = tree_next(tree, node, true)) != NO_ID;) {
        uint32_t depth = call_tree_node(tree, node)->depth;
        while (depths.count && *VEC_LAST(&depths) >= depth)
            depths.count--;
        if (id_map_find(&chosen, node) == NO_ID)
            continue;
        uint32_t skipped = depth - 1 - (depths.count ? *VEC_LAST(&depths) : 0);
        VEC_PUSH(&rows, (struct tree_row){node, (uint32_t)depths.count, skipped});
        VEC_PUSH(&depths, depth);
    }
    VEC_FREE(&depths);
    id_map_free(&chosen);
    return rows;
}
