#include "prowl/view/result.h"

#include "prowl/base/checked.h"
#include "prowl/view/code/cache.h"
#include "prowl/view/format.h"

struct result *result_new(struct profile *profile, struct diagnostics *diagnostics,
                          struct code_paths *code_paths) {
    struct result *result = NEW(struct result);
    *result = (struct result){.profile = profile,
                              .diagnostics = *diagnostics,
                              .code_paths = code_paths,
                              .event = profile->default_event,
                              .second_event = NO_ID};
    *diagnostics = (struct diagnostics){0};
    short_paths_init(&result->short_paths, profile);
    selection_init(&result->selection, profile);
    return result;
}

static void free_costs(struct result *result) {
    code_cache_forget_costs(result->code);
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        call_dag_free(result->dag[side]);
        result->dag[side] = NULL;
        costs_free(result->costs[side]);
        result->costs[side] = NULL;
    }
}

void result_warn_of_overflow(struct result *result) {
    static const char message[] =
        "a sum is too large for 64 bits; figures at the limit, and those made from them, are wrong";
    VEC_EACH (const struct diagnostic, known, &result->diagnostics.list)
        if (known->kind == message)
            return;
    diagnostics_add(&result->diagnostics, SEVERITY_WARNING, "", 0, message);
}

void result_update(struct result *result) {
    const struct profile *profile = result->profile;
    const struct selection *selection = &result->selection;
    free_costs(result);
    result->costs[SIDE_CURRENT] = costs_compute(profile, selection, result->event, PROFILE_OWN);
    if (profile_has_baseline(profile))
        result->costs[SIDE_BASE] = costs_compute(profile, selection, result->event, PROFILE_BASELINE);
    if (result->second_event != NO_ID)
        result->costs[SIDE_SECOND] = costs_compute(profile, selection, result->second_event, PROFILE_OWN);
    for (enum side side = 0; side < SIDE_COUNT; side++)
        if (result->costs[side] && result->costs[side]->overflowed)
            result_warn_of_overflow(result);
}

void result_free(struct result *result) {
    if (!result)
        return;
    free_costs(result);
    code_cache_free(result->code);
    selection_free(&result->selection);
    short_paths_free(&result->short_paths);
    diagnostics_free(&result->diagnostics);
    profile_free(result->profile);
    free(result);
}

uint32_t result_costliest(const struct result *result) {
    const struct costs *costs = result->costs[SIDE_CURRENT], *base = result->costs[SIDE_BASE];
    uint32_t costliest = NO_ID;
    int64_t most = 0;
    for (uint32_t id = 0; id < result->profile->functions.count; id++) {
        int64_t cost = costs->functions[id].self;
        if (base)
            cost = checked_magnitude(result_change(result, cost, base->functions[id].self));
        if (result_lists(result, id) && (costliest == NO_ID || cost > most)) {
            costliest = id;
            most = cost;
        }
    }
    return costliest;
}

int64_t result_scaled_base(const struct result *result, int64_t cost) {
    const struct costs *base = result->costs[SIDE_BASE];
    if (!result->scale_base || !base || !base->total)
        return cost;
    return checked_share(cost, result->costs[SIDE_CURRENT]->total, base->total);
}

int64_t result_change(const struct result *result, int64_t cost, int64_t base_cost) {
    bool overflow = false;
    checked_subtract(&cost, result_scaled_base(result, base_cost), &overflow);
    return cost;
}

struct paths result_paths(struct result *result, enum side side) {
    const struct costs *costs = result->costs[side];
    if (costs && !result->dag[side] && call_dag_needed(costs))
        result->dag[side] = call_dag_new(costs);
    return (struct paths){costs, result->dag[side]};
}

struct call_tree *result_call_tree(struct result *result, enum direction direction, uint32_t top) {
    const struct paths sides[] = {result_paths(result, SIDE_CURRENT), result_paths(result, SIDE_BASE)};
    return call_tree_new(sides, result->scale_base, direction, top);
}

static void describe_window(const struct result *result, struct text *out) {
    struct window window = result->selection.window;
    text_add(out, "window ");
    if (window.from != INT64_MIN)
        format_instant(out, window.from);
    text_add(out, "..");
    if (window.to != INT64_MAX)
        format_instant(out, window.to);
    bool untimed = false;
    for (size_t part = 0; part < result->profile->parts.count; part++)
        untimed |= result->selection.active.items[part] && !result->profile->parts.items[part].timed;
    text_add(out, untimed ? " (untimed parts count whole)  " : "  ");
}

void result_describe_selection(const struct result *result, struct text *out) {
    const struct selection *selection = &result->selection;
    const struct costs *costs = result->costs[SIDE_CURRENT];
    size_t start = out->length;
    if (!window_is_all(selection->window))
        describe_window(result, out);
    VEC_EACH (const struct filter, filter, &selection->filters) {
        text_addf(out, "%s %s", filter_kind_name(filter->kind), pattern_source(filter->pattern));
        text_add(out, filter->kind != FILTER_HIDE && costs->has_graph
                          ? " (parts without stacks count whole)  "
                          : "  ");
    }
    text_add(out, selection->hide_kernel ? "kernel hidden  " : "");
    text_add(out, costs->estimated ? "(hidden costs are estimated shares)  " : "");
    text_add(out, selection->fold_recursion ? "recursion folded  " : "");
    text_add(out, selection->merge_templates ? "templates merged  " : "");
    text_add(out, !selection->cycles && costs->has_graph ? "cycles off  " : "");
    text_add(out, result->scale_base && result->costs[SIDE_BASE] ? "base scaled  " : "");
    if (out->length > start)
        text_truncate(out, out->length - strlen("  "));
}
