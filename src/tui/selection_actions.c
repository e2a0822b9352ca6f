#include "prowl/tui/selection_actions.h"

#include "prowl/tui/panes/panes.h"

void explorer_recost(struct explorer *explorer) {
    job_cancel(explorer->jobs, explorer->duties[DUTY_COSTING]);
    explorer->outdated = true;
}

static bool narrow_alike(const struct choices *a, const struct choices *b) {
    struct choices first = {0}, second = {0};
    choices_narrow_like(&first, a);
    choices_narrow_like(&second, b);
    bool alike = choices_equal(&first, &second);
    choices_free(&first);
    choices_free(&second);
    return alike;
}

static void forget(choices_vec *history) {
    VEC_EACH (struct choices, choices, history)
        choices_free(choices);
    VEC_FREE(history);
}

static void take_choices(struct explorer *explorer, struct choices wanted) {
    if (!choices_equal(&wanted, &explorer->choices))
        explorer_recost(explorer);
    if (narrow_alike(&wanted, &explorer->choices)) {
        choices_free(&explorer->choices);
    } else {
        VEC_PUSH(&explorer->undo, explorer->choices);
        forget(&explorer->redo);
    }
    explorer->choices = wanted;
}

bool explorer_choose(struct explorer *explorer, enum rule_kind kind, const char *text, struct text *error) {
    struct choices wanted = choices_copy(&explorer->choices);
    if (kind >= RULE_PARTS && kind <= RULE_ALL_PARTS_BUT)
        choices_drop(&wanted, RULE_PARTS, RULE_ALL_PARTS_BUT);
    else if (!text)
        choices_drop(&wanted, kind == RULE_LAST ? RULE_RANGE : kind, kind == RULE_RANGE ? RULE_LAST : kind);
    explorer->verdict = text ? choices_try(&wanted, explorer->result->profile, kind, text, error) : RULE_FITS;
    if (explorer->verdict == RULE_FITS)
        take_choices(explorer, wanted);
    else
        choices_free(&wanted);
    return explorer->verdict == RULE_FITS;
}

void explorer_choose_aloud(struct explorer *explorer, enum rule_kind kind, const char *text) {
    struct text error = {0};
    if (!explorer_choose(explorer, kind, text, &error))
        explorer_say(explorer, PAINT_ERROR, "%s", text_string(&error));
    text_free(&error);
}

void explorer_narrow(struct explorer *explorer, const struct choices *like) {
    struct choices wanted = choices_copy(&explorer->choices);
    choices_narrow_like(&wanted, like);
    take_choices(explorer, wanted);
}

void explorer_revert(struct explorer *explorer) {
    const struct choices *shown = &explorer->result->choices;
    if (explorer->undo.count && narrow_alike(VEC_LAST(&explorer->undo), shown))
        choices_free(&explorer->undo.items[--explorer->undo.count]);
    choices_free(&explorer->choices);
    explorer->choices = choices_copy(shown);
    job_cancel(explorer->jobs, explorer->duties[DUTY_COSTING]);
    explorer->outdated = explorer->loaded != loaded_source(explorer->result->loaded);
}

void explorer_forget_undo(struct explorer *explorer) {
    forget(&explorer->undo);
    forget(&explorer->redo);
}

// What was chosen before the explorer started has no history: it is taken away, a filter at a time.
static bool step_through(struct explorer *explorer, choices_vec *from, choices_vec *to) {
    if (!from->count && (from == &explorer->redo || narrow_alike(&explorer->choices, &(struct choices){0})))
        return false;
    VEC_PUSH(to, choices_copy(&explorer->choices));
    if (from->count) {
        choices_narrow_like(&explorer->choices, VEC_LAST(from));
        choices_free(&from->items[--from->count]);
    } else if (!choices_drop_filter(&explorer->choices)) {
        choices_narrow_like(&explorer->choices, NULL);
    }
    explorer_recost(explorer);
    return true;
}

void undo_or_redo(struct explorer *explorer, UNUSED struct pane *pane, struct request request) {
    bool undoes = request.action == ACTION_UNDO;
    int steps = 0;
    while (steps < MIN(request.count, MOST_REPEATS) &&
           step_through(explorer, undoes ? &explorer->undo : &explorer->redo,
                        undoes ? &explorer->redo : &explorer->undo))
        steps++;
    if (!steps)
        explorer_say(explorer, PAINT_PLAIN, "nothing to %s", undoes ? "undo" : "redo");
}

void filter_row(struct explorer *explorer, struct pane *pane, struct request request) {
    enum filter_kind kind = (enum filter_kind)(request.action - ACTION_FOCUS);
    struct row row = pane_current(pane);
    if (row.function == NO_ID || row.cycle) {
        explorer_say(explorer, PAINT_ERROR, "the cursor is not on a function; name one, as in :%s malloc",
                     filter_kind_name(kind));
        return;
    }
    struct text exact = {0};
    pattern_add_exact(&exact, costs_function_name(pane_costs(pane), row.function));
    explorer_choose_aloud(explorer, (enum rule_kind)(RULE_FOCUS + kind), exact.data);
    text_free(&exact);
}

void toggle_cycles(struct explorer *explorer, UNUSED struct pane *pane, UNUSED struct request request) {
    if (explorer->result->costs[SIDE_CURRENT]->has_graph)
        explorer_choose_aloud(explorer, RULE_NO_CYCLES,
                              choices_find(&explorer->choices, RULE_NO_CYCLES) ? NULL : "");
    else
        explorer_say(explorer, PAINT_PLAIN,
                     "stacks need no cycles; :set fold-recursion folds direct recursion");
}

void toggle_inline(struct explorer *explorer, UNUSED struct pane *pane, UNUSED struct request request) {
    bool has_inlined = false;
    VEC_EACH (const struct function, function, &explorer->result->profile->functions)
        has_inlined |= function->inlined;
    if (has_inlined)
        explorer_choose_aloud(explorer, RULE_INLINE,
                              choices_find(&explorer->choices, RULE_INLINE) ? NULL : "");
    else
        explorer_say(explorer, PAINT_PLAIN,
                     "no inlined code is known: that takes samples, and binaries built with -g");
}

void toggle_percent(struct explorer *explorer, UNUSED struct pane *pane, UNUSED struct request request) {
    struct text_style *numbers = &explorer->settings.style;
    if (numbers->costs == COST_ABSOLUTE && explorer->result->costs[SIDE_BASE])
        numbers->costs = COST_BOTH;
    else
        numbers->costs = numbers->costs == COST_PERCENT ? COST_ABSOLUTE : COST_PERCENT;
}

void toggle_relative(struct explorer *explorer, UNUSED struct pane *pane, UNUSED struct request request) {
    explorer->query.relative ^= true;
    explorer_announce(explorer, CHANGE_QUERY, NULL);
}

void show_picker(struct explorer *explorer, UNUSED struct pane *pane, struct request request) {
    if (request.action == ACTION_PICK_PARTS || request.action == ACTION_PICK_LABELS)
        explorer_open_overlay(explorer, request.action == ACTION_PICK_PARTS ? &parts_pane : &labels_pane);
    else
        *(bool *)explorer_open_overlay(explorer, &events_pane) = request.action == ACTION_PICK_SECOND;
}
