#include "prowl/model/costs/stack_filter.h"

#include "prowl/model/costs/inclusive.h"

static void drop_paths(const struct costs *costs, const struct filter *filter, bool show_inlined,
                       bool *kept) {
    const struct profile *profile = costs->profile;
    bool *matches = NEW_ARRAY(bool, profile->functions.count);
    for (uint32_t id = 0; id < profile->functions.count; id++) {
        uint32_t shown = costs_shown_as(costs, id);
        matches[id] =
            (show_inlined || !profile->functions.items[id].inlined) &&
            pattern_matches(filter->pattern, costs_function_name(costs, shown == NO_ID ? id : shown));
    }
    bool *holds = paths_holding_any(&profile->stacks, matches);
    for (size_t id = STACK_ROOT + 1; id < profile->stacks.paths.count; id++)
        kept[id] &= holds[id] == (filter->kind == FILTER_FOCUS);
    free(holds);
    free(matches);
}

bool *stack_filter_paths(const struct costs *costs, const struct selection *selection) {
    size_t count = costs->profile->stacks.paths.count;
    bool *kept = NULL;
    VEC_EACH (const struct filter, filter, &selection->filters) {
        if (filter->kind == FILTER_HIDE)
            continue;
        if (!kept) {
            kept = NEW_ARRAY(bool, count);
            memset(kept + 1, true, count - 1);
        }
        drop_paths(costs, filter, selection->show_inlined, kept);
    }
    return kept;
}

void stack_filter_apply(struct costs *costs, const struct selection *selection) {
    bool *kept = stack_filter_paths(costs, selection);
    if (!kept)
        return;
    const struct stacks *stacks = &costs->profile->stacks;
    bool *leads_to_kept = NEW_ARRAY(bool, stacks->nodes.count);
    for (size_t id = stacks->nodes.count - 1; id > STACK_ROOT; id--) {
        const struct stack_node *node = &stacks->nodes.items[id];
        if (!kept[node->path]) {
            costs->node_self[id] = 0;
            costs->node_calls[id] *= leads_to_kept[id];
        }
        leads_to_kept[node->parent] |= costs->node_calls[id] > 0;
    }
    free(leads_to_kept);
    free(kept);
}
