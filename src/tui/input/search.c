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

static void apply(struct pane *pane, struct pattern *pattern) {
    struct typed_search *typed = &pane->explorer->typed;
    struct bookmark before = pane_bookmark(pane);
    if (pane->explorer->prompt.kind == PROMPT_FILTER) {
        list_set_filter(&pane->list, pattern);
    } else {
        set_search(pane, pattern);
        if (pane->type->search_origin)
            pane->type->search_origin(pane, true);
        else
            list_move_to(&pane->list, typed->origin);
        typed->failed = pattern && !find(pane, SEARCH_HERE);
    }
    pane_notice_move(pane, before);
}

// Half a regular expression is often none, so the last good one stays.
void search_catch_up(struct explorer *explorer) {
    struct typed_search *typed = &explorer->typed;
    const struct text *line = &explorer->prompt.line;
    if (!typed->behind)
        return;
    typed->behind = false;
    text_clear(&typed->error);
    struct pattern *pattern = line->length ? pattern_new(line->data, &typed->error) : NULL;
    if (!typed->error.length)
        apply(explorer_focused(explorer), pattern);
}

void search_update(struct explorer *explorer, enum prompt_result result) {
    struct typed_search *typed = &explorer->typed;
    if (result == PROMPT_CANCELLED)
        text_clear(&explorer->prompt.line);
    typed->behind |= result != PROMPT_ACCEPTED;
    if (result == PROMPT_EDITED)
        return;
    search_catch_up(explorer);
    if (typed->error.length)
        explorer_say(explorer, PAINT_ERROR, "%s", typed->error.data);
    else if (typed->failed)
        say_not_found(explorer_focused(explorer));
}

static void start(struct explorer *explorer, enum prompt_kind kind) {
    text_free(&explorer->typed.error);
    explorer->typed =
        (struct typed_search){.origin = explorer_focused(explorer)->list.cursor, .behind = true};
    prompt_open(&explorer->prompt, kind, "");
}

void start_search(struct explorer *explorer, UNUSED struct request request) {
    struct pane *pane = explorer_focused(explorer);
    if (pane->type->search_origin)
        pane->type->search_origin(pane, false);
    start(explorer, PROMPT_SEARCH);
}

void start_filter(struct explorer *explorer, UNUSED struct request request) {
    if (explorer_focused(explorer)->list.table)
        start(explorer, PROMPT_FILTER);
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
    for (int i = 0; i < MIN(request.count, MOST_REPEATS); i++) {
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
