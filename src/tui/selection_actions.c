#include "prowl/base/limits.h"
#include "prowl/model/part_rules.h"
#include "prowl/tui/core.h"
#include "prowl/view/result.h"

void explorer_check_function(struct explorer *explorer) {
    struct query *query = &explorer->query;
    const struct costs *costs = explorer->result->costs[SIDE_CURRENT];
    if (query->function != NO_ID)
        query->function = costs_shown_as(costs, query->function);
    if (!explorer->function_chosen || query->function == NO_ID ||
        !result_lists(explorer->result, query->function)) {
        query->function = NO_ID;
        explorer->function_chosen = false;
        explorer_announce(explorer, CHANGE_FUNCTION, NULL);
    }
    // Cycles are numbered by cost, so the number may have changed.
    query->cycle = query->cycle && query->function != NO_ID ? costs->functions[query->function].cycle : 0;
}

static void apply(struct explorer *explorer) {
    const struct result *old = explorer->result;
    explorer->result = result_new(old->loaded, &explorer->choices, &explorer->code_paths);
    result_release(old);
    explorer_announce(explorer, CHANGE_COSTS, NULL);
    explorer_check_function(explorer);
}

void explorer_recost(struct explorer *explorer) {
    struct choices before = choices_copy(&explorer->result->choices), now = {0}, then = {0};
    choices_narrow_like(&now, &explorer->choices);
    choices_narrow_like(&then, &before);
    if (!choices_equal(&now, &then))
        VEC_PUSH(&explorer->undo, before);
    else
        choices_free(&before);
    choices_free(&now);
    choices_free(&then);
    apply(explorer);
}

bool explorer_choose(struct explorer *explorer, enum rule_kind kind, const char *text, struct text *error) {
    struct choices wanted = choices_copy(&explorer->choices);
    if (kind == RULE_PARTS || kind == RULE_THREADS)
        choices_drop(&wanted, RULE_PARTS, RULE_ALL_PARTS_BUT);
    explorer->verdict = text ? choices_try(&wanted, explorer->result->profile, kind, text, error) : RULE_FITS;
    if (!text)
        choices_drop(&wanted, kind, kind == RULE_RANGE ? RULE_LAST : kind);
    choices_free(explorer->verdict == RULE_FITS ? &explorer->choices : &wanted);
    if (explorer->verdict != RULE_FITS)
        return false;
    explorer->choices = wanted;
    explorer_recost(explorer);
    return true;
}

void explorer_forget_undo(struct explorer *explorer) {
    VEC_EACH (struct choices, choices, &explorer->undo)
        choices_free(choices);
    VEC_FREE(&explorer->undo);
}

void undo(struct explorer *explorer, struct request request) {
    for (int i = 0; i < MIN(request.count, MOST_REPEATS); i++) {
        if (explorer->undo.count) {
            choices_narrow_like(&explorer->choices, VEC_LAST(&explorer->undo));
            choices_free(&explorer->undo.items[--explorer->undo.count]);
        } else if (!choices_drop_filter(&explorer->choices)) {
            choices_narrow_like(&explorer->choices, NULL);
        }
    }
    if (choices_equal(&explorer->choices, &explorer->result->choices))
        explorer_say(explorer, PAINT_PLAIN, "nothing to undo");
    apply(explorer);
}

bool explorer_filter(struct explorer *explorer, enum filter_kind kind, const char *pattern,
                     struct text *error) {
    struct text exact = {0};
    if (!*pattern) {
        struct row row = pane_current(explorer_focused(explorer));
        if (row.function == NO_ID || row.cycle)
            return text_fail(error, "the cursor is not on a function; name one, as in :%s malloc",
                             filter_kind_name(kind));
        pattern_add_exact(&exact, costs_function_name(explorer->result->costs[SIDE_CURRENT], row.function));
    }
    bool done = explorer_choose(explorer, (enum rule_kind)(RULE_FOCUS + kind),
                                *pattern ? pattern : exact.data, error);
    text_free(&exact);
    return done;
}

void filter_row(struct explorer *explorer, struct request request) {
    enum filter_kind kind = request.action == ACTION_FOCUS    ? FILTER_FOCUS
                            : request.action == ACTION_IGNORE ? FILTER_IGNORE
                                                              : FILTER_HIDE;
    struct text error = {0};
    if (!explorer_filter(explorer, kind, "", &error))
        explorer_say(explorer, PAINT_ERROR, "%s", text_string(&error));
    text_free(&error);
}

void toggle_cycles(struct explorer *explorer, UNUSED struct request request) {
    if (!explorer->result->costs[SIDE_CURRENT]->has_graph) {
        explorer_say(explorer, PAINT_PLAIN,
                     "stacks need no cycles; :set fold-recursion folds direct recursion");
        return;
    }
    explorer_choose(explorer, RULE_NO_CYCLES, explorer->result->selection.cycles ? "" : NULL, NULL);
}

void toggle_percent(struct explorer *explorer, UNUSED struct request request) {
    struct text_style *numbers = &explorer->settings.style;
    if (numbers->costs == COST_ABSOLUTE && explorer->result->costs[SIDE_BASE])
        numbers->costs = COST_BOTH;
    else
        numbers->costs = numbers->costs == COST_PERCENT ? COST_ABSOLUTE : COST_PERCENT;
    explorer_restyle(explorer);
}

void explorer_restyle(struct explorer *explorer) {
    VEC_EACH (struct pane *, pane, &explorer->panes)
        (*pane)->list.widths.count = 0;
}

void toggle_relative(struct explorer *explorer, UNUSED struct request request) {
    explorer->query.relative ^= true;
    explorer_announce(explorer, CHANGE_QUERY, NULL);
}

void pane_set_window(struct pane *pane, struct window window) {
    struct text range = {0}, ignored = {0};
    format_instant(&range, MAX(window.from, 0));
    text_add(&range, "..");
    format_instant(&range, CLAMP(window.to, 1, LIMIT_TIME));
    explorer_choose(pane->explorer, RULE_RANGE, window_is_all(window) ? NULL : range.data, &ignored);
    text_free(&range);
    text_free(&ignored);
}

void pane_set_parts(struct pane *pane, const bool *active, bool only) {
    struct choices *choices = &pane->explorer->choices;
    for (enum rule_kind kind = RULE_PARTS; kind <= RULE_ONLY_PARTS; kind++)
        only |= choices_find(choices, kind) != NULL;
    choices_pick_parts(choices, pane_result(pane)->profile, active, only);
    explorer_recost(pane->explorer);
}
