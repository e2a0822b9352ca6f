#include "prowl/tui/core.h"

enum { WHEEL_ROWS = 3 };

static bool holds(struct area area, struct mouse mouse) {
    return mouse.x >= area.x && mouse.x < area.x + area.width && mouse.y >= area.y &&
           mouse.y < area.y + area.height;
}

// A pane's title counts as part of it.
static bool is_on(const struct pane *pane, struct mouse mouse) {
    struct mouse below = {.x = mouse.x, .y = mouse.y + 1};
    return holds(pane->area, mouse) || (pane->titled && holds(pane->area, below));
}

static struct pane *pane_under(struct explorer *explorer, struct mouse mouse) {
    if (explorer->overlays.count && is_on(*VEC_LAST(&explorer->overlays), mouse))
        return *VEC_LAST(&explorer->overlays);
    VEC_EACH (struct pane *, pane, &explorer->panes)
        if (is_on(*pane, mouse))
            return *pane;
    return NULL;
}

static enum divider divider_under(const struct tab_state *tab, struct mouse mouse) {
    int bottom = tab->at[DIVIDER_BOTTOM], side = tab->at[DIVIDER_SIDE];
    if (bottom && mouse.y == bottom)
        return DIVIDER_BOTTOM;
    if (!side || (bottom && mouse.y > bottom) || mouse.y < tab->panes[SLOT_MAIN]->area.y)
        return DIVIDER_NONE;
    if (mouse.x == side)
        return DIVIDER_SIDE;
    return mouse.x > side && mouse.y == tab->at[DIVIDER_UPPER] ? DIVIDER_UPPER : DIVIDER_NONE;
}

static void give_focus(struct explorer *explorer, struct pane *pane) {
    if (explorer->overlays.count && pane == *VEC_LAST(&explorer->overlays))
        return;
    explorer_close_overlays(explorer, 0);
    explorer->strip_focused = pane == explorer->strip;
    for (enum slot slot = 0; slot < SLOT_COUNT; slot++)
        if (explorer->tabs[explorer->tab].panes[slot] == pane)
            explorer->tabs[explorer->tab].focus = slot;
    explorer_focused(explorer);
}

static void deliver(struct pane *pane, struct mouse mouse) {
    mouse.x -= pane->area.x;
    mouse.y -= pane->area.y;
    explorer_prepare(pane);
    if (pane->type->mouse && pane->type->mouse(pane, mouse))
        return;
    if (mouse.kind == MOUSE_WHEEL_UP || mouse.kind == MOUSE_WHEEL_DOWN) {
        bool down = mouse.kind == MOUSE_WHEEL_DOWN;
        if (!pane_offer(pane,
                        (struct request){down ? ACTION_SCROLL_DOWN : ACTION_SCROLL_UP, WHEEL_ROWS, false}))
            pane_offer(pane, (struct request){down ? ACTION_DOWN : ACTION_UP, 1, false});
        return;
    }
    if (mouse.kind != MOUSE_PRESS && mouse.kind != MOUSE_DOUBLE)
        return;
    explorer_prepare(pane);
    struct bookmark before = pane_bookmark(pane);
    bool on_row = list_click(&pane->list, mouse.x, mouse.y) || !pane->list.table;
    pane_notice_move(pane, before);
    if (on_row && mouse.kind == MOUSE_DOUBLE)
        explorer_act(pane->explorer, (struct request){ACTION_OPEN, 1, false});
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
    struct pane *pane = pane_under(explorer, mouse);
    if (!pane)
        return;
    give_focus(explorer, pane);
    if (holds(pane->area, mouse)) {
        pointer->held = pane;
        deliver(pane, mouse);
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
        deliver(pointer->held, mouse);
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
        deliver(pane_under(explorer, mouse), mouse);
}
