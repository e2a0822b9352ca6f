// The overlays in which parts and events are chosen.
#include "prowl/tui/core.h"
#include "prowl/view/result.h"
#include "prowl/view/views.h"

static void refresh_parts(struct pane *pane, unsigned changes) {
    list_set_table(&pane->list, parts_view(pane_result(pane), pane_query(pane)),
                   changes & CHANGE_PROFILE ? LIST_START : LIST_KEEP);
}

static void change_parts(struct pane *pane, enum action action) {
    const struct result *result = pane_result(pane);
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
        pane_leave(pane);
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

static const struct pane_type parts_pane = {
    .name = "parts",
    .title = "Parts",
    .hints = "{toggle} on or off  {only-part} only this  {all-parts} all  {invert} invert  {details} details",
    .refresh = refresh_parts,
    .act = act_on_parts,
    .mouse = click_parts,
};

void show_parts(struct explorer *explorer, UNUSED struct request request) {
    explorer_open_overlay(explorer, &parts_pane);
}

struct events_picker {
    bool second;
};

static void refresh_events(struct pane *pane, unsigned changes) {
    list_set_table(&pane->list, events_view(pane_result(pane), pane_query(pane)),
                   changes & CHANGE_PROFILE ? LIST_START : LIST_KEEP);
}

// Picking the second event again, or the first as the second, leaves one. Picking the second swaps them.
static void pick_event(struct pane *pane, uint32_t event, bool second) {
    const struct result *result = result_retain(pane_result(pane));
    const struct selection *now = &result->selection;
    const char *name = now->events.list.items[event].name;
    struct text error = {0};
    if (second)
        explorer_choose(pane->explorer, RULE_SECOND_EVENT,
                        event == now->second_event || event == now->event ? NULL : name, &error);
    else if (!explorer_choose(pane->explorer, RULE_EVENT, name, &error))
        explorer_say(pane->explorer, PAINT_ERROR, "%s", error.data);
    else if (event == now->second_event)
        explorer_choose(pane->explorer, RULE_SECOND_EVENT, result_event(result)->name, &error);
    text_free(&error);
    result_release(result);
    pane_leave(pane);
}

static void change_event(struct pane *pane, const struct event *event) {
    if (!event->formula) {
        pane_message(pane, "%s was recorded; only a derived event has a formula", event->name);
        return;
    }
    struct text line = {0};
    text_addf(&line, "define %s = %s", event->name, event->formula);
    prompt_open(&pane->explorer->prompt, PROMPT_COMMAND, line.data);
    text_free(&line);
}

static bool act_on_events(struct pane *pane, struct request request) {
    const struct events_picker *picker = pane->state;
    uint32_t event = list_row(&pane->list).event;
    if (request.action == ACTION_ADD_EVENT)
        prompt_open(&pane->explorer->prompt, PROMPT_COMMAND, "define ");
    else if (request.action == ACTION_PICK_EVENT)
        pane_leave(pane);
    else if (event != NO_ID && request.action == ACTION_CHANGE_EVENT)
        change_event(pane, &pane_result(pane)->selection.events.list.items[event]);
    else if (event != NO_ID && (request.action == ACTION_OPEN || request.action == ACTION_PICK_SECOND))
        pick_event(pane, event, picker->second || request.action == ACTION_PICK_SECOND);
    else
        return false;
    return true;
}

static void describe_events_title(struct pane *pane, struct text *out) {
    const struct events_picker *picker = pane->state;
    describe_list_title(pane, picker->second ? "Second event" : "Events", out);
}

static const struct pane_type events_pane = {
    .name = "events",
    .title = "Events",
    .hints = "{open} pick  {pick-second} beside, or not  {add-event} add derived  {change-event} change",
    .state_size = sizeof(struct events_picker),
    .refresh = refresh_events,
    .act = act_on_events,
    .describe_title = describe_events_title,
};

void show_events(struct explorer *explorer, struct request request) {
    struct events_picker *picker = explorer_open_overlay(explorer, &events_pane)->state;
    picker->second = request.action == ACTION_PICK_SECOND;
}
