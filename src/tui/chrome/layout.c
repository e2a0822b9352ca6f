#include "prowl/tui/chrome/layout.h"

// A pane needs its title, its column titles and a row.
// One with nothing to show keeps its title, and a row that says why.
enum { LEAST_HEIGHT = 3, BARE_HEIGHT = 2, LEAST_WIDTH = 16, LEAST_SPLIT_WIDTH = 60, LEAST_SPLIT_HEIGHT = 13 };

static int wanted_height(struct explorer *explorer, struct panel *panel) {
    struct pane *pane = &panel->pane;
    panel->in_view = true;
    if (panel_is_usable(panel)) {
        pane->screen_width = explorer->canvas.width;
        panel->height = pane->type->height(pane, explorer->canvas.height);
    }
    return panel->height;
}

// Samples without stacks have no callers or callees at all, and those panes only say so.
static bool has_calls(const struct result *result) {
    return result->costs[SIDE_CURRENT]->edges.count || result->costs[SIDE_BASE] ||
           result->profile->stacks.paths.count > result->profile->functions.count ||
           !result->costs[SIDE_CURRENT]->total;
}

// The pane in a slot, unless it has asked for no room.
static struct panel *shown_pane(struct explorer *explorer, enum slot slot) {
    struct panel *panel = explorer_slot(explorer, explorer->tab, slot);
    return panel && slot == SLOT_BOTTOM && panel->pane.type->height && wanted_height(explorer, panel) <= 0
               ? NULL
               : panel;
}

static bool is_bare(const struct tab_state *tab, enum slot slot) {
    struct panel *panel = tab->panels[slot];
    if (panel_is_usable(panel))
        panel->bare = panel->pane.is_bare;
    return panel->bare && tab->focus != slot;
}

// The top row is for the title.
static void place(struct panel *panel, struct area frame) {
    int title = panel->pane.type->title && frame.height > 1;
    panel->area = area_part(frame, 0, title, frame.width, frame.height - title);
    panel->titled = title;
    panel->in_view = true;
}

// Where a divider goes, between `low` and `high`. A move past those is forgotten.
static int place_divider(struct tab_state *tab, enum divider divider, int usual, int low, int high) {
    usual = CLAMP(usual, low, high);
    int at = CLAMP(usual + tab->moved[divider], low, high);
    tab->moved[divider] = at - usual;
    return at;
}

static void arrange_side(struct tab_state *tab, struct panel *upper, struct panel *lower, struct area side) {
    if (!upper || !lower) {
        place(upper ? upper : lower, side);
        return;
    }
    int split = place_divider(tab, DIVIDER_UPPER, side.height / 2, LEAST_HEIGHT, side.height - LEAST_HEIGHT);
    if (is_bare(tab, SLOT_UPPER) != is_bare(tab, SLOT_LOWER))
        split = is_bare(tab, SLOT_UPPER) ? BARE_HEIGHT : side.height - BARE_HEIGHT;
    tab->at[DIVIDER_UPPER] = side.y + split;
    place(upper, area_part(side, 0, 0, side.width, split));
    place(lower, area_part(side, 0, split, side.width, side.height));
}

