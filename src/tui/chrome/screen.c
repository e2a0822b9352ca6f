#include "prowl/tui/core.h"
#include "prowl/view/shorten.h"

void describe_list_position(struct pane *pane, const char *name, struct text *out) {
    const struct list *list = &pane->list;
    text_add(out, name);
    if (!list->table)
        return;
    text_add_char(out, ' ');
    if (pane->focused && list_count(list)) {
        format_count(out, (int64_t)list->cursor + 1);
        text_add_char(out, '/');
    }
    format_count(out, (int64_t)list_count(list));
}

void describe_list_title(struct pane *pane, const char *name, struct text *out) {
    const struct table *table = pane->list.table;
    describe_list_position(pane, name, out);
    if (table && table->subject.length)
        text_addf(out, "  %s", table->subject.data);
}

static void describe_title(struct pane *pane, struct text *out) {
    const struct list *list = &pane->list;
    if (pane->type->describe_title)
        pane->type->describe_title(pane, out);
    else
        describe_list_title(pane, pane->type->title, out);
    if (list->filter)
        text_addf(out, "  &%s", pattern_source(list->filter));
    struct explorer *explorer = pane->explorer;
    if (explorer->tabs[explorer->tab].zoomed && !explorer->overlays.count)
        text_add(out, "  (zoomed)");
}

static void draw_title(struct pane *pane) {
    struct area line = {pane->area.canvas, pane->area.x, pane->area.y - 1, pane->area.width, 1};
    for (int x = 0; x < line.width; x++)
        draw_line(line, x, 0, LINE_HORIZONTAL, PAINT_BORDER);
    struct text title = {0}, shown = {0};
    describe_title(pane, &title);
    shorten_text(&shown, text_string(&title), (size_t)MAX(line.width - 4, 1), line.canvas->charset);
    draw_format(line, line.width > 8, 0, pane->focused ? PAINT_FOCUS : PAINT_TITLE, " %s ",
                text_string(&shown));
    text_free(&title);
    text_free(&shown);
}

static void draw_pane(struct pane *pane) {
    if (!pane || !pane->area.width || !pane->area.height)
        return;
    explorer_prepare(pane);
    if (pane->type->draw)
        pane->type->draw(pane, pane->area);
    else
        list_draw(pane, pane->area);
    pane->drawn = true;
    if (pane->titled)
        draw_title(pane);
}

static void draw_side_divider(const struct tab_state *tab, struct area screen) {
    int x = tab->at[DIVIDER_SIDE];
    struct area main = tab->panes[SLOT_MAIN]->area;
    draw_line(screen, x, main.y - 1, LINE_HORIZONTAL | LINE_DOWN, PAINT_BORDER);
    for (int y = main.y; y < main.y + main.height; y++)
        draw_line(screen, x, y, LINE_VERTICAL | (y == tab->at[DIVIDER_UPPER] ? LINE_RIGHT : 0), PAINT_BORDER);
    if (tab->at[DIVIDER_BOTTOM] && canvas_at(screen.canvas, x, tab->at[DIVIDER_BOTTOM])->lines)
        draw_line(screen, x, tab->at[DIVIDER_BOTTOM], LINE_UP, PAINT_BORDER);
}

static void draw_body(struct explorer *explorer, struct area screen) {
    const struct tab_state *tab = &explorer->tabs[explorer->tab];
    draw_pane(explorer->strip);
    for (enum slot slot = 0; slot < SLOT_COUNT; slot++)
        draw_pane(tab->panes[slot]);
    if (tab->at[DIVIDER_SIDE] && tab->panes[SLOT_MAIN]->area.height)
        draw_side_divider(tab, screen);
    if (!explorer->overlays.count)
        return;
    struct pane *overlay = *VEC_LAST(&explorer->overlays);
    draw_fill(area_part(screen, 0, overlay->area.y - overlay->titled, screen.width,
                        overlay->area.height + overlay->titled),
              " ", PAINT_PLAIN);
    draw_pane(overlay);
}

void explorer_draw(struct explorer *explorer, int width, int height) {
    struct settings *settings = &explorer->settings;
    settings->style.charset = settings->ascii ? CHARSET_ASCII : explorer->charset;
    explorer->canvas.charset = settings->style.charset;
    struct area screen = canvas_reset(&explorer->canvas, MAX(width, 1), MAX(height, 1));
    search_catch_up(explorer);
    explorer_lay_out(explorer);
    explorer_focused(explorer);

    draw_body(explorer, screen);
    if (screen.height >= LEAST_HEADED_HEIGHT)
        header_draw(explorer, area_row(screen, 0));
    explorer->text_cursor = -1;
    if (explorer->prompt.kind != PROMPT_NONE)
        explorer->text_cursor = prompt_draw(&explorer->prompt, screen);
    else if (screen.height > 1)
        status_draw(explorer, area_row(screen, screen.height - 1));
    explorer_free_closed(explorer);
}
