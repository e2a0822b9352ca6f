#include "prowl/tui/input/search.h"

#include "prowl/base/alloc.h"
#include "prowl/tui/navigation.h"

#include <ctype.h>

static void set_search(struct pane *pane, struct pattern *pattern) {
    pattern_free(pane->search);
    pane->search = pattern_retain(pattern);
}

static bool find(struct pane *pane, enum search_move move) {
    return pane->type->search ? pane->type->search(pane, move) : list_search(&pane->list, pane->search, move);
}

static bool remember_origin(struct pane *pane, UNUSED const struct operation *operation) {
    pane->search_row = pane->list.scroller.cursor;
    if (pane->type->search_origin)
        pane->type->search_origin(pane, false);
    return true;
}

static bool search_for(struct pane *pane, const struct operation *operation) {
    set_search(pane, operation->pattern);
    if (pane->type->search_origin)
        pane->type->search_origin(pane, true);
    else
        list_move_to(&pane->list, pane->search_row);
    pane->search_failed = pane->search && !find(pane, SEARCH_HERE);
    return true;
}

static bool filter_by(struct pane *pane, const struct operation *operation) {
    list_set_filter(&pane->list, pattern_retain(operation->pattern));
    return true;
}

static bool report_failure(struct pane *pane, UNUSED const struct operation *operation) {
    struct text message = {0};
    if (pattern_failed(pane->search, &message))
        set_search(pane, NULL);
    else if (pattern_failed(pane->list.filter, &message))
        list_set_filter(&pane->list, NULL);
    else if (pane->search && pane->search_failed && !job_cancelled())
        text_addf(&message, "nothing here matches '%s'", pattern_source(pane->search));
    if (message.length)
        pane_order(pane, ORDER_SAY, PAINT_ERROR, message.data);
    pane->search_failed = false;
    text_free(&message);
    return true;
}

// Each key overtakes the work for the one before.
static void follow_typing(struct explorer *explorer, struct pattern *pattern) {
    struct panel *panel = explorer_focused(explorer);
    operation_function *run = explorer->prompt.kind == PROMPT_FILTER ? filter_by : search_for;
    if (panel->operating)
        job_cancel(explorer->jobs, panel->job);
    panel_drop_operations(panel, run);
    panel_enqueue(panel, (struct operation){run, .pattern = pattern});
}

void search_update(struct explorer *explorer, enum prompt_result result) {
    const struct text *line = &explorer->prompt.line;
    struct text error = {0};
    struct pattern *pattern =
        line->length && result != PROMPT_CANCELLED ? pattern_new_search(line->data, &error) : NULL;
    if (result == PROMPT_CANCELLED && explorer->prompt.kind == PROMPT_SEARCH)
        query_free(&explorer->back.items[--explorer->back.count].query);
    if (result == PROMPT_ACCEPTED && error.length)
        explorer_say(explorer, PAINT_ERROR, "%s", error.data);
    if (result != PROMPT_ACCEPTED || !pattern)
        follow_typing(explorer, pattern);
    else
        pattern_free(pattern);
    if (result == PROMPT_ACCEPTED)
        panel_enqueue(explorer_focused(explorer), (struct operation){.run = report_failure});
    text_free(&error);
}

static bool clear_search(struct pane *pane, UNUSED const struct operation *operation) {
    set_search(pane, NULL);
    return true;
}

void search_abandon(struct explorer *explorer) {
    struct panel *panel = explorer_focused(explorer);
    if (panel->operating)
        panel_enqueue(panel, (struct operation){clear_search, .quick = true});
}

void start_search(struct explorer *explorer, UNUSED struct pane *pane, UNUSED struct request request) {
    panel_enqueue(explorer_focused(explorer), (struct operation){remember_origin, .quick = true});
    explorer_depart(explorer);
    prompt_open(&explorer->prompt, PROMPT_SEARCH, "");
}

void start_filter(struct explorer *explorer, struct pane *pane, UNUSED struct request request) {
    if (pane && !pane->list.table)
        explorer_say(explorer, PAINT_ERROR, "only lists can be filtered; try / or :focus");
    else
        prompt_open(&explorer->prompt, PROMPT_FILTER, "");
}

static bool find_again(struct pane *pane, const struct operation *operation) {
    enum search_move move = operation->request.action == ACTION_NEXT_MATCH ? SEARCH_NEXT : SEARCH_PREVIOUS;
    for (int i = 0; i < MIN(operation->request.count, MOST_REPEATS) && !pane->search_failed; i++)
        pane->search_failed = !find(pane, move);
    return report_failure(pane, operation);
}

void repeat_search(struct explorer *explorer, struct pane *pane, struct request request) {
    const string_vec *history = &explorer->prompt.history[PROMPT_SEARCH];
    if (!pane->search && history->count)
        pane->search = pattern_new_search(*VEC_LAST(history), &explorer->message);
    if (!pane->search) {
        explorer_say(explorer, PAINT_ERROR, "no search to repeat; / starts one");
        return;
    }
    explorer_depart(explorer);
    panel_enqueue(explorer_focused(explorer), (struct operation){find_again, .request = request});
}

static bool is_in_word(char letter) {
    return isalnum((unsigned char)letter) || letter == '_';
}

// It goes into the history, so that n finds the name in any other pane too.
void search_name(struct explorer *explorer, struct pane *pane, struct request request) {
    struct row row = pane_current(pane);
    if (row.function == NO_ID || row.cycle) {
        explorer_say(explorer, PAINT_ERROR, "the cursor is not on a function; / searches for any text");
        return;
    }
    const char *name = costs_function_name(pane_costs(pane), row.function);
    struct text exact = {0}, word = {0};
    pattern_add_exact(&exact, name);
    // Like vim, it takes whole words only.
    text_addf(&word, "%s%.*s%s", is_in_word(name[0]) ? "\\<" : "", (int)(exact.length - strlen("^$")),
              exact.data + 1, name[0] && is_in_word(name[strlen(name) - 1]) ? "\\>" : "");
    VEC_PUSH(&explorer->prompt.history[PROMPT_SEARCH], text_release(&word));
    text_free(&exact);
    set_search(pane, NULL);
    request.action = ACTION_NEXT_MATCH;
    repeat_search(explorer, pane, request);
}

void explorer_end_search(struct explorer *explorer) {
    VEC_EACH (struct panel *, panel, &explorer->panels)
        if (!(*panel)->lent)
            set_search(&(*panel)->pane, NULL);
}

void explorer_search(struct explorer *explorer, const char *source) {
    struct panel *panel = explorer_focused(explorer);
    panel_enqueue(panel,
                  (struct operation){search_for, .pattern = pattern_new_search(source, &explorer->message)});
    panel_enqueue(panel, (struct operation){.run = report_failure});
}

void clear_or_leave(struct explorer *explorer, struct pane *pane, UNUSED struct request request) {
    if (pane && pane->search)
        set_search(pane, NULL);
    else if (pane && pane->list.filter)
        panel_enqueue(explorer_focused(explorer), (struct operation){.run = filter_by});
    else
        explorer_leave(explorer);
}