static void arrange_tab(struct explorer *explorer, struct area body) {
    struct tab_state *tab = &explorer->tabs[explorer->tab];
    struct panel *main = shown_pane(explorer, SLOT_MAIN), *bottom = shown_pane(explorer, SLOT_BOTTOM);
    struct panel *upper = shown_pane(explorer, SLOT_UPPER), *lower = shown_pane(explorer, SLOT_LOWER);
    bool has_side = upper || lower;
    memset(tab->at, 0, sizeof tab->at);
    if (tab->focus == SLOT_BOTTOM && !bottom && tab->panels[SLOT_BOTTOM]->sound)
        tab->focus = SLOT_MAIN;
    if (tab->zoomed || body.height < LEAST_SPLIT_HEIGHT || (has_side && body.width < LEAST_SPLIT_WIDTH)) {
        place(tab->panels[tab->focus], body);
        return;
    }
    if (bottom) {
        int usual = bottom->pane.type->height ? body.height - wanted_height(explorer, bottom) - 1
                                              : (body.height * 11 + 10) / 20;
        int split = place_divider(tab, DIVIDER_BOTTOM, usual, 2 * LEAST_HEIGHT, body.height - LEAST_HEIGHT);
        split = is_bare(tab, SLOT_BOTTOM) ? body.height - BARE_HEIGHT : split;
        tab->at[DIVIDER_BOTTOM] = body.y + split;
        place(bottom, area_part(body, 0, split, body.width, body.height));
        body.height = split;
    }
    if (has_side) {
        // In a comparison, the figures are as wide on both sides.
        int percent = explorer->result->costs[SIDE_BASE] ? 51 : has_calls(explorer->result) ? 57 : 68;
        int split = place_divider(tab, DIVIDER_SIDE, body.width * percent / 100, LEAST_WIDTH,
                                  body.width - LEAST_WIDTH);
        tab->at[DIVIDER_SIDE] = split;
        arrange_side(tab, upper, lower, area_part(body, split + 1, 0, body.width, body.height));
        body.width = split;
    }
    place(main, body);
}

static int strip_height(struct explorer *explorer) {
    if (!explorer->settings.strip || tab_at(explorer->tab)->hides_strip)
        return 0;
    const struct pane_type *type = tab_strip(explorer->result->profile);
    if (explorer->strip && explorer->strip->pane.type != type)
        explorer_close_panel(explorer, explorer->strip);
    if (!explorer->strip || explorer->strip->pane.type != type)
        explorer->strip = explorer_open_panel(explorer, type);
    return wanted_height(explorer, explorer->strip);
}

// An overlay rises from the bottom as far as it needs, so that its effect on the panes can be watched.
static struct area arrange_overlay(struct explorer *explorer, struct panel *overlay, struct area body) {
    const struct table *table = panel_is_usable(overlay) ? overlay->pane.list.table : NULL;
    if (overlay->pane.type->height)
        wanted_height(explorer, overlay);
    else if (table)
        overlay->height = (int)MIN(table->item_count, (size_t)body.height) + 1 +
                          wrapped_rows(body, text_string(&table->note));
    int height = overlay->height + 1;
    if (height > body.height * 2 / 3)
        height = body.height;
    height = MAX(height, MIN(body.height, LEAST_HEIGHT));
    place(overlay, area_part(body, 0, body.height - height, body.width, height));
    return area_part(body, 0, 0, body.width, body.height - height);
}

void explorer_lay_out(struct explorer *explorer) {
    struct canvas *canvas = &explorer->canvas;
    struct area screen = {canvas, 0, 0, canvas->width, canvas->height};
    int header = screen.height >= LEAST_HEADED_HEIGHT, status = screen.height > 1;
    struct area body = area_part(screen, 0, header, screen.width, screen.height - header - status);
    VEC_EACH (struct panel *, panel, &explorer->panels) {
        (*panel)->area = (struct area){.canvas = canvas};
        (*panel)->in_view = false;
    }

    if (explorer->overlays.count && !arrange_overlay(explorer, *VEC_LAST(&explorer->overlays), body).height)
        return;
    int strip = strip_height(explorer);
    strip = MIN(strip, explorer->strip_focused ? body.height : (body.height - LEAST_HEIGHT) / 2);
    if (strip > 0)
        place(explorer->strip, area_part(body, 0, 0, body.width, strip));
    else
        explorer->strip_focused = false;
    arrange_tab(explorer, area_part(body, 0, MAX(strip, 0), body.width, body.height));
}

static void focus_slot(struct explorer *explorer, enum slot slot) {
    if (slot == SLOT_COUNT || !shown_pane(explorer, slot))
        return;
    explorer_close_overlays(explorer, 0);
    explorer->strip_focused = false;
    explorer->tabs[explorer->tab].focus = slot;
}

