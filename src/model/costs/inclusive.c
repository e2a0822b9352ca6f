#include "prowl/model/costs/inclusive.h"

bool *paths_holding_any(const struct stacks *stacks, const bool *marked) {
    bool *holds = NEW_ARRAY(bool, stacks->paths.count);
    for (size_t id = STACK_ROOT + 1; id < stacks->paths.count; id++)
        holds[id] = holds[stacks->paths.items[id].parent] || marked[stacks->paths.items[id].function];
    return holds;
}

bool *paths_holding(const struct costs *costs, uint32_t function) {
    bool *marked = NEW_ARRAY(bool, costs->profile->functions.count);
    for (uint32_t id = 0; id < costs->profile->functions.count; id++)
        marked[id] = costs_shown_as(costs, id) == function;
    bool *holds = paths_holding_any(&costs->profile->stacks, marked);
    free(marked);
    return holds;
}
