// Gathers the place costs of a function from both call graphs and stacks. `place_sums.c` sums them.
#include "prowl/model/costs/place_costs.h"

#include "prowl/base/checked.h"
#include "prowl/base/limits.h"
#include "prowl/base/sort.h"
#include "prowl/model/costs/graph_places.h"
#include "prowl/model/costs/interrupts.h"
#include "prowl/model/graph.h"

struct indexed_node {
    int64_t inclusive;
    uint32_t caller; // the nearest node above that has an owner, or STACK_ROOT
    uint32_t owner; // the function whose code this is: as shown, or the host of inlined code; NO_ID if hidden
    uint32_t number, size; // in depth-first order
    uint32_t next_self, next_call;
};

// Lists of stack nodes, each ending at STACK_ROOT.
struct indexed_function {
    uint32_t first_self; // nodes whose self cost is the function's
    uint32_t first_call; // nodes that it calls
};

struct place_index {
    const struct costs *costs;
    bool collapse_cycles, overflowed;
    int64_t ceiling;            // as in `struct place_costs`
    struct indexed_node *nodes; // NULL without stacks
    struct indexed_function *functions;
    uint32_t *first_merged, *next_merged; // lists of the recorded functions shown as one; NULL if none are
};

static uint32_t recorded_function(const struct place_index *index, uint32_t node) {
    return stacks_function(&index->costs->profile->stacks, node);
}

static bool is_folded(const struct place_index *index, uint32_t node) {
    return index->costs->folded && node != STACK_ROOT && index->costs->folded[recorded_function(index, node)];
}

static void sum_subtrees(struct place_index *index) {
    const struct stacks *stacks = &index->costs->profile->stacks;
    for (size_t id = stacks->nodes.count - 1; id > STACK_ROOT; id--) {
        struct indexed_node *node = &index->nodes[id],
                            *parent = &index->nodes[stacks->nodes.items[id].parent];
        checked_add(&node->inclusive, index->costs->node_self[id], &index->overflowed);
        checked_add(&parent->inclusive, node->inclusive, &index->overflowed);
        // For now, the offset within the parent's subtree.
        node->number = parent->size + 1;
        parent->size += ++node->size;
    }
}

static void link_node(struct place_index *index, uint32_t id) {
    const struct costs *costs = index->costs;
    uint32_t parent = costs->profile->stacks.nodes.items[id].parent;
    struct indexed_node *node = &index->nodes[id];
    node->number += index->nodes[parent].number;
    const struct indexed_node *above = &index->nodes[parent];
    node->caller = above->owner == NO_ID ? above->caller : parent;
    node->owner = is_folded(index, id) ? above->owner : costs_shown_as(costs, recorded_function(index, id));

    struct indexed_function *caller = &index->functions[index->nodes[node->caller].owner];
    if (costs->node_self[id] || costs->node_calls[id]) {
        struct indexed_function *owner = node->owner == NO_ID ? caller : &index->functions[node->owner];
        node->next_self = owner->first_self;
        owner->first_self = id;
    }
    if (node->owner != NO_ID && node->caller != STACK_ROOT && (node->inclusive || costs->node_calls[id])) {
        node->next_call = caller->first_call;
        caller->first_call = id;
    }
}

static void link_merged(struct place_index *index) {
    size_t count = index->costs->profile->functions.count;
    index->first_merged = alloc_ids(count);
    index->next_merged = alloc_ids(count);
    for (uint32_t id = (uint32_t)count; id-- > 0;) {
        uint32_t shown = index->costs->shown_as[id];
        if (shown == NO_ID)
            continue;
        index->next_merged[id] = index->first_merged[shown];
        index->first_merged[shown] = id;
    }
}

struct place_index *place_index_new(const struct costs *costs, bool collapse_cycles) {
    struct place_index *index = NEW(struct place_index);
    *index = (struct place_index){.costs = costs, .collapse_cycles = collapse_cycles, .ceiling = INT64_MAX};
    if (costs->has_graph && collapse_cycles) {
        int64_t of_graphs = graph_ceiling(costs->profile, &costs->parts, costs->event);
        index->ceiling = MAX(of_graphs, costs->total);
    }
    if (costs->has_graph && costs->shown_as)
        link_merged(index);
    if (!costs->node_self)
        return index;
    size_t count = costs->profile->stacks.nodes.count;
    index->nodes = NEW_ARRAY(struct indexed_node, count);
    index->functions = NEW_ARRAY(struct indexed_function, costs->profile->functions.count);
    index->nodes[STACK_ROOT].owner = FUNCTION_HIDDEN;
    sum_subtrees(index);
    for (uint32_t id = STACK_ROOT + 1; id < count; id++)
        link_node(index, id);
    return index;
}

