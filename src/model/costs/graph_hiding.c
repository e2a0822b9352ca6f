// Shares out what hidden functions cost among their callers, in proportion to what each caller's calls cost.
// Hidden functions that call each other in a circle count as one, and callers are dealt with before callees,
// so a share passes down any chain of hidden functions.
#include "prowl/base/apportion.h"
#include "prowl/base/jobs.h"
#include "prowl/base/sort.h"
#include "prowl/model/costs/components.h"
#include "prowl/model/costs/graph_costs.h"

// Every caller gets a share of every call, which could square the number of edges. Once this many shares
// come near, a function's lightest callers are replaced by FUNCTION_HIDDEN.
#define SHARE_BUDGET ((size_t)4 << 20)
#define FEWEST_CALLERS 4

struct caller {
    uint32_t function;
    int64_t cost, calls;
    int64_t weight;
};

typedef VEC(struct caller) caller_vec;

struct sharing {
    struct costs *costs;
    struct components hidden;
    caller_vec *callers; // by component; all visible
    VEC(struct edge_cost) edges;
    size_t budget;
};

static void pass_on(struct sharing *sharing, struct edge_cost edge) {
    uint32_t component = sharing->hidden.of_function[edge.callee];
    if (component == NO_ID)
        VEC_PUSH(&sharing->edges, edge);
    else
        VEC_PUSH(&sharing->callers[component], (struct caller){edge.caller, edge.inclusive, edge.calls, 0});
}

static void absorb(struct caller *sum, const struct caller *other, bool *overflow) {
    checked_add(&sum->cost, other->cost, overflow);
    checked_add(&sum->calls, other->calls, overflow);
}

static int by_function(const void *a, const void *b, void *unused) {
    (void)unused;
    return COMPARE(((const struct caller *)a)->function, ((const struct caller *)b)->function);
}

static int by_falling_cost(const void *a, const void *b, void *unused) {
    (void)unused;
    return COMPARE(((const struct caller *)b)->cost, ((const struct caller *)a)->cost);
}

// Leaves each caller once, heaviest first.
static void join_callers(caller_vec *callers, bool *overflow) {
    VEC_SORT(callers, by_function, NULL);
    size_t kept = 0;
    VEC_EACH (const struct caller, caller, callers) {
        if (kept && callers->items[kept - 1].function == caller->function)
            absorb(&callers->items[kept - 1], caller, overflow);
        else
            callers->items[kept++] = *caller;
    }
    callers->count = kept;
    VEC_SORT(callers, by_falling_cost, NULL);
}

static void keep_to_budget(struct sharing *sharing, caller_vec *callers, size_t shares_each) {
    size_t most = MAX(sharing->budget / 2 / shares_each, FEWEST_CALLERS);
    sharing->budget -= MIN(sharing->budget, MIN(callers->count, most) * shares_each);
    if (callers->count <= most)
        return;
    struct caller rest = {.function = FUNCTION_HIDDEN};
    while (callers->count >= most) {
        const struct caller *light = &callers->items[--callers->count];
        absorb(&rest, light, &sharing->costs->overflowed);
        if (light->function != FUNCTION_HIDDEN)
            pass_on(sharing, (struct edge_cost){light->function, FUNCTION_HIDDEN, light->cost, light->calls});
    }
    VEC_PUSH(callers, rest);
}

// By cost; by count if the calls cost nothing in this event; else all to the first. Returns the sum.
static int64_t weigh(caller_vec *callers, bool *overflow) {
    bool by_cost = callers->items[0].cost > 0;
    int64_t sum = 0;
    VEC_EACH (struct caller, caller, callers) {
        caller->weight = MAX(by_cost ? caller->cost : caller->calls, 0);
        checked_add(&sum, caller->weight, overflow);
    }
    if (!sum)
        sum = callers->items[0].weight = 1;
    return sum;
}

static void share_self(struct costs *costs, const caller_vec *callers, int64_t all_weights,
                       uint32_t function) {
    struct apportionment self = {.amount = costs->functions[function].self, .all_weights = all_weights};
    costs->functions[function].self = 0;
    costs->estimated |= self.amount != 0;
    VEC_EACH (const struct caller, caller, callers)
        checked_add(&costs->functions[caller->function].self, apportion(&self, caller->weight),
                    &costs->overflowed);
}

static void share_call(struct sharing *sharing, const caller_vec *callers, int64_t all_weights,
                       const struct edge_cost *call) {
    struct apportionment cost = {.amount = call->inclusive, .all_weights = all_weights};
    struct apportionment calls = {.amount = call->calls, .all_weights = all_weights};
    VEC_EACH (const struct caller, caller, callers) {
        struct edge_cost share = {caller->function, call->callee, apportion(&cost, caller->weight),
                                  apportion(&calls, caller->weight)};
        if (share.inclusive || share.calls || caller == callers->items)
            pass_on(sharing, share);
    }
}

static void share_component(struct sharing *sharing, uint32_t component) {
    struct costs *costs = sharing->costs;
    const struct components *hidden = &sharing->hidden;
    const uint32_t *first_edge = costs->outgoing.first;
    const uint32_t *members = hidden->members + hidden->first[component];
    size_t member_count = hidden->first[component + 1] - hidden->first[component], shares_each = 1;
    for (size_t i = 0; i < member_count; i++)
        shares_each += 1 + first_edge[members[i] + 1] - first_edge[members[i]];

    caller_vec *callers = &sharing->callers[component];
    if (!callers->count)
        VEC_PUSH(callers, (struct caller){.function = FUNCTION_HIDDEN});
    join_callers(callers, &costs->overflowed);
    keep_to_budget(sharing, callers, shares_each);
    int64_t all_weights = weigh(callers, &costs->overflowed);
    for (size_t i = 0; i < member_count; i++) {
        share_self(costs, callers, all_weights, members[i]);
        for (uint32_t at = first_edge[members[i]]; at < first_edge[members[i] + 1]; at++) {
            const struct edge_cost *call = &costs->edges.items[costs->outgoing.ids[at]];
            if (hidden->of_function[call->callee] != component)
                share_call(sharing, callers, all_weights, call);
        }
    }
}

void graph_share_hidden(struct costs *costs) {
    struct sharing sharing = {costs, components_find(costs, AMONG_HIDDEN_FUNCTIONS), .budget = SHARE_BUDGET};
    if (sharing.hidden.count) {
        VEC_RESERVE(&sharing.edges, costs->edges.count);
        const uint32_t *component_of = sharing.hidden.of_function;
        sharing.callers = NEW_ARRAY(caller_vec, sharing.hidden.count);
        VEC_EACH (const struct edge_cost, edge, &costs->edges) {
            costs->estimated |= component_of[edge->caller] != NO_ID || component_of[edge->callee] != NO_ID;
            if (component_of[edge->caller] == NO_ID)
                pass_on(&sharing, *edge);
        }
        for (uint32_t component = sharing.hidden.count; component--;) {
            if (!job_cancelled())
                share_component(&sharing, component);
            VEC_FREE(&sharing.callers[component]);
        }
        free(costs->edges.items);
        costs->edges.items = sharing.edges.items;
        costs->edges.count = sharing.edges.count;
        costs->edges.capacity = sharing.edges.capacity;
    }
    free(sharing.callers);
    components_free(&sharing.hidden);
}
