#include "prowl/model/paths/call_tree.h"

#include "prowl/base/apportion.h"
#include "prowl/base/jobs.h"
#include "prowl/base/sort.h"

// Expanding a node moves each of its origins one call on, and bundles them by the function they arrive at.
struct path_origin {
    int64_t function; // as wide as a sort key
    uint32_t place;   // a node of the side's stack tree, or a vertex of its call DAG
    enum profile_side side;
    struct path_cost cost;
};

static void add_origin(struct call_tree *tree, enum profile_side side, uint32_t place,
                       struct path_cost cost) {
    if (!cost.inclusive && !cost.self && !cost.calls &&
        (tree->sides[side].dag || tree->direction == TO_CALLERS))
        return;
    uint32_t function =
        tree->sides[side].dag ? vertex_function(place) : tree->sides[side].costs->tree.items[place].function;
    VEC_PUSH(&tree->fresh, (struct path_origin){function, place, side, cost});
}

static void step_down_stacks(struct call_tree *tree, enum profile_side side, uint32_t place) {
    const struct tree_node *nodes = tree->sides[side].costs->tree.items;
    for (uint32_t id = place + 1; id < place + nodes[place].size; id += nodes[id].size)
        add_origin(tree, side, id, (struct path_cost){nodes[id].self, nodes[id].inclusive, nodes[id].calls});
}

static void step_up_stacks(struct call_tree *tree, struct path_origin origin) {
    uint32_t parent = tree->sides[origin.side].costs->tree.items[origin.place].parent;
    if (parent != TREE_ROOT)
        add_origin(tree, origin.side, parent,
                   (struct path_cost){0, origin.cost.inclusive, origin.cost.calls});
}

static void add_flow_down(struct call_tree *tree, enum profile_side side, struct arc arc) {
    const struct call_dag *dag = tree->sides[side].dag;
    int64_t own = call_dag_self(dag, arc.vertex), through = call_dag_through(dag, arc.vertex);
    int64_t self = arc.amount == through ? own : checked_share(arc.amount, own, through);
    add_origin(tree, side, arc.vertex, (struct path_cost){self, arc.amount, arc.calls});
}

static void step_along_dag(struct call_tree *tree, struct path_origin origin, uint32_t depth) {
    const struct call_dag *dag = tree->sides[origin.side].dag;
    int64_t through = call_dag_through(dag, origin.place);
    struct apportionment shares = {.amount = origin.cost.inclusive, .all_weights = through};
    if (tree->direction == TO_CALLEES)
        apportion(&shares, call_dag_self(dag, origin.place));
    call_dag_arcs(dag, origin.place, tree->direction, &tree->arcs);
    VEC_EACH (const struct arc, arc, &tree->arcs) {
        int64_t amount = apportion(&shares, arc->amount);
        if (!amount)
            continue;
        if (tree->direction == TO_CALLEES) {
            int64_t calls = checked_share(arc->calls, origin.cost.inclusive, through);
            add_flow_down(tree, origin.side,
                          (struct arc){arc->vertex, amount, MAX(calls, MIN(arc->calls, 1))});
        } else {
            int64_t calls = depth == 1 ? arc->calls : checked_share(origin.cost.calls, arc->amount, through);
            add_origin(tree, origin.side, arc->vertex, (struct path_cost){0, amount, calls});
        }
    }
}

static void start_dag(struct call_tree *tree, enum profile_side side) {
    const struct costs *costs = tree->sides[side].costs;
    for (uint32_t id = 0; id < costs->profile->functions.count; id++) {
        const struct function_cost *cost = &costs->functions[id];
        int64_t rooted = tree->sides[side].dag->functions[id].rooted;
        if (tree->direction == TO_CALLERS)
            add_origin(tree, side, id, (struct path_cost){cost->self, cost->self, cost->calls});
        else if (rooted)
            add_flow_down(tree, side, (struct arc){id, rooted, 0});
    }
}

static void start_stacks(struct call_tree *tree, enum profile_side side) {
    const struct tree_node *nodes = tree->sides[side].costs->tree.items;
    if (tree->direction == TO_CALLEES)
        step_down_stacks(tree, side, TREE_ROOT);
    else
        for (uint32_t id = 1; id < tree->sides[side].costs->tree.count; id++)
            add_origin(tree, side, id, (struct path_cost){nodes[id].self, nodes[id].self, nodes[id].calls});
}

static void start_at(struct call_tree *tree, enum profile_side side, uint32_t function) {
    const struct costs *costs = tree->sides[side].costs;
    const struct call_dag *dag = tree->sides[side].dag;
    if (dag) {
        add_flow_down(
            tree, side,
            (struct arc){function, call_dag_through(dag, function), costs->functions[function].calls});
        return;
    }
    for (uint32_t id = 1; id < costs->tree.count;) {
        const struct tree_node *node = &costs->tree.items[id];
        if (node->function == function)
            add_origin(tree, side, id, (struct path_cost){node->self, node->inclusive, node->calls});
        id += node->function == function ? node->size : 1;
    }
}

static int64_t change_of(const struct call_tree *tree, const struct path_cost cost[2]) {
    const struct costs *base = tree->sides[PROFILE_BASELINE].costs;
    int64_t before = cost[PROFILE_BASELINE].inclusive;
    if (base && tree->scale_base)
        before = checked_share(before, tree->sides[PROFILE_OWN].costs->total, base->total);
    return saturated_difference(cost[PROFILE_OWN].inclusive, before);
}

int64_t call_tree_change(const struct call_tree *tree, uint32_t node) {
    return change_of(tree, tree->nodes.items[node].cost);
}

int64_t call_tree_weight(const struct call_tree *tree, uint32_t node) {
    return checked_magnitude(call_tree_change(tree, node));
}