void place_index_free(struct place_index *index) {
    if (!index)
        return;
    free(index->nodes);
    free(index->functions);
    free(index->first_merged);
    free(index->next_merged);
    free(index);
}

// Addresses in two objects can't be listed together, so the first object met is the one that keeps them.
static struct place place_within(struct place_costs *place_costs, const struct function *function,
                                 struct place place) {
    if (!place_costs->list.count)
        place_costs->object = function->object;
    if (function->object != place_costs->object)
        place.address = 0;
    if (!place.file && !place.line)
        place.file = function->file;
    return place;
}

// Gathers the place costs of stacks, one for each frame and callee.
struct gatherer {
    const struct place_index *index;
    struct place_costs *place_costs;
    size_t first; // in the list
    struct id_map known;
};

// An inlined callee has its host's address, and so has a function that calls itself from one place.
static bool is_return(const struct place_index *index, uint32_t host, uint32_t node) {
    const struct profile *profile = index->costs->profile;
    const struct stack_node *nodes = profile->stacks.nodes.items;
    if (host == STACK_ROOT || host == node)
        return false;
    const struct frame *frame = &profile->stacks.frames.items[nodes[host].frame],
                       *inner = &profile->stacks.frames.items[nodes[node].frame];
    const struct function *callee = &profile->functions.items[inner->function];
    if (frame->address == inner->address)
        return frame->address && frame == inner && !callee->inlined;
    return frame->address && !is_trap_entry(strings_span(&profile->strings, callee->name));
}

static bool has_outer_frame(const struct stacks *stacks, uint32_t node) {
    uint32_t parent = stacks->nodes.items[node].parent;
    return node != STACK_ROOT && parent != STACK_ROOT &&
           stacks->frames.items[stacks->nodes.items[parent].frame].inner_scopes;
}

// The place cost to the frame of `host` on the way to `node`, which is either the host itself or below it.
static struct place_cost *stack_place_cost(struct gatherer *gatherer, uint32_t host, uint32_t node,
                                           uint32_t callee) {
    const struct place_index *index = gatherer->index;
    const struct profile *profile = index->costs->profile;
    struct place_costs *place_costs = gatherer->place_costs;
    static const struct frame nowhere = {.function = FUNCTION_HIDDEN};
    uint32_t frame_id = host == STACK_ROOT ? LIMIT_IDS : profile->stacks.nodes.items[host].frame;
    const struct frame *frame = host == STACK_ROOT ? &nowhere : &profile->stacks.frames.items[frame_id];
    bool returns = is_return(index, host, node);
    uint32_t id = id_map_intern(&gatherer->known, id_pair(frame_id * 2 + returns, callee));
    if (gatherer->first + id == place_costs->list.count) {
        struct place place = place_within(place_costs, &profile->functions.items[frame->function],
                                          (struct place){frame->file, frame->line, frame->address});
        VEC_PUSH(&place_costs->list,
                 (struct place_cost){place, callee, .id = id, .inner_scopes = (uint16_t)frame->inner_scopes,
                                     .has_outer_frame = has_outer_frame(&profile->stacks, host),
                                     .inlined = is_folded(index, host),
                                     .encloses = callee != NO_ID && is_folded(index, node), .sampled = true,
                                     .returns = returns});
    }
    return &place_costs->list.items[gatherer->first + id];
}

// Each node has two numbers, so that the call into it starts before its own self cost.
static void add_stack_costs(const struct place_index *index, uint32_t function,
                            struct place_costs *place_costs) {
    const struct costs *costs = index->costs;
    const struct indexed_node *nodes = index->nodes;
    struct gatherer gatherer = {index, place_costs, .first = place_costs->list.count};
    for (uint32_t id = index->functions[function].first_self; id != STACK_ROOT; id = nodes[id].next_self) {
        uint32_t host = nodes[id].owner == NO_ID ? nodes[id].caller : id;
        uint32_t first = 2 * nodes[id].number + 1;
        struct place_cost *placed = stack_place_cost(&gatherer, host, id, NO_ID);
        checked_add(&placed->self, costs->node_self[id], &place_costs->overflowed);
        VEC_PUSH(&place_costs->ranges,
                 (struct stack_range){first, costs->node_self[id], first + 1, placed->id});
    }
    for (uint32_t id = index->functions[function].first_call; id != STACK_ROOT; id = nodes[id].next_call) {
        uint32_t first = 2 * nodes[id].number;
        uint32_t callee = is_folded(index, id) ? recorded_function(index, id) : nodes[id].owner;
        struct place_cost *placed = stack_place_cost(&gatherer, nodes[id].caller, id, callee);
        checked_add(&placed->calls, costs->node_calls[id], &place_costs->overflowed);
        VEC_PUSH(&place_costs->ranges,
                 (struct stack_range){first, nodes[id].inclusive, first + 2 * nodes[id].size, placed->id});
    }
    VEC_SORT_BY(&place_costs->ranges, struct stack_range, first_stack);
    id_map_free(&gatherer.known);
}

