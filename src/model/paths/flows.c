#include "prowl/model/paths/flows.h"

#include "prowl/base/portions.h"
#include "prowl/base/sort.h"

// Functions are settled callees first. Tarjan's search finds the cycles, and settles each once it is
// complete.

enum progress { UNSEEN, OPEN, SETTLING, SETTLED };

struct mark {
    uint32_t number, lowest; // in order of discovery; the lowest that it is known to reach
    uint32_t detours_due;    // members whose way back leads here
    uint32_t calls_unsettled;
    enum progress progress;
};

struct call {
    int64_t weight;
    uint32_t edge, caller, callee;
};

struct search {
    struct flows *flows;
    struct mark *marks;
    uint32_t discovered;
    VEC(struct call) path;    // the calls that led to the function being searched
    VEC(struct call) waiting; // calls out of those functions, the next to follow last
    id_vec finished;          // searched but not settled, callees first
    VEC(struct call) entries; // into the cycle being settled
};

bool flows_needed(const struct costs *costs) {
    return costs->has_graph && (!costs->has_stacks || costs->total != costs->tree.items[0].inclusive);
}

static struct call call_along(const struct costs *costs, uint32_t id) {
    const struct edge_cost *edge = &costs->edges.items[id];
    return (struct call){checked_magnitude(edge->inclusive), id, edge->caller, edge->callee};
}

static void add_to(int64_t *sum, int64_t amount) {
    *sum = saturated_sum(*sum, amount);
}

static void send(struct flows *flows, struct call call, int64_t direct, int64_t detoured) {
    flows->edges[call.edge] = (struct edge_flow){direct, detoured};
    add_to(&flows->functions[call.caller].through, direct + detoured);
    add_to(&flows->functions[call.callee].detoured, detoured);
}

// Lists the calls into a cycle, member by member, and splits among them as much of its cost as they claim.
static struct portions find_entries(struct search *search, const uint32_t *members, size_t count,
                                    int64_t *unclaimed) {
    const struct costs *costs = search->flows->costs;
    int64_t cost = 0, claimed = 0;
    search->entries.count = 0;
    for (const uint32_t *member = members; member < members + count; member++) {
        add_to(&cost, search->flows->functions[*member].through);
        for (uint32_t i = costs->incoming.first[*member]; i < costs->incoming.first[*member + 1]; i++) {
            struct call call = call_along(costs, costs->incoming.ids[i]);
            if (search->marks[call.caller].progress == SETTLING)
                continue;
            VEC_PUSH(&search->entries, call);
            add_to(&claimed, call.weight);
        }
    }
    int64_t granted = CLAMP(cost, -claimed, claimed);
    *unclaimed = cost - granted;
    return (struct portions){.amount = granted, .all_weights = claimed};
}

// Among the callers that are still to be settled. The one that the search came from always is.
static void share_within_cycle(struct search *search, uint32_t member, int64_t amount) {
    const struct costs *costs = search->flows->costs;
    struct portions portions = {.amount = amount};
    for (int sending = 0; sending < 2; sending++)
        for (uint32_t i = costs->incoming.first[member]; i < costs->incoming.first[member + 1]; i++) {
            struct call call = call_along(costs, costs->incoming.ids[i]);
            if (search->marks[call.caller].progress != SETTLING)
                continue;
            if (sending)
                send(search->flows, call, portions_take(&portions, MAX(call.weight, 1)), 0);
            else
                add_to(&portions.all_weights, MAX(call.weight, 1));
        }
}

static uint32_t next_on_way_back(const struct flows *flows, uint32_t member) {
    return flows->costs->edges.items[flows->functions[member].way_back].callee;
}

// Carries the detours of all members but the head, which is last, along their ways back.
static void route_detours(struct search *search, const uint32_t *members, size_t count) {
    struct flows *flows = search->flows;
    uint32_t head = members[count - 1];
    size_t first = flows->order.count;
    for (size_t i = 0; i + 1 < count; i++)
        search->marks[next_on_way_back(flows, members[i])].detours_due++;
    for (size_t i = 0; i + 1 < count; i++)
        for (uint32_t at = members[i], next; at != head && search->marks[at].detours_due == 0; at = next) {
            next = next_on_way_back(flows, at);
            search->marks[at].detours_due = NO_ID;
            search->marks[next].detours_due--;
            if (!flows->functions[at].detoured)
                continue;
            VEC_PUSH(&flows->order, at | FLOW_DETOUR);
            if (next != head)
                add_to(&flows->functions[next].detoured, flows->functions[at].detoured);
        }
    id_vec_reverse(&flows->order, first);
}

