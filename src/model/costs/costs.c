#include "prowl/model/costs/costs.h"

#include "prowl/base/parallel.h"

static void edge_index_free(struct edge_index *index) {
    free(index->first);
    free(index->ids);
}

void costs_free(struct costs *costs) {
    if (!costs)
        return;
    VEC_FREE(&costs->parts);
    free(costs->shown_as);
    free(costs->folded);
    free(costs->merged_name);
    strings_free(&costs->names);
    free(costs->functions);
    VEC_FREE(&costs->edges);
    edge_index_free(&costs->outgoing);
    edge_index_free(&costs->incoming);
    VEC_EACH (struct cycle, cycle, &costs->cycles)
        VEC_FREE(&cycle->members);
    VEC_FREE(&costs->cycles);
    VEC_FREE(&costs->tree);
    free(costs->node_self);
    free(costs->node_calls);
    free(costs);
}

const char *costs_function_name(const struct costs *costs, uint32_t function) {
    if (costs->merged_name && costs->merged_name[function])
        return strings_get(&costs->names, costs->merged_name[function]);
    return profile_string(costs->profile, costs->profile->functions.items[function].name);
}

static struct edge_index index_by_end(const struct costs *costs, bool by_caller) {
    size_t functions = costs->profile->functions.count;
    struct edge_index index = {NEW_ARRAY(uint32_t, functions + 2), NEW_ARRAY(uint32_t, costs->edges.count)};
    // Counted two places up: the sums then give each start one place up, and filling moves it into place.
    VEC_EACH (const struct edge_cost, edge, &costs->edges)
        index.first[(by_caller ? edge->caller : edge->callee) + 2]++;
    for (size_t i = 2; i < functions + 2; i++)
        index.first[i] += index.first[i - 1];
    for (uint32_t id = 0; id < costs->edges.count; id++) {
        const struct edge_cost *edge = &costs->edges.items[id];
        index.ids[index.first[(by_caller ? edge->caller : edge->callee) + 1]++] = id;
    }
    return index;
}

static void index_outgoing(void *context) {
    struct costs *costs = context;
    edge_index_free(&costs->outgoing);
    costs->outgoing = index_by_end(costs, true);
}

static void index_incoming(void *context) {
    struct costs *costs = context;
    edge_index_free(&costs->incoming);
    costs->incoming = index_by_end(costs, false);
}

void costs_index_edges(struct costs *costs) {
    parallel_pair((struct task){index_outgoing, costs}, (struct task){index_incoming, costs},
                  costs->edges.count);
}