void cycle_pane(struct explorer *explorer, UNUSED struct pane *pane, struct request request) {
    enum { WHOLE_ROUNDS = 12 }; // steps, whether a tab has 1, 2, 3 or 4 panes
    enum slot slot = explorer->tabs[explorer->tab].focus;
    int steps = explorer->strip_focused || explorer->overlays.count ? 0 : request.count % WHOLE_ROUNDS;
    while (steps > 0) {
        slot = (slot + (request.action == ACTION_NEXT_PANE ? 1 : SLOT_COUNT - 1)) % SLOT_COUNT;
        steps -= shown_pane(explorer, slot) != NULL;
    }
    focus_slot(explorer, slot);
}

void move_to_pane(struct explorer *explorer, UNUSED struct pane *pane, struct request request) {
    // By slot, then left, down, up and right.
    static const enum slot neighbours[SLOT_COUNT][4] = {
        [SLOT_MAIN] = {SLOT_COUNT, SLOT_BOTTOM, SLOT_COUNT, SLOT_UPPER},
        [SLOT_UPPER] = {SLOT_MAIN, SLOT_LOWER, SLOT_COUNT, SLOT_COUNT},
        [SLOT_LOWER] = {SLOT_MAIN, SLOT_BOTTOM, SLOT_UPPER, SLOT_COUNT},
        [SLOT_BOTTOM] = {SLOT_COUNT, SLOT_COUNT, SLOT_MAIN, SLOT_COUNT},
    };
    enum slot from = explorer->tabs[explorer->tab].focus;
    enum slot to = neighbours[from][request.action - ACTION_PANE_LEFT];
    if (explorer->strip_focused)
        focus_slot(explorer, request.action == ACTION_PANE_DOWN ? from : SLOT_COUNT);
    else if (request.action == ACTION_PANE_UP && to == SLOT_COUNT && strip_height(explorer) > 0)
        focus_strip(explorer, pane, request);
    else
        focus_slot(explorer, to);
}

void zoom_pane(struct explorer *explorer, UNUSED struct pane *pane, UNUSED struct request request) {
    explorer->tabs[explorer->tab].zoomed ^= true;
}

void resize_pane(struct explorer *explorer, UNUSED struct pane *pane, struct request request) {
    struct tab_state *tab = &explorer->tabs[explorer->tab];
    int growth =
        request.action == ACTION_TALLER || request.action == ACTION_WIDER ? request.count : -request.count;
    if (request.action == ACTION_EQUALISE) {
        memset(tab->moved, 0, sizeof tab->moved);
        tab->zoomed = false;
    } else if (request.action == ACTION_WIDER || request.action == ACTION_NARROWER) {
        growth *= request.counted ? 1 : 4;
        tab->moved[DIVIDER_SIDE] += tab->focus == SLOT_MAIN ? growth : -growth;
    } else {
        bool at_side = tab->focus == SLOT_UPPER || tab->focus == SLOT_LOWER;
        bool before_divider = tab->focus == SLOT_MAIN || tab->focus == SLOT_UPPER;
        tab->moved[at_side ? DIVIDER_UPPER : DIVIDER_BOTTOM] += before_divider ? growth : -growth;
    }
    for (enum divider divider = 0; divider < DIVIDER_COUNT; divider++)
        tab->moved[divider] = CLAMP(tab->moved[divider], -INT16_MAX, INT16_MAX);
}

void cycle_tab(struct explorer *explorer, UNUSED struct pane *pane, struct request request) {
    int tab =
        (int)explorer->tab + (request.action == ACTION_NEXT_TAB ? 1 : TAB_COUNT - request.count % TAB_COUNT);
    if (request.action == ACTION_NEXT_TAB && request.counted)
        tab = MIN(request.count, TAB_COUNT) - 1;
    explorer_show_tab(explorer, (enum tab_id)(tab % TAB_COUNT));
}

void focus_strip(struct explorer *explorer, UNUSED struct pane *pane, UNUSED struct request request) {
    explorer_close_overlays(explorer, 0);
    if (strip_height(explorer) > 0)
        explorer->strip_focused ^= true;
    else if (!tab_at(explorer->tab)->hides_strip)
        explorer_say(explorer, PAINT_PLAIN, "%s",
                     explorer->settings.strip ? "no strip: this profile has one part and no clock"
                                              : "the strip is off; :set strip shows it");
}
