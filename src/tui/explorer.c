#include "prowl/tui/explorer.h"

#include "prowl/base/alloc.h"
#include "prowl/base/clock.h"
#include "prowl/tui/panes/panes.h"

void explorer_say(struct explorer *explorer, style look, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    text_clear(&explorer->message);
    text_add_formatted(&explorer->message, format, arguments);
    va_end(arguments);
    explorer->message_look = look;
}

void explorer_announce(struct explorer *explorer, enum change change, const struct panel *except) {
    VEC_EACH (struct panel *, panel, &explorer->panels) {
        (*panel)->changes |= *panel == except ? 0 : change;
        (*panel)->stopped = false;
    }
}

uint32_t explorer_function(const struct explorer *explorer, const struct pane *pane, uint32_t function) {
    return result_same_function(explorer->result, pane->result, function);
}

void explorer_brief(struct explorer *explorer, struct panel *panel) {
    if (panel->lent)
        return;
    struct pane *pane = &panel->pane;
    const struct text_style *numbers = &explorer->settings.style;
    if (pane->style.costs != numbers->costs || pane->style.precision != numbers->precision ||
        pane->style.charset != numbers->charset)
        pane->list.widths.count = 0;
    pane->style = *numbers;
    if (!pane->result || pane->result->profile == explorer->result->profile)
        pane->moment = explorer->moment;
    pane->width = panel->area.width;
    panel->changes |= pane->type->fills_height && pane->height != panel->area.height ? CHANGE_OWN : 0;
    pane->height = panel->area.height;
    pane->screen_width = explorer->canvas.width;
    pane->function_chosen = explorer->function_chosen;
    bool focused = panel == explorer_focused(explorer);
    panel->status_width *= focused && pane->focused;
    pane->focused = focused;
    struct panel *functions = explorer_panel(explorer, &functions_pane);
    if (panel_is_usable(functions))
        pane->function_listed = functions->area.height &&
                                list_row(&functions->pane.list).function == functions->pane.query.function;
}

int64_t explorer_waited(const struct explorer *explorer) {
    int64_t now = clock_nanoseconds(), since = INT64_MAX;
    for (enum duty duty = 0; duty < DUTY_COUNT; duty++)
        if (explorer->duties[duty] && (duty != DUTY_LOADING || explorer_awaited_load(explorer)))
            since = MIN(since, explorer->duties[duty]->started);
    VEC_EACH (struct panel *const, panel, &explorer->panels)
        if ((*panel)->job && ((*panel)->area.height || (*panel)->operating))
            since = MIN(since, (*panel)->job->started);
    return since == INT64_MAX ? -1 : now - since;
}

struct panel *explorer_open_panel(struct explorer *explorer, const struct pane_type *type) {
    return VEC_PUSH(&explorer->panels, panel_new(type));
}

void explorer_close_panel(struct explorer *explorer, struct panel *closed) {
    job_cancel(explorer->jobs, closed->job);
    VEC_EACH (struct panel *, panel, &explorer->panels)
        if (*panel == closed)
            *panel = *VEC_LAST(&explorer->panels);
    explorer->panels.count--;
    if (explorer->pointer.held == closed)
        explorer->pointer.held = NULL;
    VEC_PUSH(&explorer->closed, closed);
}

void explorer_free_closed(struct explorer *explorer) {
    size_t kept = 0;
    VEC_EACH (struct panel *, panel, &explorer->closed) {
        if ((*panel)->job)
            explorer->closed.items[kept++] = *panel;
        else
            panel_free(*panel);
    }
    explorer->closed.count = kept;
}

struct panel *explorer_slot(struct explorer *explorer, enum tab_id tab, enum slot slot) {
    struct panel **panel = &explorer->tabs[tab].panels[slot];
    if (!*panel && tab_at(tab)->panes[slot])
        *panel = explorer_open_panel(explorer, tab_at(tab)->panes[slot]);
    return *panel;
}

struct panel *explorer_panel(struct explorer *explorer, const struct pane_type *type) {
    struct home home = tab_home(type);
    return explorer_slot(explorer, home.tab, home.slot);
}

struct panel *explorer_focused(struct explorer *explorer) {
    if (explorer->overlays.count)
        return *VEC_LAST(&explorer->overlays);
    if (explorer->strip_focused)
        return explorer->strip;
    return explorer_slot(explorer, explorer->tab, explorer->tabs[explorer->tab].focus);
}

void explorer_show_tab(struct explorer *explorer, enum tab_id tab) {
    explorer_close_overlays(explorer, 0);
    explorer->strip_focused = false;
    explorer->tab = tab;
}

struct panel *explorer_enter(struct explorer *explorer, const struct pane_type *type) {
    struct home home = tab_home(type);
    explorer_show_tab(explorer, home.tab);
    explorer->tabs[home.tab].focus = home.slot;
    return explorer_focused(explorer);
}

void *explorer_open_overlay(struct explorer *explorer, const struct pane_type *type) {
    for (size_t i = 0; i < explorer->overlays.count; i++)
        if (explorer->overlays.items[i]->pane.type == type)
            explorer_close_overlays(explorer, i);
    struct panel *panel = explorer_open_panel(explorer, type);
    VEC_PUSH(&explorer->overlays, panel);
    return panel->pane.state;
}

void explorer_close_overlays(struct explorer *explorer, size_t keep) {
    while (explorer->overlays.count > keep)
        explorer_close_panel(explorer, explorer->overlays.items[--explorer->overlays.count]);
}

void explorer_leave(struct explorer *explorer) {
    if (explorer->overlays.count)
        explorer_close_overlays(explorer, explorer->overlays.count - 1);
    else
        explorer->strip_focused = false;
}

void show_page(struct explorer *explorer, const char *title, const char *raw_lines, bool headings) {
    struct page *page = explorer_open_overlay(explorer, &page_pane);
    *page = (struct page){alloc_string(title), alloc_string(raw_lines), headings, 0};
}

bool show_view(struct explorer *explorer, const char *name, struct text *error) {
    if (!view_find(name))
        return text_fail(error, "there is no view '%s'; Tab lists them", name);
    if (strcmp(name, labels_pane.name) == 0)
        explorer_open_overlay(explorer, &labels_pane);
    else
        *(const struct view **)explorer_open_overlay(explorer, &any_view_pane) = view_find(name);
    return true;
}
