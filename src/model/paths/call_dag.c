#include "prowl/model/paths/call_dag.h"

#include "prowl/base/apportion.h"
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
    struct call_dag *dag;
    struct mark *marks;
    uint32_t discovered;
    VEC(struct call) path;    // the calls that led to the function being searched
    VEC(struct call) waiting; // calls out of those functions, the next to follow last
    id_vec finished;          // searched but not settled, callees first
    VEC(struct call) entries; // into the cycle being settled
};

bool call_dag_needed(const struct costs *costs) {
    return costs->has_graph && (!costs->has_stacks || costs->total != costs->tree.items[0].inclusive);
}

static struct call call_along(const struct costs *costs, uint32_t id) {
    const struct edge_cost *edge = &costs->edges.items[id];
    return (struct call){checked_magnitude(edge->inclusive), id, edge->caller, edge->callee};
}

static void add_to(int64_t *sum, int64_t amount) {
    *sum = saturated_sum(*sum, amount);
}

static void send(struct call_dag *dag, struct call call, int64_t direct, int64_t detoured) {
    dag->edges[call.edge] = (struct edge_flow){direct, detoured};
    add_to(&dag->functions[call.caller].through, direct + detoured);
    add_to(&dag->functions[call.callee].detoured, detoured);
}

// Lists the calls into a cycle, member by member, and splits among them as much of its cost as they claim.
static struct apportionment find_entries(struct search *search, const uint32_t *members, size_t count,
                                         int64_t *unclaimed) {
    const struct costs *costs = search->dag->costs;
    int64_t cost = 0, claimed = 0;
    search->entries.count = 0;
    for (const uint32_t *member = members; member < members + count; member++) {
        add_to(&cost, search->dag->functions[*member].through);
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
    return (struct apportionment){.amount = granted, .all_weights = claimed};
}

// Among the callers that are still to be settled. The one that the search came from always is.
static void share_within_cycle(struct search *search, uint32_t member, int64_t amount) {
    const struct costs *costs = search->dag->costs;
    struct apportionment shares = {.amount = amount};
    for (int sending = 0; sending < 2; sending++)
        for (uint32_t i = costs->incoming.first[member]; i < costs->incoming.first[member + 1]; i++) {
            struct call call = call_along(costs, costs->incoming.ids[i]);
            if (search->marks[call.caller].progress != SETTLING)
                continue;
            if (sending)
                send(search->dag, call, apportion(&shares, MAX(call.weight, 1)), 0);
            else
                add_to(&shares.all_weights, MAX(call.weight, 1));
        }
}

static uint32_t next_on_way_back(const struct call_dag *dag, uint32_t member) {
    return dag->costs->edges.items[dag->functions[member].way_back].callee;
}

// Carries the detours of all members but the head, which is last, along their ways back.
static void route_detours(struct search *search, const uint32_t *members, size_t count) {
    struct call_dag *dag = search->dag;
    uint32_t head = members[count - 1];
    size_t first = dag->order.count;
    for (size_t i = 0; i + 1 < count; i++)
        search->marks[next_on_way_back(dag, members[i])].detours_due++;
    for (size_t i = 0; i + 1 < count; i++)
        for (uint32_t at = members[i], next; at != head && search->marks[at].detours_due == 0; at = next) {
            next = next_on_way_back(dag, at);
            search->marks[at].detours_due = NO_ID;
            search->marks[next].detours_due--;
            if (!dag->functions[at].detoured)
                continue;
            VEC_PUSH(&dag->order, at | VERTEX_DETOUR);
            if (next != head)
                add_to(&dag->functions[next].detoured, dag->functions[at].detoured);
        }
    id_vec_reverse(&dag->order, first);
}

// Hands the cost of a cycle, or of one function, to its callers.
static void settle(struct search *search, const uint32_t *members, size_t count) {
    struct call_dag *dag = search->dag;
    uint32_t head = members[count - 1];
    for (size_t i = 0; i < count; i++)
        search->marks[members[i]].progress = SETTLING;
    dag->functions[head].way_back = NO_ID;
    struct apportionment shares = find_entries(search, members, count, &dag->functions[head].rooted);
    size_t entry = 0;
    for (const uint32_t *member = members; member < members + count; member++) {
        int64_t left = dag->functions[*member].through;
        for (; entry < search->entries.count && search->entries.items[entry].callee == *member; entry++) {
            int64_t claim = apportion(&shares, search->entries.items[entry].weight);
            int64_t direct = *member == head || claim < 0 ? claim : CLAMP(left, 0, claim);
            send(dag, search->entries.items[entry], direct, claim - direct);
            left = saturated_difference(left, direct);
        }
        search->marks[*member].progress = SETTLED;
        VEC_PUSH(&dag->order, *member);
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
    const struct costs *costs = search->dag->costs;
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
    search->dag->functions[call.caller].way_back = call.edge;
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
    const struct costs *costs = search->dag->costs;
    if (costs->incoming.first[function] == costs->incoming.first[function + 1])
        return;
    uint32_t caller = costs->edges.items[costs->incoming.ids[costs->incoming.first[function]]].caller;
    __builtin_prefetch(&search->marks[caller]);
    __builtin_prefetch(&search->dag->functions[caller]);
}

// Most functions lead to no cycle. A queue settles those, and unlike the search it knows what comes next,
// so it need not wait for memory.
static void settle_acyclic(struct search *search) {
    const struct costs *costs = search->dag->costs;
    id_vec ready = {0};
    for (uint32_t function = 0; function < costs->profile->functions.count; function++) {
        search->dag->functions[function].through = costs->functions[function].self;
        search->marks[function].calls_unsettled =
            costs->outgoing.first[function + 1] - costs->outgoing.first[function];
        if (!search->marks[function].calls_unsettled)
            VEC_PUSH(&ready, function);
    }
    for (size_t next = 0; next < ready.count; next++) {
        call_dag_prefetch(search->dag, ready.items[MIN(next + CALL_DAG_LOOKAHEAD, ready.count - 1)],
                          TO_CALLERS);
        prefetch_caller(search, ready.items[MIN(next + CALL_DAG_LOOKAHEAD / 2, ready.count - 1)]);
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
    const struct costs *costs = search->dag->costs;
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

struct call_dag *call_dag_new(const struct costs *costs) {
    size_t functions = costs->profile->functions.count;
    struct call_dag *dag = NEW(struct call_dag);
    dag->costs = costs;
    dag->functions = NEW_ARRAY(struct function_flow, functions);
    dag->edges = NEW_ARRAY(struct edge_flow, costs->edges.count);
    struct search search = {.dag = dag, .marks = NEW_ARRAY(struct mark, functions)};
    settle_acyclic(&search);
    search_all(&search);
    free(search.marks);
    VEC_FREE(&search.path);
    VEC_FREE(&search.waiting);
    VEC_FREE(&search.finished);
    VEC_FREE(&search.entries);
    return dag;
}

void call_dag_free(struct call_dag *dag) {
    if (!dag)
        return;
    free(dag->functions);
    free(dag->edges);
    VEC_FREE(&dag->order);
    free(dag);
}

// A detour ends at the head, which has no way back.
static uint32_t detour_into(const struct call_dag *dag, uint32_t function) {
    return dag->functions[function].way_back == NO_ID ? function : function | VERTEX_DETOUR;
}

// `ends` are by direction: the callee's vertex, then the caller's.
static void add_arc(arc_vec *arcs, uint32_t vertex, enum direction direction, const uint32_t ends[2],
                    int64_t amount, int64_t calls) {
    if (amount && ends[!direction] == vertex)
        VEC_PUSH(arcs, (struct arc){ends[direction], amount, calls});
}

void call_dag_arcs(const struct call_dag *dag, uint32_t vertex, enum direction direction, arc_vec *arcs) {
    const struct edge_index *index = edges_towards(dag->costs, direction);
    uint32_t function = vertex_function(vertex);
    arcs->count = 0;
    for (uint32_t i = index->first[function]; i < index->first[function + 1]; i++) {
        uint32_t id = index->ids[i];
        const struct edge_cost *edge = &dag->costs->edges.items[id];
        const struct function_flow *caller = &dag->functions[edge->caller];
        const struct edge_flow *flow = &dag->edges[id];
        add_arc(arcs, vertex, direction, (uint32_t[]){edge->callee, edge->caller}, flow->direct, edge->calls);
        add_arc(arcs, vertex, direction, (uint32_t[]){edge->callee | VERTEX_DETOUR, edge->caller},
                flow->detoured, flow->direct ? 0 : edge->calls);
        if (caller->detoured && caller->way_back == id)
            add_arc(arcs, vertex, direction,
                    (uint32_t[]){detour_into(dag, edge->callee), edge->caller | VERTEX_DETOUR},
                    caller->detoured,
                    checked_share(edge->calls, caller->detoured,
                                  saturated_sum(caller->detoured, caller->through)));
    }
}
