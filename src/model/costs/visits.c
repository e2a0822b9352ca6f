// Gathers the visits of a function from both call graphs and stacks. `sites.c` sums them.
#include "prowl/model/costs/sites.h"

#include "prowl/base/checked.h"
#include "prowl/base/limits.h"
#include "prowl/base/sort.h"
#include "prowl/model/costs/graph_sites.h"
#include "prowl/model/graph.h"

struct indexed_node {
    int64_t inclusive;
    uint32_t caller;       // the nearest node above that is not hidden, or STACK_ROOT
    uint32_t number, size; // in depth-first order
    uint32_t next_self, next_call;
};

// Lists of stack nodes, each ending at STACK_ROOT.
struct indexed_function {
    uint32_t first_self; // nodes whose self cost is the function's
    uint32_t first_call; // nodes that it calls
};

struct site_index {
    const struct costs *costs;
    bool collapse_cycles, overflowed;
    int64_t ceiling;            // as in `struct visits`
    struct indexed_node *nodes; // NULL without stacks
    struct indexed_function *functions;
    const struct graph_index *graphs;
    uint32_t *first_merged, *next_merged; // lists of the recorded functions shown as one; NULL if none are
};

static uint32_t shown_function(const struct costs *costs, uint32_t node) {
    return node == STACK_ROOT ? FUNCTION_HIDDEN
                              : costs_shown_as(costs, stacks_function(&costs->profile->stacks, node));
}

