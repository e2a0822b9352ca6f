#include "prowl/model/stack_filter.h"

// By path: whether it holds a function that matches.
static bool *paths_holding(const struct costs *costs, const struct pattern *pattern) {
    const struct profile *profile = costs->profile;
    bool *matches = NEW_ARRAY(bool, profile->functions.count);
    for (uint32_t id = 0; id < profile->functions.count; id++)
        matches[id] = pattern_matches(
            pattern, costs_function_name(costs, profile->counterpart ? profile->counterpart[id] : id));
    bool *holds = NEW_ARRAY(bool, profile->stacks.paths.count);
    for (size_t id = STACK_ROOT + 1; id < profile->stacks.paths.count; id++) {
        const struct call_path *path = &profile->stacks.paths.items[id];
        holds[id] = holds[path->parent] || matches[path->function];
    }
    free(matches);
    return holds;
}

static void apply(struct costs *costs, const struct filter *filter) {
    const struct stacks *stacks = &costs->profile->stacks;
    bool *holds = paths_holding(costs, filter->pattern);
    bool *leads_to_kept = NEW_ARRAY(bool, stacks->nodes.count);
    for (size_t id = stacks->nodes.count - 1; id > STACK_ROOT; id--) {
        const struct stack_node *node = &stacks->nodes.items[id];
        if (holds[node->path] != (filter->kind == FILTER_FOCUS)) {
            costs->node_self[id] = 0;
            costs->node_calls[id] *= leads_to_kept[id];
        }
        leads_to_kept[node->parent] |= costs->node_calls[id] > 0;
    }
    free(leads_to_kept);
    free(holds);
}

void stack_filter_apply(struct costs *costs, const struct selection *selection) {
    VEC_EACH (const struct filter, filter, &selection->filters)
        if (filter->kind != FILTER_HIDE)
            apply(costs, filter);
}
