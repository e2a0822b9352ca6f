// The total, and one function's cost, in other events or single parts, without computing all their costs.
#ifndef PROWL_MODEL_COSTS_BREAKDOWN_H
#define PROWL_MODEL_COSTS_BREAKDOWN_H

#include "prowl/model/costs/graph_function.h"

struct breakdown {
    const struct costs *costs;
    const struct selection *selection;
    uint32_t function;
    // By call path: whether it passes the filters, and whether it ends in, or holds, the function.
    bool *kept, *ends_in, *holds;
    struct graph_function *in_graph;
};

struct breakdown_cost {
    int64_t total, self, inclusive;
};

// `costs` must be of `selection`. With NO_ID as the function, only totals are given.
void breakdown_init(struct breakdown *breakdown, const struct costs *costs, const struct selection *selection,
                    uint32_t function);
// Of one part, active or not; with NO_ID, of all that are active.
struct breakdown_cost breakdown_of(const struct breakdown *breakdown, uint32_t event, uint32_t part,
                                   bool *overflow);
struct breakdown_cost breakdown_of_sum(const struct breakdown *breakdown, const struct event *event,
                                       uint32_t part, bool *overflow);
void breakdown_free(struct breakdown *breakdown);

#endif
