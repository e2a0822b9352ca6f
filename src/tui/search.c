#include "prowl/tui/core.h"

static void set_search(struct pane *pane, struct pattern *pattern) {
    pattern_free(pane->search);
    pane->search = pattern;
}

static bool find(struct pane *pane, enum search_move move) {
    if (pane->type->search)
        return pane->type->search(pane, move);
    return list_search(&pane->list, pane->search, move);
}

static void say_not_found(struct pane *pane) {
    explorer_say(pane->explorer, PAINT_ERROR, "nothing here matches '%s'", pattern_source(pane->search));
}

static void update_search(struct pane *pane, struct pattern *pattern, bool accepted) {
    set_search(pane, pattern);
    if (pane->type->search_origin)
        pane->type->search_origin(pane, true);
    else
        list_move_to(&pane->list, pane->explorer->prompt_row);
    if (pattern && !find(pane, SEARCH_HERE) && accepted)
        say_not_found(pane);
}

void search_update(struct explorer *explorer, enum prompt_result result) {
    struct pane *pane = explorer_focused(explorer);
    struct text error = {0};
    struct pattern *pattern = NULL;
    if (result != PROMPT_CANCELLED && explorer->prompt.line.length)
        pattern = pattern_new(explorer->prompt.line.data, &error);
    struct bookmark before = pane_bookmark(pane);
    // Half a regular expression is often none, so the last good one stays until Enter.
    if (error.length && result == PROMPT_ACCEPTED)
        explorer_say(explorer, PAINT_ERROR, "%s", error.data);
    else if (!error.length && explorer->prompt.kind == PROMPT_SEARCH)
        update_search(pane, pattern, result == PROMPT_ACCEPTED);
    else if (!error.length)
        list_set_filter(&pane->list, pattern);
    pane_notice_move(pane, before);
    text_free(&error);
}

void start_search(struct explorer *explorer, UNUSED struct request request) {
    struct pane *pane = explorer_focused(explorer);
    explorer->prompt_row = pane->list.cursor;
    if (pane->type->search_origin)
        pane->type->search_origin(pane, false);
    prompt_open(&explorer->prompt, PROMPT_SEARCH, "");
}

void start_filter(struct explorer *explorer, UNUSED struct request request) {
    if (explorer_focused(explorer)->list.table)
        prompt_open(&explorer->prompt, PROMPT_FILTER, "");
    else
        explorer_say(explorer, PAINT_ERROR, "only lists can be filtered; try / or :focus");
}

void repeat_search(struct explorer *explorer, struct request request) {
    struct pane *pane = explorer_focused(explorer);
    const string_vec *history = &explorer->prompt.history[PROMPT_SEARCH];
    struct text error = {0};
    if (!pane->search && history->count)
        pane->search = pattern_new(*VEC_LAST(history), &error);
    text_free(&error);
    if (!pane->search) {
        explorer_say(explorer, PAINT_ERROR, "no search to repeat; / starts one");
        return;
    }
    struct bookmark before = pane_bookmark(pane);
    for (int i = 0; i < MIN(request.count, 1000); i++) {
        if (!find(pane, request.action == ACTION_NEXT_MATCH ? SEARCH_NEXT : SEARCH_PREVIOUS)) {
            say_not_found(pane);
            break;
        }
    }
    pane_notice_move(pane, before);
}

void cancel(struct explorer *explorer, UNUSED struct request request) {
    struct pane *pane = explorer_focused(explorer);
    struct bookmark before = pane_bookmark(pane);
    if (pane->search)
        set_search(pane, NULL);
    else if (pane->list.filter)
        list_set_filter(&pane->list, NULL);
    else
        pane_leave(pane);
    pane_notice_move(pane, before);
}