static bool is_recursive(const struct place_index *index, uint32_t caller, uint32_t callee) {
    const struct function_cost *functions = index->costs->functions;
    return index->collapse_cycles && callee != NO_ID &&
           (caller == callee ||
            (functions[caller].cycle && functions[caller].cycle == functions[callee].cycle));
}

static void add_graph_costs(const struct place_index *index, uint32_t recorded,
                            struct place_costs *place_costs) {
    const struct costs *costs = index->costs;
    const struct function *function = &costs->profile->functions.items[recorded];
    struct graph_places places = {0};
    VEC_EACH (const uint32_t, part, &costs->parts)
        if (costs->profile->parts.items[*part].graph)
            graph_add_places(costs->profile, *part, recorded, costs->event, &places);

    size_t own = SIZE_MAX;
    VEC_EACH (const struct self_site, cost, &places.costs) {
        struct place_cost placed = {.place = place_within(place_costs, function, cost->place),
                                    .callee = NO_ID};
        placed.self = placed.inclusive = cost->self;
        if (placed.place.file == function->file)
            own = place_costs->list.count;
        else if (own != SIZE_MAX)
            checked_add(&place_costs->list.items[own].following, cost->self, &place_costs->overflowed);
        VEC_PUSH(&place_costs->list, placed);
    }
    VEC_EACH (const struct call_site, call, &places.calls) {
        struct place_cost placed = {.place = place_within(place_costs, function, call->place),
                                    .calls = call->calls};
        placed.callee = costs_shown_as(costs, call->callee);
        placed.recursive = is_recursive(index, costs_shown_as(costs, recorded), placed.callee);
        placed.inclusive = placed.recursive ? 0 : call->inclusive;
        VEC_PUSH(&place_costs->list, placed);
    }
    VEC_EACH (struct jump_site, jump, &places.jumps) {
        if (jump->to_function != NO_ID)
            jump->to_function = costs_shown_as(costs, jump->to_function);
        VEC_PUSH(&place_costs->jumps, *jump);
    }
    place_costs->overflowed |= places.overflowed;
    VEC_FREE(&places.costs);
    VEC_FREE(&places.calls);
    VEC_FREE(&places.jumps);
}

static bool calls_hidden(const struct place_cost *placed) {
    return placed->callee == NO_ID && !placed->self && placed->inclusive;
}

// The self cost that a function took over from hidden ones goes to the places that call them.
static void share_hidden_cost(struct place_costs *place_costs, int64_t self) {
    int64_t hidden = 0;
    VEC_EACH (const struct place_cost, placed, &place_costs->list) {
        checked_subtract(&self, placed->self, &place_costs->overflowed);
        if (calls_hidden(placed))
            checked_add(&hidden, placed->inclusive, &place_costs->overflowed);
    }
    VEC_EACH (struct place_cost, placed, &place_costs->list) {
        if (!calls_hidden(placed))
            continue;
        placed->self = checked_share(self, placed->inclusive, hidden);
        checked_subtract(&self, placed->self, &place_costs->overflowed);
        checked_subtract(&hidden, placed->inclusive, &place_costs->overflowed);
    }
    if (self)
        VEC_PUSH(&place_costs->list, (struct place_cost){.callee = NO_ID, .self = self, .inclusive = self});
}

struct place_costs place_costs_of(const struct place_index *index, uint32_t function) {
    const struct costs *costs = index->costs;
    struct place_costs place_costs = {.ceiling = MAX(index->ceiling, costs->functions[function].inclusive),
                                      .overflowed = index->overflowed};
    if (!costs->functions[function].present)
        return place_costs;
    if (index->first_merged)
        for (uint32_t id = index->first_merged[function]; id != NO_ID; id = index->next_merged[id])
            add_graph_costs(index, id, &place_costs);
    else if (costs->has_graph)
        add_graph_costs(index, function, &place_costs);
    if (index->nodes)
        add_stack_costs(index, function, &place_costs);
    if (costs->estimated)
        share_hidden_cost(&place_costs, costs->functions[function].self);
    return place_costs;
}

struct place_costs place_costs_unplaced(const struct costs *costs, uint32_t function) {
    const struct function_cost *cost = &costs->functions[function];
    struct place_costs place_costs = {.ceiling = INT64_MAX};
    if (cost->present)
        VEC_PUSH(&place_costs.list,
                 (struct place_cost){.callee = NO_ID, .self = cost->self, .inclusive = cost->inclusive});
    return place_costs;
}

void place_costs_free(struct place_costs *place_costs) {
    VEC_FREE(&place_costs->ranges);
    VEC_FREE(&place_costs->list);
    VEC_FREE(&place_costs->jumps);
}