// A run of fresh origins that arrive at one function.
struct bundle {
    int64_t by_weight, by_cost; // negated, to sort rising
    uint32_t first, count;
};

// False if no origin has a cost.
static bool sum_origins(const struct path_origin *origins, size_t count, struct path_cost cost[2]) {
    bool costs_something = false;
    for (const struct path_origin *origin = origins; origin < origins + count; origin++) {
        struct path_cost *sum = &cost[origin->side];
        sum->self = saturated_sum(sum->self, origin->cost.self);
        sum->inclusive = saturated_sum(sum->inclusive, origin->cost.inclusive);
        sum->calls = saturated_sum(sum->calls, origin->cost.calls);
        costs_something |= origin->cost.inclusive != 0;
    }
    return costs_something;
}

// A node needs its origins no longer once it has children, so theirs take the same room where they fit.
// That keeps a bottom-up tree's memory linear.
static uint32_t store_fresh_origins(struct call_tree *tree, const struct call_node *parent) {
    const origin_vec *fresh = &tree->fresh;
    if (fresh->count > parent->origin_count) {
        VEC_APPEND(&tree->origins, fresh->items, fresh->count);
        return (uint32_t)(tree->origins.count - fresh->count);
    }
    if (fresh->count)
        memcpy(tree->origins.items + parent->first_origin, fresh->items, fresh->count * sizeof *fresh->items);
    return parent->first_origin;
}

static void adopt_fresh_origins(struct call_tree *tree, uint32_t parent) {
    VEC_SORT_BY(&tree->fresh, struct path_origin, function);
    const struct path_origin *fresh = tree->fresh.items;
    VEC(struct bundle) bundles = {0};
    for (uint32_t first = 0, end = 0; first < tree->fresh.count; first = end) {
        while (end < tree->fresh.count && fresh[end].function == fresh[first].function)
            end++;
        struct path_cost cost[2] = {{0}};
        if (sum_origins(fresh + first, end - first, cost) || tree->direction == TO_CALLEES)
            VEC_PUSH(&bundles, (struct bundle){-checked_magnitude(change_of(tree, cost)),
                                               -checked_magnitude(cost->inclusive), first, end - first});
    }
    VEC_SORT_BY(&bundles, struct bundle, by_cost);
    VEC_SORT_BY(&bundles, struct bundle, by_weight);

    struct call_node *node = &tree->nodes.items[parent];
    uint32_t stored = store_fresh_origins(tree, node), depth = node->depth + 1;
    node->first_child = (uint32_t)tree->nodes.count;
    node->child_count = (uint32_t)bundles.count;
    VEC_RESERVE(&tree->nodes, tree->nodes.count + bundles.count);
    VEC_EACH (const struct bundle, bundle, &bundles) {
        struct call_node child = {.function = (uint32_t)fresh[bundle->first].function,
                                  .parent = parent,
                                  .depth = depth,
                                  .first_origin = stored + bundle->first,
                                  .origin_count = bundle->count};
        sum_origins(fresh + bundle->first, bundle->count, child.cost);
        VEC_PUSH(&tree->nodes, child);
    }
    tree->steps += tree->fresh.count;
    tree->fresh.count = 0;
    VEC_FREE(&bundles);
}

uint32_t call_tree_expand(struct call_tree *tree, uint32_t node) {
    const struct call_node *parent = &tree->nodes.items[node];
    if (parent->first_child)
        return parent->child_count;
    for (uint32_t i = 0; i < parent->origin_count; i++) {
        struct path_origin origin = tree->origins.items[parent->first_origin + i];
        if (tree->sides[origin.side].dag)
            step_along_dag(tree, origin, parent->depth);
        else if (tree->direction == TO_CALLEES)
            step_down_stacks(tree, origin.side, origin.place);
        else
            step_up_stacks(tree, origin);
    }
    adopt_fresh_origins(tree, node);
    return tree->nodes.items[node].child_count;
}

bool call_tree_may_grow(const struct call_tree *tree) {
    enum { MOST_STEPS = 200000000 };
    return tree->steps < MOST_STEPS && !job_cancelled();
}

uint32_t call_tree_child(struct call_tree *tree, uint32_t node, uint32_t function) {
    uint32_t count = call_tree_expand(tree, node), first = tree->nodes.items[node].first_child;
    for (uint32_t child = first; child < first + count; child++)
        if (tree->nodes.items[child].function == function)
            return child;
    return NO_ID;
}

struct call_tree *call_tree_new(const struct paths sides[2], bool scale_base, enum direction direction,
                                uint32_t top) {
    struct call_tree *tree = NEW(struct call_tree);
    *tree = (struct call_tree){
        .direction = direction, .sides = {sides[0], sides[1]}, .top = top, .scale_base = scale_base};
    VEC_PUSH(&tree->nodes, (struct call_node){.function = NO_ID, .parent = NO_ID});
    for (enum profile_side side = PROFILE_OWN; side <= PROFILE_BASELINE && sides[side].costs; side++) {
        tree->nodes.items[TREE_ROOT].cost[side].inclusive = sides[side].costs->total;
        tree->estimated |= sides[side].dag != NULL;
        if (top != NO_ID)
            start_at(tree, side, top);
        else if (sides[side].dag)
            start_dag(tree, side);
        else if (sides[side].costs->tree.count)
            start_stacks(tree, side);
    }
    adopt_fresh_origins(tree, TREE_ROOT);
    return tree;
}

void call_tree_free(struct call_tree *tree) {
    if (!tree)
        return;
    VEC_FREE(&tree->nodes);
    VEC_FREE(&tree->origins);
    VEC_FREE(&tree->fresh);
    VEC_FREE(&tree->arcs);
    free(tree);
}
