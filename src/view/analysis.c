#include "prowl/view/analysis.h"

#include "prowl/base/checked.h"
#include "prowl/view/code/cache.h"
#include "prowl/view/format.h"

struct analysis *analysis_new(struct profile *profile, struct diagnostics *diagnostics,
                              struct code_paths *code_paths) {
    struct analysis *analysis = NEW(struct analysis);
    *analysis = (struct analysis){.profile = profile,
                                  .diagnostics = *diagnostics,
                                  .code_paths = code_paths,
                                  .event = profile->default_event,
                                  .second_event = NO_ID};
    *diagnostics = (struct diagnostics){0};
    short_paths_init(&analysis->short_paths, profile);
    selection_init(&analysis->selection, profile);
    return analysis;
}

static void free_costs(struct analysis *analysis) {
    code_cache_forget_costs(analysis->code);
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        call_dag_free(analysis->dag[side]);
        analysis->dag[side] = NULL;
        costs_free(analysis->costs[side]);
        analysis->costs[side] = NULL;
    }
}

void analysis_warn_of_overflow(struct analysis *analysis) {
    static const char message[] =
        "a sum is too large for 64 bits; figures at the limit, and those made from them, are wrong";
    VEC_EACH (const struct diagnostic, known, &analysis->diagnostics.list)
        if (known->kind == message)
            return;
    diagnostics_add(&analysis->diagnostics, SEVERITY_WARNING, "", 0, message);
}

void analysis_update(struct analysis *analysis) {
    const struct profile *profile = analysis->profile;
    const struct selection *selection = &analysis->selection;
    free_costs(analysis);
    analysis->costs[SIDE_CURRENT] = costs_compute(profile, selection, analysis->event, PROFILE_OWN);
    if (profile_has_baseline(profile))
        analysis->costs[SIDE_BASE] = costs_compute(profile, selection, analysis->event, PROFILE_BASELINE);
    if (analysis->second_event != NO_ID)
        analysis->costs[SIDE_SECOND] = costs_compute(profile, selection, analysis->second_event, PROFILE_OWN);
    for (enum side side = 0; side < SIDE_COUNT; side++)
        if (analysis->costs[side] && analysis->costs[side]->overflowed)
            analysis_warn_of_overflow(analysis);
}

void analysis_free(struct analysis *analysis) {
    if (!analysis)
        return;
    free_costs(analysis);
    code_cache_free(analysis->code);
    selection_free(&analysis->selection);
    short_paths_free(&analysis->short_paths);
    diagnostics_free(&analysis->diagnostics);
    profile_free(analysis->profile);
    free(analysis);
}

uint32_t analysis_costliest(const struct analysis *analysis) {
    const struct costs *costs = analysis->costs[SIDE_CURRENT], *base = analysis->costs[SIDE_BASE];
    uint32_t costliest = NO_ID;
    int64_t most = 0;
    for (uint32_t id = 0; id < analysis->profile->functions.count; id++) {
        int64_t cost = costs->functions[id].self;
        if (base)
            cost = checked_magnitude(analysis_change(analysis, cost, base->functions[id].self));
        if (analysis_lists(analysis, id) && (costliest == NO_ID || cost > most)) {
            costliest = id;
            most = cost;
        }
    }
    return costliest;
}

int64_t analysis_scaled_base(const struct analysis *analysis, int64_t cost) {
    const struct costs *base = analysis->costs[SIDE_BASE];
    if (!analysis->scale_base || !base || !base->total)
        return cost;
    return checked_share(cost, analysis->costs[SIDE_CURRENT]->total, base->total);
}

int64_t analysis_change(const struct analysis *analysis, int64_t cost, int64_t base_cost) {
    bool overflow = false;
    checked_subtract(&cost, analysis_scaled_base(analysis, base_cost), &overflow);
    return cost;
}

struct paths analysis_paths(struct analysis *analysis, enum side side) {
    const struct costs *costs = analysis->costs[side];
    if (costs && !analysis->dag[side] && call_dag_needed(costs))
        analysis->dag[side] = call_dag_new(costs);
    return (struct paths){costs, analysis->dag[side]};
}

struct call_tree *analysis_call_tree(struct analysis *analysis, enum direction direction, uint32_t top) {
    const struct paths sides[] = {analysis_paths(analysis, SIDE_CURRENT),
                                  analysis_paths(analysis, SIDE_BASE)};
    return call_tree_new(sides, analysis->scale_base, direction, top);
}

static void describe_window(const struct analysis *analysis, struct text *out) {
    struct window window = analysis->selection.window;
    text_add(out, "window ");
    if (window.from != INT64_MIN)
        format_instant(out, window.from);
    text_add(out, "..");
    if (window.to != INT64_MAX)
        format_instant(out, window.to);
    bool untimed = false;
    for (size_t part = 0; part < analysis->profile->parts.count; part++)
        untimed |= analysis->selection.active.items[part] && !analysis->profile->parts.items[part].timed;
    text_add(out, untimed ? " (untimed parts count whole)  " : "  ");
}

void analysis_describe_selection(const struct analysis *analysis, struct text *out) {
    const struct selection *selection = &analysis->selection;
    const struct costs *costs = analysis->costs[SIDE_CURRENT];
    size_t start = out->length;
    if (!window_is_all(selection->window))
        describe_window(analysis, out);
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
    text_add(out, analysis->scale_base && analysis->costs[SIDE_BASE] ? "base scaled  " : "");
    if (out->length > start)
        text_truncate(out, out->length - strlen("  "));
}
