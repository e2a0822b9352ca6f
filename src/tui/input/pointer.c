#include "prowl/tui/input/pointer.h"

#include "prowl/tui/chrome/header.h"
#include "prowl/tui/chrome/layout.h"
#include "prowl/tui/input/handlers.h"
#include "prowl/tui/pane_jobs.h"

static bool holds(struct area area, struct mouse mouse) {
    return mouse.x >= area.x && mouse.x < area.x + area.width && mouse.y >= area.y &&
           mouse.y < area.y + area.height;
}

// A pane's title counts as part of it.
static bool is_on(const struct panel *panel, struct mouse mouse) {
    struct mouse below = {.x = mouse.x, .y = mouse.y + 1};
    return holds(panel->area, mouse) || (panel->titled && holds(panel->area, below));
}

static struct panel *pane_under(struct explorer *explorer, struct mouse mouse) {
    if (explorer->overlays.count && is_on(*VEC_LAST(&explorer->overlays), mouse))
        return *VEC_LAST(&explorer->overlays);
    VEC_EACH (struct panel *, panel, &explorer->panels)
        if (is_on(*panel, mouse))
            return *panel;
    return NULL;
}

static enum divider divider_under(const struct tab_state *tab, struct mouse mouse) {
    int bottom = tab->at[DIVIDER_BOTTOM], side = tab->at[DIVIDER_SIDE];
    if (bottom && mouse.y == bottom)
        return DIVIDER_BOTTOM;
    if (!side || (bottom && mouse.y > bottom) || mouse.y < tab->panels[SLOT_MAIN]->area.y)
        return DIVIDER_NONE;
    if (mouse.x == side)
        return DIVIDER_SIDE;
    return mouse.x > side && mouse.y == tab->at[DIVIDER_UPPER] ? DIVIDER_UPPER : DIVIDER_NONE;
}

static void give_focus(struct explorer *explorer, struct panel *panel) {
    if (explorer->overlays.count && panel == *VEC_LAST(&explorer->overlays))
        return;
    explorer_close_overlays(explorer, 0);
    explorer->strip_focused = panel == explorer->strip;
    for (enum slot slot = 0; slot < SLOT_COUNT; slot++)
        if (explorer->tabs[explorer->tab].panels[slot] == panel)
            explorer->tabs[explorer->tab].focus = slot;
}

static void open_clicked(struct explorer *explorer, UNUSED struct pane *pane,
                         UNUSED const struct operation *operation) {
    explorer_act(explorer, (struct request){ACTION_OPEN, 1, false});
}

static void deliver(struct explorer *explorer, struct panel *panel, struct mouse mouse) {
    mouse.x -= panel->area.x;
    mouse.y -= panel->area.y;
    struct operation operation = {offer_mouse, open_clicked, .mouse = mouse};
    // A click may sort, but the wheel and a drag only move.
    if (mouse.kind != MOUSE_PRESS && mouse.kind != MOUSE_DOUBLE && panel_is_usable(panel) &&
        !panel->todo.count)
        panel_operate(explorer, panel, operation);
    else
        panel_enqueue(panel, operation);
}

static void press(struct explorer *explorer, struct mouse mouse) {
    struct pointer *pointer = &explorer->pointer;
    *pointer = (struct pointer){0};
    enum tab_id tab = mouse.y == 0 ? header_tab_at(explorer, mouse.x) : TAB_COUNT;
    if (tab != TAB_COUNT) {
        explorer_show_tab(explorer, tab);
        return;
    }
    if (!explorer->overlays.count)
        pointer->divider = divider_under(&explorer->tabs[explorer->tab], mouse);
    struct panel *panel = pane_under(explorer, mouse);
    if (!panel)
        return;
    give_focus(explorer, panel);
    if (holds(panel->area, mouse)) {
        pointer->held = panel;
        deliver(explorer, panel, mouse);
    }
}

static void drag(struct explorer *explorer, struct mouse mouse) {
    struct pointer *pointer = &explorer->pointer;
    struct tab_state *tab = &explorer->tabs[explorer->tab];
    if (pointer->divider != DIVIDER_NONE) {
        int to = pointer->divider == DIVIDER_SIDE ? mouse.x : mouse.y;
        tab->moved[pointer->divider] += to - tab->at[pointer->divider];
        tab->at[pointer->divider] = to;
    } else if (pointer->held && pointer->held->area.height) {
        deliver(explorer, pointer->held, mouse);
    }
    if (mouse.kind == MOUSE_RELEASE)
        *pointer = (struct pointer){0};
}

void explorer_mouse(struct explorer *explorer, struct mouse mouse) {
    // Positions mean something only on the layout that earlier keys have led to.
    explorer_lay_out(explorer);
    mouse.x = CLAMP(mouse.x, 0, explorer->canvas.width - 1);
    mouse.y = CLAMP(mouse.y, 0, explorer->canvas.height - 1);
    if (mouse.kind == MOUSE_PRESS || mouse.kind == MOUSE_DOUBLE)
        press(explorer, mouse);
    else if (mouse.kind == MOUSE_DRAG || mouse.kind == MOUSE_RELEASE)
        drag(explorer, mouse);
    else if (pane_under(explorer, mouse))
        deliver(explorer, pane_under(explorer, mouse), mouse);
}
