#include "prowl/tui/core.h"

// A change comes with all that follow from it.
static unsigned with_consequences(enum change change) {
    if (change == CHANGE_PROFILE || change == CHANGE_COSTS)
        return change | CHANGE_COSTS | CHANGE_QUERY | CHANGE_FUNCTION;
    return change;
}

struct pane *explorer_open_pane(struct explorer *explorer, const struct pane_type *type) {
    struct pane *pane = NEW(struct pane);
    pane->type = type;
    pane->explorer = explorer;
    pane->state = type->state_size ? alloc_zeroed(1, type->state_size) : NULL;
    pane->changes = with_consequences(CHANGE_PROFILE);
    VEC_PUSH(&explorer->panes, pane);
    return pane;
}

void pane_free(struct pane *pane) {
    if (pane->type->close)
        pane->type->close(pane);
    list_free(&pane->list);
    pattern_free(pane->search);
    free(pane->state);
    free(pane);
}

struct pane *explorer_pane(struct explorer *explorer, enum tab_id tab, enum slot slot) {
    struct pane **pane = &explorer->tabs[tab].panes[slot];
    if (!*pane && tab_at(tab)->panes[slot])
        *pane = explorer_open_pane(explorer, tab_at(tab)->panes[slot]);
    return *pane;
}

static void refresh(struct pane *pane) {
    unsigned changes = pane->changes;
    pane->changes = 0;
    if (!changes)
        return;
    pane->drawn = false;
    pane->type->refresh(pane, changes);
}

// With no function selected, the list of functions picks its top row, in whatever order it has.
static void ensure_function(struct explorer *explorer) {
    if (explorer->query.function != NO_ID)
        return;
    refresh(explorer_pane(explorer, TAB_CALLS, SLOT_MAIN));
    if (explorer->query.function == NO_ID)
        explorer->query.function = result_costliest(explorer->result);
}

void explorer_prepare(struct pane *pane) {
    if (pane->changes)
        ensure_function(pane->explorer);
    refresh(pane);
}

struct pane *explorer_focused(struct explorer *explorer) {
    struct pane *pane = explorer->strip_focused ? explorer->strip : NULL;
    if (explorer->overlays.count)
        pane = *VEC_LAST(&explorer->overlays);
    else if (!pane)
        pane = explorer_pane(explorer, explorer->tab, explorer->tabs[explorer->tab].focus);
    if (!pane->focused)
        pane->status_width = 0;
    VEC_EACH (struct pane *, other, &explorer->panes)
        (*other)->focused = *other == pane;
    explorer_prepare(pane);
    return pane;
}

void explorer_announce(struct explorer *explorer, enum change change, const struct pane *except) {
    VEC_EACH (struct pane *, pane, &explorer->panes)
        if (*pane != except)
            (*pane)->changes |= with_consequences(change);
}

struct pane *explorer_open_overlay(struct explorer *explorer, const struct pane_type *type) {
    for (size_t i = 0; i < explorer->overlays.count; i++)
        if (explorer->overlays.items[i]->type == type)
            explorer_close_overlays(explorer, i);
    struct pane *pane = explorer_open_pane(explorer, type);
    VEC_PUSH(&explorer->overlays, pane);
    return pane;
}

void explorer_close_pane(struct explorer *explorer, struct pane *closed) {
    // Nothing announces changes to it any more, so it must not be read again.
    closed->changes = CHANGE_COSTS;
    VEC_EACH (struct pane *, pane, &explorer->panes)
        if (*pane == closed)
            *pane = *VEC_LAST(&explorer->panes);
    explorer->panes.count--;
    if (explorer->pointer.held == closed)
        explorer->pointer.held = NULL;
    VEC_PUSH(&explorer->closed, closed);
}

void explorer_close_overlays(struct explorer *explorer, size_t keep) {
    while (explorer->overlays.count > keep)
        explorer_close_pane(explorer, explorer->overlays.items[--explorer->overlays.count]);
}

void explorer_free_closed(struct explorer *explorer) {
    VEC_EACH (struct pane *, pane, &explorer->closed)
        pane_free(*pane);
    explorer->closed.count = 0;
}

void explorer_show_tab(struct explorer *explorer, enum tab_id tab) {
    explorer_close_overlays(explorer, 0);
    explorer->strip_focused = false;
    explorer->tab = tab;
}

struct row pane_current(struct pane *pane) {
    return pane->type->current ? pane->type->current(pane) : list_row(&pane->list);
}

struct bookmark pane_bookmark(const struct pane *pane) {
    const struct list *list = &pane->list;
    return (struct bookmark){list->table, list_count(list) ? list->table->rows.items[list->cursor] : NO_ID};
}

void pane_notice_move(struct pane *pane, struct bookmark before) {
    if (!pane->type->moved || pane->changes & CHANGE_COSTS)
        return;
    struct bookmark now = pane_bookmark(pane);
    if (now.table == before.table && now.item != before.item && now.item != NO_ID)
        pane->type->moved(pane);
}

const struct result *pane_result(const struct pane *pane) {
    return pane->explorer->result;
}

const struct query *pane_query(const struct pane *pane) {
    return &pane->explorer->query;
}

bool pane_function_is_chosen(const struct pane *pane) {
    return pane->explorer->function_chosen;
}

const struct text_style *pane_text_style(const struct pane *pane) {
    return &pane->explorer->settings.style;
}

void pane_leave(struct pane *pane) {
    struct explorer *explorer = pane->explorer;
    if (explorer->overlays.count)
        explorer_close_overlays(explorer, explorer->overlays.count - 1);
    else
        explorer->strip_focused = false;
}

void pane_message(struct pane *pane, const char *format, ...) {
    struct text message = {0};
    va_list arguments;
    va_start(arguments, format);
    text_add_formatted(&message, format, arguments);
    va_end(arguments);
    explorer_say(pane->explorer, PAINT_PLAIN, "%s", text_string(&message));
    text_free(&message);
}

struct moment pane_moment(const struct pane *pane) {
    return pane->explorer->moment;
}

void pane_point_at(struct pane *pane, struct row row) {
    row.file = NULL;
    pane->explorer->moment = (struct moment){row, pane->explorer->moment.serial + 1};
}
