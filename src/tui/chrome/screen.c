#include "prowl/tui/chrome/screen.h"

#include "prowl/base/clock.h"
#include "prowl/tui/chrome/header.h"
#include "prowl/tui/chrome/layout.h"
#include "prowl/tui/chrome/status.h"
#include "prowl/view/shorten.h"

enum { WAIT_WORTH_A_REMARK = 1000000000 };

static void draw_title(struct explorer *explorer, struct panel *panel, const char *remark) {
    struct area line = {panel->area.canvas, panel->area.x, panel->area.y - 1, panel->area.width, 1};
    for (int x = 0; x < line.width; x++)
        draw_line(line, x, 0, LINE_HORIZONTAL, PAINT_BORDER);
    struct text title = {0}, shown = {0};
    text_addf(&title, "%s%s%s", panel->title.length ? panel->title.data : panel->pane.type->title, remark,
              explorer->tabs[explorer->tab].zoomed && !explorer->overlays.count ? "  (zoomed)" : "");
    shorten_text(&shown, text_string(&title), (size_t)MAX(line.width - 4, 1), line.canvas->charset);
    draw_format(line, line.width > 8, 0, panel == explorer_focused(explorer) ? PAINT_FOCUS : PAINT_TITLE,
                " %s ", text_string(&shown));
    text_free(&title);
    text_free(&shown);
}

// Old figures are only marked once the wait is noticeable, so that quick work doesn't flicker.
static bool looks_stale(const struct explorer *explorer, const struct panel *panel) {
    const struct job *costing = explorer->duties[DUTY_COSTING];
    int64_t since = panel->stale_since;
    if (costing && !choices_equal(&explorer->choices, &explorer->result->choices))
        since = costing->started;
    return panel->stopped || (since && clock_nanoseconds() - since >= NOTICEABLE_WAIT);
}

static void draw_pane(struct explorer *explorer, struct panel *panel) {
    if (!panel || !panel->area.width || !panel->area.height)
        return;
    explorer_brief(explorer, panel);
    panel_draw(panel);
    bool stale = looks_stale(explorer, panel);
    if (stale)
        draw_dimmed(panel->area);
    if (panel->titled)
        draw_title(explorer, panel, panel->stopped ? "  (cancelled)" : stale ? "  (updating)" : "");
}

static void draw_side_divider(const struct tab_state *tab, struct area screen) {
    int x = tab->at[DIVIDER_SIDE];
    struct area main = tab->panels[SLOT_MAIN]->area;
    draw_line(screen, x, main.y - 1, LINE_HORIZONTAL | LINE_DOWN, PAINT_BORDER);
    for (int y = main.y; y < main.y + main.height; y++)
        draw_line(screen, x, y, LINE_VERTICAL | (y == tab->at[DIVIDER_UPPER] ? LINE_RIGHT : 0), PAINT_BORDER);
    if (tab->at[DIVIDER_BOTTOM] && canvas_at(screen.canvas, x, tab->at[DIVIDER_BOTTOM])->lines)
        draw_line(screen, x, tab->at[DIVIDER_BOTTOM], LINE_UP, PAINT_BORDER);
}

static void draw_body(struct explorer *explorer, struct area screen) {
    const struct tab_state *tab = &explorer->tabs[explorer->tab];
    draw_pane(explorer, explorer->strip);
    for (enum slot slot = 0; slot < SLOT_COUNT; slot++)
        draw_pane(explorer, tab->panels[slot]);
    if (tab->at[DIVIDER_SIDE] && tab->panels[SLOT_MAIN]->area.height)
        draw_side_divider(tab, screen);
    if (!explorer->overlays.count)
        return;
    struct panel *overlay = *VEC_LAST(&explorer->overlays);
    draw_fill(area_part(screen, 0, overlay->area.y - overlay->titled, screen.width,
                        overlay->area.height + overlay->titled),
              " ", PAINT_PLAIN);
    draw_pane(explorer, overlay);
}

static void draw_progress(struct explorer *explorer, struct area screen) {
    struct area box = area_part(screen, (screen.width - 64) / 2, (screen.height - 3) / 2, 64, 3);
    const struct job *job = explorer->duties[DUTY_LOADING];
    const char *sampled = explorer->request->sampled, *remark = job ? job->progress.remark : NULL;
    int64_t elapsed = job ? clock_nanoseconds() - job->started : 0;
    struct text bar = {0};
    if (sampled)
        text_add(&bar, sampled);
    else if (job)
        format_progress(&bar, job->progress.done, job->progress.total, elapsed, (size_t)box.width);
    draw_text(box, draw_text(box, 0, 0, sampled ? "Sampling" : "Loading", PAINT_HEADING), 0, "  q cancels",
              PAINT_DIM);
    draw_text(box, 0, box.height - 1, text_string(&bar), PAINT_PLAIN);
    if (remark && elapsed >= WAIT_WORTH_A_REMARK)
        draw_wrapped(area_part(screen, box.x, box.y + box.height + 1, box.width, 2), remark, PAINT_DIM);
    text_free(&bar);
}

void explorer_resize(struct explorer *explorer, int width, int height) {
    explorer->canvas.width = MAX(width, 1);
    explorer->canvas.height = MAX(height, 1);
}

void explorer_draw(struct explorer *explorer) {
    struct settings *settings = &explorer->settings;
    struct canvas *canvas = &explorer->canvas;
    canvas->charset = settings->style.charset = settings->ascii ? CHARSET_ASCII : explorer->charset;
    struct area screen = canvas_reset(canvas, canvas->width, canvas->height);
    explorer->text_cursor = -1;
    if (!explorer->configured) {
        draw_progress(explorer, screen);
        return;
    }
    explorer_lay_out(explorer);
    draw_body(explorer, screen);
    if (screen.height >= LEAST_HEADED_HEIGHT)
        header_draw(explorer, area_row(screen, 0));
    if (explorer->prompt.kind != PROMPT_NONE)
        explorer->text_cursor = prompt_draw(&explorer->prompt, screen);
    else if (screen.height > 1)
        status_draw(explorer, area_row(screen, screen.height - 1));
}

void explorer_show(struct explorer *explorer) {
    explorer_draw(explorer);
    explorer->shown = true;
}
