#include "prowl/model/costs/stack_costs.h"

#include "prowl/base/checked.h"
#include "prowl/model/costs/inclusive.h"

static void add_functions(struct costs *costs) {
    uint32_t *counted_until = NEW_ARRAY(uint32_t, costs->profile->functions.count);
    for (uint32_t id = 1; id < costs->tree.count; id++) {
        const struct tree_node *node = &costs->tree.items[id];
        struct function_cost *cost = &costs->functions[node->function];
        cost->present = true;
        checked_add(&cost->self, node->self, &costs->overflowed);
        checked_add(&cost->calls, node->calls, &costs->overflowed);
        if (counts_inclusively(&counted_until[node->function], id, node->size))
            checked_add(&cost->inclusive, node->inclusive, &costs->overflowed);
    }
    free(counted_until);
}

static void add_edges(struct costs *costs) {
    struct id_map pairs = {0};
    VEC_EACH (const struct edge_cost, edge, &costs->edges)
        id_map_add(&pairs, id_pair(edge->caller, edge->callee));
    uint32_t *counted_until = NEW_ARRAY(uint32_t, costs->edges.count + costs->tree.count);
    for (uint32_t id = 1; id < costs->tree.count; id++) {
        const struct tree_node *node = &costs->tree.items[id];
        if (node->depth == 1)
            continue;
        uint32_t caller = costs->tree.items[node->parent].function;
        uint32_t pair = id_map_intern(&pairs, id_pair(caller, node->function));
        if (pair == costs->edges.count)
            VEC_PUSH(&costs->edges, (struct edge_cost){.caller = caller, .callee = node->function});
        struct edge_cost *edge = &costs->edges.items[pair];
        checked_add(&edge->calls, node->calls, &costs->overflowed);
        if (counts_inclusively(&counted_until[pair], id, node->size))
            checked_add(&edge->inclusive, node->inclusive, &costs->overflowed);
    }
    free(counted_until);
    id_map_free(&pairs);
}

void stack_costs_add(struct costs *costs) {
    checked_add(&costs->total, costs->tree.items[0].inclusive, &costs->overflowed);
    add_functions(costs);
    add_edges(costs);
}
