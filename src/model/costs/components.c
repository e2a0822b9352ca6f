// Tarjan's algorithm, with the path in a vector because the input decides its depth.
#include "prowl/model/costs/components.h"

// The rank of a function that is out of scope or already in a component: above all others, so never a link.
#define SETTLED UINT32_MAX

struct step {
    uint32_t function;
    uint32_t next_edge;
    uint32_t lowest; // rank reached from here
};

struct search {
    const struct costs *costs;
    struct components found;
    uint32_t *callees; // as `outgoing.ids`, fetched in one sweep: the search would wait for each
    uint32_t *rank;    // by function: 0 until it is reached, then its 1-based place in `open`
    id_vec open;       // reached, but in no component yet
    VEC(struct step) path;
};

static void enter(struct search *search, uint32_t function) {
    VEC_PUSH(&search->open, function);
    uint32_t rank = search->rank[function] = (uint32_t)search->open.count;
    VEC_PUSH(&search->path, (struct step){function, search->costs->outgoing.first[function], rank});
}

static void close_component(struct search *search, uint32_t rank) {
    struct components *found = &search->found;
    uint32_t end = found->first[found->count];
    while (search->open.count >= rank) {
        uint32_t member = search->open.items[--search->open.count];
        search->rank[member] = SETTLED;
        found->of_function[member] = found->count;
        found->members[end++] = member;
    }
    found->first[++found->count] = end;
}

static void leave(struct search *search) {
    struct step step = search->path.items[--search->path.count];
    if (step.lowest == search->rank[step.function])
        close_component(search, step.lowest);
    else
        VEC_LAST(&search->path)->lowest = MIN(VEC_LAST(&search->path)->lowest, step.lowest);
}

static void search_from(struct search *search, uint32_t root) {
    const struct costs *costs = search->costs;
    enter(search, root);
    while (search->path.count) {
        struct step *step = VEC_LAST(&search->path);
        if (step->next_edge == costs->outgoing.first[step->function + 1]) {
            leave(search);
            continue;
        }
        uint32_t callee = search->callees[step->next_edge++];
        if (search->rank[callee])
            step->lowest = MIN(step->lowest, search->rank[callee]);
        else
            enter(search, callee);
    }
}

struct components components_find(const struct costs *costs, enum component_scope scope) {
    size_t count = costs->profile->functions.count;
    struct search search = {
        .costs = costs,
        .found = {0, NEW_ARRAY(uint32_t, count + 1), NEW_ARRAY(uint32_t, count), alloc_ids(count)},
        .callees = NEW_ARRAY(uint32_t, costs->edges.count),
        .rank = NEW_ARRAY(uint32_t, count),
    };
    for (size_t at = 0; at < costs->edges.count; at++)
        search.callees[at] = costs->edges.items[costs->outgoing.ids[at]].callee;
    for (uint32_t function = 0; function < count; function++)
        if (scope == AMONG_HIDDEN_FUNCTIONS && costs_shown_as(costs, function) != NO_ID)
            search.rank[function] = SETTLED;
    for (uint32_t function = 0; function < count; function++)
        if (!search.rank[function])
            search_from(&search, function);
    free(search.callees);
    free(search.rank);
    VEC_FREE(&search.open);
    VEC_FREE(&search.path);
    return search.found;
}

void components_free(struct components *components) {
    free(components->first);
    free(components->members);
    free(components->of_function);
}