static void sum_subtrees(struct site_index *index) {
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

static void link_node(struct site_index *index, uint32_t id) {
    const struct costs *costs = index->costs;
    uint32_t parent = costs->profile->stacks.nodes.items[id].parent;
    struct indexed_node *node = &index->nodes[id];
    node->number += index->nodes[parent].number;
    node->caller = shown_function(costs, parent) == NO_ID ? index->nodes[parent].caller : parent;

    uint32_t function = shown_function(costs, id);
    struct indexed_function *caller = &index->functions[shown_function(costs, node->caller)];
    if (costs->node_self[id] || costs->node_calls[id]) {
        struct indexed_function *owner = function == NO_ID ? caller : &index->functions[function];
        node->next_self = owner->first_self;
        owner->first_self = id;
    }
    if (function != NO_ID && node->caller != STACK_ROOT && (node->inclusive || costs->node_calls[id])) {
        node->next_call = caller->first_call;
        caller->first_call = id;
    }
}

static void link_merged(struct site_index *index) {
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

struct site_index *site_index_new(const struct costs *costs, bool collapse_cycles,
                                  const struct graph_index *graphs) {
    struct site_index *index = NEW(struct site_index);
    *index = (struct site_index){
        .costs = costs, .collapse_cycles = collapse_cycles, .ceiling = INT64_MAX, .graphs = graphs};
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
    sum_subtrees(index);
    for (uint32_t id = STACK_ROOT + 1; id < count; id++)
        link_node(index, id);
    return index;
}

void site_index_free(struct site_index *index) {
    if (!index)
        return;
    free(index->nodes);
    free(index->functions);
    free(index->first_merged);
    free(index->next_merged);
    free(index);
}

// Addresses in two objects can't be listed together, so the first object met is the one that keeps them.
static struct place place_within(struct visits *visits, const struct function *function, struct place place) {
    if (!visits->list.count)
        visits->object = function->object;
    if (function->object != visits->object)
        place.address = 0;
    if (!place.file && !place.line)
        place.file = function->file;
    return place;
}

// Gathers the visits of stacks, one for each frame and callee.
struct gatherer {
    const struct profile *profile;
    struct visits *visits;
    size_t first; // in the list
    struct id_map known;
};

// The visit to the frame of `host` on the way to `node`, which is either the host itself or below it.
static struct visit *stack_visit(struct gatherer *gatherer, uint32_t host, uint32_t node, uint32_t callee) {
    const struct stacks *stacks = &gatherer->profile->stacks;
    struct visits *visits = gatherer->visits;
    static const struct frame nowhere = {.function = FUNCTION_HIDDEN};
    uint32_t frame_id = host == STACK_ROOT ? LIMIT_IDS : stacks->nodes.items[host].frame;
    const struct frame *frame = host == STACK_ROOT ? &nowhere : &stacks->frames.items[frame_id];
    // An inlined callee has its host's address.
    bool returns =
        frame->address && frame->address != stacks->frames.items[stacks->nodes.items[node].frame].address;
    uint32_t id = id_map_intern(&gatherer->known, id_pair(frame_id * 2 + returns, callee));
    if (gatherer->first + id == visits->list.count) {
        struct place place = place_within(visits, &gatherer->profile->functions.items[frame->function],
                                          (struct place){frame->file, frame->line, frame->address});
        VEC_PUSH(&visits->list, (struct visit){place, callee, .id = id, .sampled = true, .returns = returns});
    }
    return &visits->list.items[gatherer->first + id];
}

// Each node has two numbers, so that the call into it starts before its own self cost.
static void add_stack_visits(const struct site_index *index, uint32_t function, struct visits *visits) {
    const struct costs *costs = index->costs;
    const struct indexed_node *nodes = index->nodes;
    struct gatherer gatherer = {costs->profile, visits, .first = visits->list.count};
    for (uint32_t id = index->functions[function].first_self; id != STACK_ROOT; id = nodes[id].next_self) {
        uint32_t host = shown_function(costs, id) == NO_ID ? nodes[id].caller : id;
        uint32_t first = 2 * nodes[id].number + 1;
        struct visit *visit = stack_visit(&gatherer, host, id, NO_ID);
        checked_add(&visit->self, costs->node_self[id], &visits->overflowed);
        VEC_PUSH(&visits->passages, (struct passage){first, costs->node_self[id], first + 1, visit->id});
    }
    for (uint32_t id = index->functions[function].first_call; id != STACK_ROOT; id = nodes[id].next_call) {
        uint32_t first = 2 * nodes[id].number;
        struct visit *visit = stack_visit(&gatherer, nodes[id].caller, id, shown_function(costs, id));
        checked_add(&visit->calls, costs->node_calls[id], &visits->overflowed);
        VEC_PUSH(&visits->passages,
                 (struct passage){first, nodes[id].inclusive, first + 2 * nodes[id].size, visit->id});
    }
    VEC_SORT_BY(&visits->passages, struct passage, first_stack);
    id_map_free(&gatherer.known);
}

static bool is_recursive(const struct site_index *index, uint32_t caller, uint32_t callee) {
    const struct function_cost *functions = index->costs->functions;
    return index->collapse_cycles && callee != NO_ID &&
           (caller == callee ||
            (functions[caller].cycle && functions[caller].cycle == functions[callee].cycle));
}

static void add_graph_visits(const struct site_index *index, uint32_t recorded, struct visits *visits) {
    const struct costs *costs = index->costs;
    const struct function *function = &costs->profile->functions.items[recorded];
    struct graph_places places = {0};
    if (index->graphs) {
        graph_index_add_sites(index->graphs, recorded, costs->event, &places);
    } else {
        VEC_EACH (const uint32_t, part, &costs->parts)
            if (costs->profile->parts.items[*part].graph)
                graph_add_sites(costs->profile, *part, recorded, costs->event, &places);
    }

    VEC_EACH (const struct site_cost, cost, &places.costs) {
        struct visit visit = {.place = place_within(visits, function, cost->place), .callee = NO_ID};
        visit.self = visit.inclusive = cost->self;
        VEC_PUSH(&visits->list, visit);
    }
    VEC_EACH (const struct call_site, call, &places.calls) {
        struct visit visit = {.place = place_within(visits, function, call->place), .calls = call->calls};
        visit.callee = costs_shown_as(costs, call->callee);
        visit.recursive = is_recursive(index, costs_shown_as(costs, recorded), visit.callee);
        visit.inclusive = visit.recursive ? 0 : call->inclusive;
        VEC_PUSH(&visits->list, visit);
    }
    VEC_EACH (struct jump_site, jump, &places.jumps) {
        if (jump->to_function != NO_ID)
            jump->to_function = costs_shown_as(costs, jump->to_function);
        VEC_PUSH(&visits->jumps, *jump);
    }
    visits->overflowed |= places.overflowed;
    VEC_FREE(&places.costs);
    VEC_FREE(&places.calls);
    VEC_FREE(&places.jumps);
}

static bool calls_hidden(const struct visit *visit) {
    return visit->callee == NO_ID && !visit->self && visit->inclusive;
}

// The self cost that a function took over from hidden ones goes to the places that call them.
static void share_hidden_cost(struct visits *visits, int64_t self) {
    int64_t hidden = 0;
    VEC_EACH (const struct visit, visit, &visits->list) {
        checked_subtract(&self, visit->self, &visits->overflowed);
        if (calls_hidden(visit))
            checked_add(&hidden, visit->inclusive, &visits->overflowed);
    }
    VEC_EACH (struct visit, visit, &visits->list) {
        if (!calls_hidden(visit))
            continue;
        visit->self = checked_share(self, visit->inclusive, hidden);
        checked_subtract(&self, visit->self, &visits->overflowed);
        checked_subtract(&hidden, visit->inclusive, &visits->overflowed);
    }
    if (self)
        VEC_PUSH(&visits->list, (struct visit){.callee = NO_ID, .self = self, .inclusive = self});
}

struct visits visits_of(const struct site_index *index, uint32_t function) {
    const struct costs *costs = index->costs;
    struct visits visits = {.ceiling = MAX(index->ceiling, costs->functions[function].inclusive),
                            .overflowed = index->overflowed};
    if (!costs->functions[function].present)
        return visits;
    if (index->first_merged)
        for (uint32_t id = index->first_merged[function]; id != NO_ID; id = index->next_merged[id])
            add_graph_visits(index, id, &visits);
    else if (costs->has_graph)
        add_graph_visits(index, function, &visits);
    if (index->nodes)
        add_stack_visits(index, function, &visits);
    if (costs->estimated)
        share_hidden_cost(&visits, costs->functions[function].self);
    return visits;
}

struct visits visits_unplaced(const struct costs *costs, uint32_t function) {
    const struct function_cost *cost = &costs->functions[function];
    struct visits visits = {.ceiling = INT64_MAX};
    if (cost->present)
        VEC_PUSH(&visits.list,
                 (struct visit){.callee = NO_ID, .self = cost->self, .inclusive = cost->inclusive});
    return visits;
}

void visits_free(struct visits *visits) {
    VEC_FREE(&visits->passages);
    VEC_FREE(&visits->list);
    VEC_FREE(&visits->jumps);
}
