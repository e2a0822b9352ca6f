#include "prowl/model/graph.h"

#include "prowl/model/sites.h"

// No reader makes graph facts yet, so no part has any.
#pragma GCC diagnostic ignored "-Wunused-parameter"

void graph_free(struct graph *graph) {
}

int64_t graph_total(const struct graph *graph, const struct event *event, bool *overflow) {
    return 0;
}

void graph_fill_costs(struct costs *costs, bool collapse_cycles) {
}

void graph_add_sites(const struct profile *profile, uint32_t part, uint32_t function, uint32_t event,
                     struct site_facts *facts) {
}