// Hands the cost of a cycle, or of one function, to its callers.
static void settle(struct search *search, const uint32_t *members, size_t count) {
    struct flows *flows = search->flows;
    uint32_t head = members[count - 1];
    for (size_t i = 0; i < count; i++)
        search->marks[members[i]].progress = SETTLING;
    flows->functions[head].way_back = NO_ID;
    struct portions portions = find_entries(search, members, count, &flows->functions[head].rooted);
    size_t entry = 0;
    for (const uint32_t *member = members; member < members + count; member++) {
        int64_t left = flows->functions[*member].through;
        for (; entry < search->entries.count && search->entries.items[entry].callee == *member; entry++) {
            int64_t claim = portions_take(&portions, search->entries.items[entry].weight);
            int64_t direct = *member == head || claim < 0 ? claim : CLAMP(left, 0, claim);
            send(flows, search->entries.items[entry], direct, claim - direct);
            left = saturated_difference(left, direct);
        }
        search->marks[*member].progress = SETTLED;
        VEC_PUSH(&flows->order, *member);
        if (*member != head)
            share_within_cycle(search, *member, left);
    }
    route_detours(search, members, count);
}

static int by_weight(const void *a, const void *b, void *unused) {
    (void)unused;
    return COMPARE(((const struct call *)a)->weight, ((const struct call *)b)->weight);
}

// The costliest calls are followed first, so that it is the cheap ones that lead back.
static void enter(struct search *search, struct call call) {
    const struct costs *costs = search->flows->costs;
    uint32_t number = search->discovered++;
    search->marks[call.callee] = (struct mark){.number = number, .lowest = number, .progress = OPEN};
    VEC_PUSH(&search->path, call);
    size_t first = search->waiting.count;
    for (uint32_t i = costs->outgoing.first[call.callee]; i < costs->outgoing.first[call.callee + 1]; i++) {
        struct call next = call_along(costs, costs->outgoing.ids[i]);
        if (search->marks[next.callee].progress != SETTLED)
            VEC_PUSH(&search->waiting, next);
    }
    if (search->waiting.count > first + 1)
        sort_stable(search->waiting.items + first, search->waiting.count - first, sizeof call, by_weight,
                    NULL);
}

static void note_way_back(struct search *search, struct call call, uint32_t reaches) {
    if (reaches >= search->marks[call.caller].lowest)
        return;
    search->marks[call.caller].lowest = reaches;
    search->flows->functions[call.caller].way_back = call.edge;
}

static void leave(struct search *search) {
    struct call call = search->path.items[--search->path.count];
    const struct mark *mark = &search->marks[call.callee];
    VEC_PUSH(&search->finished, call.callee);
    if (mark->lowest < mark->number) {
        note_way_back(search, call, mark->lowest);
        return;
    }
    size_t first = search->finished.count;
    while (first > 0 && search->marks[search->finished.items[first - 1]].number >= mark->number)
        first--;
    settle(search, search->finished.items + first, search->finished.count - first);
    search->finished.count = first;
}

static void search_from(struct search *search, uint32_t function) {
    enter(search, (struct call){.callee = function});
    while (search->path.count) {
        if (!search->waiting.count || VEC_LAST(&search->waiting)->caller != VEC_LAST(&search->path)->callee) {
            leave(search);
            continue;
        }
        struct call call = search->waiting.items[--search->waiting.count];
        if (search->marks[call.callee].progress == UNSEEN)
            enter(search, call);
        else if (search->marks[call.callee].progress == OPEN)
            note_way_back(search, call, search->marks[call.callee].number);
    }
}

static void prefetch_caller(const struct search *search, uint32_t function) {
    const struct costs *costs = search->flows->costs;
    if (costs->incoming.first[function] == costs->incoming.first[function + 1])
        return;
    uint32_t caller = costs->edges.items[costs->incoming.ids[costs->incoming.first[function]]].caller;
    __builtin_prefetch(&search->marks[caller]);
    __builtin_prefetch(&search->flows->functions[caller]);
}

// Most functions lead to no cycle. A queue settles those, and unlike the search it knows what comes next,
// so it need not wait for memory.
static void settle_acyclic(struct search *search) {
    const struct costs *costs = search->flows->costs;
    id_vec ready = {0};
    for (uint32_t function = 0; function < costs->profile->functions.count; function++) {
        search->flows->functions[function].through = costs->functions[function].self;
        search->marks[function].calls_unsettled =
            costs->outgoing.first[function + 1] - costs->outgoing.first[function];
        if (!search->marks[function].calls_unsettled)
            VEC_PUSH(&ready, function);
    }
    for (size_t next = 0; next < ready.count; next++) {
        flows_prefetch(search->flows, ready.items[MIN(next + FLOW_LOOKAHEAD, ready.count - 1)], TO_CALLERS);
        prefetch_caller(search, ready.items[MIN(next + FLOW_LOOKAHEAD / 2, ready.count - 1)]);
        settle(search, &ready.items[next], 1);
        VEC_EACH (const struct call, entry, &search->entries)
            if (--search->marks[entry->caller].calls_unsettled == 0)
                VEC_PUSH(&ready, entry->caller);
    }
    VEC_FREE(&ready);
}

