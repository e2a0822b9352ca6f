#include "prowl/tui/core.h"
#include "prowl/view/query_words.h"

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
    result_update(explorer->result);
    explorer_announce(explorer, CHANGE_COSTS, NULL);
    explorer_check_function(explorer);
}

void explorer_recost(struct explorer *explorer) {
    if (!selections_equal(&explorer->applied, &explorer->result->selection)) {
        VEC_PUSH(&explorer->undo, explorer->applied);
        selection_copy(&explorer->applied, &explorer->result->selection);
    }
    apply(explorer);
}

void explorer_forget_undo(struct explorer *explorer) {
    VEC_EACH (struct selection, selection, &explorer->undo)
        selection_free(selection);
    VEC_FREE(&explorer->undo);
}

// What was chosen before the explorer started has no history: it is taken away, a filter at a time.
static void widen(struct result *result) {
    if (selection_drop_filter(&result->selection))
        return;
    selection_free(&result->selection);
    selection_init(&result->selection, result->profile);
}

void undo(struct explorer *explorer, struct request request) {
    struct selection *selection = &explorer->result->selection;
    for (int i = 0; i < MIN(request.count, MOST_REPEATS); i++) {
        if (explorer->undo.count) {
            selection_free(selection);
            *selection = explorer->undo.items[--explorer->undo.count];
        } else {
            widen(explorer->result);
        }
    }
    if (selections_equal(&explorer->applied, selection))
        explorer_say(explorer, PAINT_PLAIN, "nothing to undo");
    selection_free(&explorer->applied);
    selection_copy(&explorer->applied, selection);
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
    bool done = choose_filter(explorer->result, kind, *pattern ? pattern : exact.data, error);
    text_free(&exact);
    if (done)
        explorer_recost(explorer);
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
    explorer->result->selection.cycles ^= true;
    explorer_recost(explorer);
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
    pane_result(pane)->selection.window = window;
    explorer_recost(pane->explorer);
}

void pane_set_parts(struct pane *pane, const bool *active) {
    struct result *result = pane_result(pane);
    for (size_t i = 0; i < result->profile->own_part_count; i++)
        result->selection.active.items[i] = active[i];
    explorer_recost(pane->explorer);
}
