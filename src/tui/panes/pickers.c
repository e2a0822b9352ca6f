// The overlays in which parts, labels and events are chosen.
#include "prowl/base/alloc.h"
#include "prowl/tui/panes/panes.h"
#include "prowl/view/lists/labels.h"
#include "prowl/view/result.h"
#include "prowl/view/views.h"

static const struct view *view(struct pane *pane, unsigned changes, UNUSED struct query *query) {
    return pane->type != &labels_pane || changes & CHANGE_QUERY ? view_find(pane->type->name) : NULL;
}

static void refresh(struct pane *pane, UNUSED unsigned changes, struct table *table) {
    if (table)
        list_set_table(&pane->list, table, pane->previous ? LIST_KEEP : LIST_START);
}

static void change_parts(struct pane *pane, enum action action) {
    const struct result *result = pane->result;
    bool *active = NEW_ARRAY(bool, result->selection.active.count);
    memcpy(active, result->selection.active.items, result->selection.active.count);
    for (size_t part = 0; action != ACTION_TOGGLE && part < result->profile->own_part_count; part++)
        active[part] = action == ACTION_INVERT ? !active[part] : action == ACTION_ALL_PARTS;
    size_t first, last;
    list_selection(&pane->list, &first, &last);
    for (size_t row = first; row <= last && (action == ACTION_TOGGLE || action == ACTION_ONLY_PART); row++)
        active[table_row(pane->list.table, row).part] ^= true;
    pane_set_parts(pane, active, action == ACTION_ONLY_PART);
    free(active);
}

static bool act_on_parts(struct pane *pane, struct request request) {
    enum action action = request.action;
    if (action == ACTION_OPEN || action == ACTION_PICK_PARTS)
        pane_order(pane, ORDER_LEAVE, 0, NULL);
    else if (list_count(&pane->list) && (action == ACTION_TOGGLE || action == ACTION_ONLY_PART ||
                                         action == ACTION_ALL_PARTS || action == ACTION_INVERT))
        change_parts(pane, action);
    else
        return false;
    return true;
}

static bool click_parts(struct pane *pane, struct mouse mouse) {
    const struct list *list = &pane->list;
    bool on_box = list->placed.count && mouse.x <= list->placed.items[0].x + list->placed.items[0].width;
    bool toggles = mouse.kind == MOUSE_DOUBLE || (mouse.kind == MOUSE_PRESS && on_box);
    if (toggles && list_click(&pane->list, mouse.x, mouse.y))
        change_parts(pane, ACTION_TOGGLE);
    return toggles;
}

const struct pane_type parts_pane = {
    .name = "parts",
    .title = "Parts",
    .hints = "{toggle} on or off  {only-part} only this  {all-parts} all  {invert} invert  {details} details",
    .view = view,
    .refresh = refresh,
    .act = act_on_parts,
    .mouse = click_parts,
};

static void toggle_split(struct choices *choices, const char *key) {
    for (size_t at = 0; at < choices->rules.count; at++) {
        if (choices->rules.items[at].kind == RULE_SPLIT && strcmp(choices->rules.items[at].text, key) == 0) {
            choices_drop_at(choices, at);
            return;
        }
    }
    choices_add(choices, RULE_SPLIT, key);
}

// Enter answers "what did this tenant do?" in one key.
static bool act_on_labels(struct pane *pane, struct request request) {
    enum action action = request.action;
    struct list *list = &pane->list;
    bool picks = action == ACTION_OPEN || action == ACTION_TOGGLE || action == ACTION_ONLY_LABEL;
    bool leaves = action == ACTION_OPEN || action == ACTION_SPLIT || action == ACTION_PICK_LABELS;
    if (list_count(list) && (picks || action == ACTION_SPLIT || action == ACTION_ALL_LABELS)) {
        struct choices choices = choices_copy(&pane->result->choices);
        if (picks)
            labels_pick_row(&choices, list->table, list->scroller.cursor,
                            action == ACTION_TOGGLE ? LABEL_TOGGLE : LABEL_ONLY);
        else if (action == ACTION_SPLIT)
            toggle_split(&choices, table_keyed_cell(list->table, list->scroller.cursor, "key").text);
        else
            choices_drop(&choices, RULE_LABEL, RULE_LABEL);
        pane_narrow(pane, choices);
    }
    if (leaves)
        pane_order(pane, ORDER_LEAVE, 0, NULL);
    return picks || leaves || action == ACTION_ALL_LABELS;
}

const struct pane_type labels_pane = {
    .name = "labels",
    .title = "Labels",
    .hints = "{open} only this  {toggle} on or off  {split-label} split by label  {all-labels} all",
    .view = view,
    .refresh = refresh,
    .act = act_on_labels,
};

// Picking the second event again, or the first as the second, leaves one. Picking the second swaps them.
static void pick_event(struct pane *pane, uint32_t event, bool second) {
    const struct selection *now = &pane->result->selection;
    const char *name = now->events.list.items[event].name;
    bool is_shown = event == now->second_event || event == now->event;
    pane_order(pane, ORDER_CHOOSE, second ? RULE_SECOND_EVENT : RULE_EVENT, second && is_shown ? NULL : name);
    if (!second && event == now->second_event &&
        event_is_comparable(now->profile, &now->events.list.items[event]))
        pane_order(pane, ORDER_CHOOSE, RULE_SECOND_EVENT, result_event(pane->result)->name);
    pane_order(pane, ORDER_LEAVE, 0, NULL);
}

static void change_event(struct pane *pane, const struct event *event) {
    if (!event->formula) {
        pane_message(pane, "%s was recorded; only a derived event has a formula", event->name);
        return;
    }
    struct text line = {0};
    text_addf(&line, "define %s = %s", event->name, event->formula);
    pane_order(pane, ORDER_PROMPT, 0, line.data);
    text_free(&line);
}

static bool act_on_events(struct pane *pane, struct request request) {
    const bool *second = pane->state;
    uint32_t event = list_row(&pane->list).event;
    if (request.action == ACTION_ADD_EVENT)
        pane_order(pane, ORDER_PROMPT, 0, "define ");
    else if (request.action == ACTION_PICK_EVENT)
        pane_order(pane, ORDER_LEAVE, 0, NULL);
    else if (event != NO_ID && request.action == ACTION_CHANGE_EVENT)
        change_event(pane, &pane->result->selection.events.list.items[event]);
    else if (event != NO_ID && (request.action == ACTION_OPEN || request.action == ACTION_PICK_SECOND))
        pick_event(pane, event, *second || request.action == ACTION_PICK_SECOND);
    else
        return false;
    return true;
}

static void describe_events_title(struct pane *pane, struct text *out) {
    const bool *second = pane->state;
    describe_list_title(pane, *second ? "Second event" : "Events", out);
}

const struct pane_type events_pane = {
    .name = "events",
    .title = "Events",
    .hints = "{open} pick  {pick-second} beside, or not  {add-event} add derived  {change-event} change",
    .state_size = sizeof(bool),
    .view = view,
    .refresh = refresh,
    .act = act_on_events,
    .describe_title = describe_events_title,
};