// The search starts where more cost goes out than comes in, the most first. That finds a root that lies in a
// cycle. Any function left over belongs to a graph without a root.
static void search_all(struct search *search) {
    const struct costs *costs = search->flows->costs;
    uint32_t count = (uint32_t)costs->profile->functions.count;
    int64_t *surplus = NEW_ARRAY(int64_t, count);
    VEC_EACH (const struct edge_cost, edge, &costs->edges) {
        add_to(&surplus[edge->caller], edge->inclusive);
        surplus[edge->callee] = saturated_difference(surplus[edge->callee], edge->inclusive);
    }
    VEC(struct call) starts = {0};
    for (uint32_t function = 0; function < count; function++) {
        add_to(&surplus[function], costs->functions[function].self);
        if (surplus[function] > 0 && search->marks[function].progress == UNSEEN)
            VEC_PUSH(&starts, (struct call){.weight = -surplus[function], .callee = function});
    }
    VEC_SORT_BY(&starts, struct call, weight);
    VEC_EACH (const struct call, start, &starts)
        if (search->marks[start->callee].progress == UNSEEN)
            search_from(search, start->callee);
    for (uint32_t function = 0; function < count; function++)
        if (search->marks[function].progress == UNSEEN)
            search_from(search, function);
    VEC_FREE(&starts);
    free(surplus);
}

struct flows *flows_new(const struct costs *costs) {
    size_t functions = costs->profile->functions.count;
    struct flows *flows = NEW(struct flows);
    flows->costs = costs;
    flows->functions = NEW_ARRAY(struct function_flow, functions);
    flows->edges = NEW_ARRAY(struct edge_flow, costs->edges.count);
    struct search search = {.flows = flows, .marks = NEW_ARRAY(struct mark, functions)};
    settle_acyclic(&search);
    search_all(&search);
    free(search.marks);
    VEC_FREE(&search.path);
    VEC_FREE(&search.waiting);
    VEC_FREE(&search.finished);
    VEC_FREE(&search.entries);
    return flows;
}

void flows_free(struct flows *flows) {
    if (!flows)
        return;
    free(flows->functions);
    free(flows->edges);
    VEC_FREE(&flows->order);
    free(flows);
}

// A detour ends at the head, which has no way back.
static uint32_t detour_into(const struct flows *flows, uint32_t function) {
    return flows->functions[function].way_back == NO_ID ? function : function | FLOW_DETOUR;
}

// `ends` are by direction: the callee's vertex, then the caller's.
static void add_arc(arc_vec *arcs, uint32_t vertex, enum direction direction, const uint32_t ends[2],
                    int64_t amount, int64_t calls) {
    if (amount && ends[!direction] == vertex)
        VEC_PUSH(arcs, (struct arc){ends[direction], amount, calls});
}

void flows_arcs(const struct flows *flows, uint32_t vertex, enum direction direction, arc_vec *arcs) {
    const struct edge_index *index = edges_towards(flows->costs, direction);
    uint32_t function = flow_function(vertex);
    arcs->count = 0;
    for (uint32_t i = index->first[function]; i < index->first[function + 1]; i++) {
        uint32_t id = index->ids[i];
        const struct edge_cost *edge = &flows->costs->edges.items[id];
        const struct function_flow *caller = &flows->functions[edge->caller];
        const struct edge_flow *flow = &flows->edges[id];
        add_arc(arcs, vertex, direction, (uint32_t[]){edge->callee, edge->caller}, flow->direct, edge->calls);
        add_arc(arcs, vertex, direction, (uint32_t[]){edge->callee | FLOW_DETOUR, edge->caller},
                flow->detoured, flow->direct ? 0 : edge->calls);
        if (caller->detoured && caller->way_back == id)
            add_arc(arcs, vertex, direction,
                    (uint32_t[]){detour_into(flows, edge->callee), edge->caller | FLOW_DETOUR},
                    caller->detoured,
                    checked_share(edge->calls, caller->detoured,
                                  saturated_sum(caller->detoured, caller->through)));
    }
}
