#include "prowl/tui/timeline/axis.h"

#include "prowl/view/shorten.h"

#include <math.h>

const struct time_glyphs *time_glyphs(struct area area) {
    static const struct time_glyphs utf8 = {"━", "┊", "▏", "━", "·", {"░", "▒", "▓", "█"}};
    static const struct time_glyphs ascii = {"=", "'", "|", "^", ".", {"+", "x", "%", "#"}};
    return area.canvas->charset == CHARSET_ASCII ? &ascii : &utf8;
}

struct area area_of_span(struct area rows, struct time_scale scale, struct window span) {
    int first = MAX(scale_column(scale, span.from), 0);
    int last = scale_column(scale, span.to > span.from ? span.to - 1 : span.from);
    return area_part(rows, first, 0, last + 1 - first, rows.height);
}

static void label_tick(struct area row, int64_t time, struct text *label) {
    text_clear(label);
    text_add(label, area_glyphs(row)->lines[LINE_VERTICAL | LINE_RIGHT]);
    format_instant(label, time);
}

// A finer tick has a longer label, so widen until the longest fits.
static int64_t choose_tick(struct area row, const struct viewport *viewport, struct text *label) {
    int64_t last = MIN(scale_time(viewport->scale, viewport->scale.columns), viewport->duration);
    for (int columns = 10;; columns += 2) {
        int64_t tick = viewport_tick(viewport, columns);
        // Of two neighbouring ticks, at least one has all the digits.
        int widest = 0;
        for (int64_t count = MAX(last / tick - 1, 0); count <= last / tick; count++) {
            label_tick(row, count * tick, label);
            widest = MAX(widest, text_columns(row, text_string(label)));
        }
        if (widest + 2 <= columns)
            return tick;
    }
}

// A label is left out rather than cut, or overwritten by a bracket, since it would then be another number.
static void draw_ticks(struct area row, const struct viewport *viewport, const int brackets[2]) {
    struct text label = {0};
    struct time_scale scale = viewport->scale;
    int64_t tick = choose_tick(row, viewport, &label);
    int64_t last = MIN(scale_time(scale, scale.columns), viewport->duration) / tick;
    for (int64_t count = scale.from / tick + (scale.from % tick > 0); count <= last; count++) {
        label_tick(row, count * tick, &label);
        int x = scale_column(scale, count * tick), end = x + text_columns(row, text_string(&label));
        if (end <= row.width && (brackets[0] < x || brackets[0] >= end) &&
            (brackets[1] < x || brackets[1] >= end))
            draw_text(row, x, 0, text_string(&label), PAINT_DIM);
    }
    text_free(&label);
}

static void draw_cursor(struct area row, int x) {
    struct area cell = area_part(row, x, 0, 1, 1);
    if (!cell.width || !cell.height)
        return;
    const char *under = canvas_at(cell.canvas, cell.x, cell.y)->text;
    if (!strcmp(under, area_glyphs(row)->lines[LINE_HORIZONTAL]) || !strcmp(under, time_glyphs(row)->window))
        draw_fill(cell, area_glyphs(row)->mark, PAINT_ACCENT);
    draw_emphasis(cell, STYLE_CURSOR);
}

void draw_axis(struct area row, const struct viewport *viewport, struct window window, bool with_cursor) {
    struct time_scale scale = viewport->scale;
    draw_fill(area_part(row, 0, 0, scale_column(scale, viewport->duration) + 1, 1),
              area_glyphs(row)->lines[LINE_HORIZONTAL], PAINT_BORDER);
    if (viewport->selecting)
        window = viewport_selection(viewport);
    int brackets[2] = {-1, -1};
    if (!window_is_all(window)) {
        window = (struct window){MAX(window.from, 0), MAX(MIN(window.to - 1, viewport->duration), 0) + 1};
        draw_fill(area_of_span(row, scale, window), time_glyphs(row)->window, PAINT_ACCENT);
        brackets[0] = scale_column(scale, window.from);
        brackets[1] = scale_column(scale, window.to - 1);
    }
    draw_ticks(row, viewport, brackets);
    draw_text(row, brackets[0], 0, "[", PAINT_ACCENT | STYLE_BOLD);
    draw_text(row, brackets[1], 0, brackets[0] == brackets[1] ? "I" : "]", PAINT_ACCENT | STYLE_BOLD);
    if (with_cursor)
        draw_cursor(row, viewport_cursor_column(viewport));
}

void draw_step(struct area row, const struct viewport *viewport) {
    struct text text = {0};
    format_time(&text, viewport->scale.step, row.canvas->charset);
    text_add(&text, "/col");
    if (text_columns(row, text_string(&text)) <= row.width)
        draw_text(row, 0, 0, text_string(&text), PAINT_DIM);
    text_free(&text);
}

void draw_cursor_line(struct area column) {
    for (int y = 0; column.width && y < column.height; y++) {
        const struct canvas_cell *cell = canvas_at(column.canvas, column.x, column.y + y);
        if (strcmp(cell->text, " ") == 0 && !(cell->style & STYLE_FILLED))
            draw_text(column, 0, y, time_glyphs(column)->cursor, PAINT_ACCENT | (cell->style & STYLE_VISUAL));
    }
}

void draw_box_label(struct area area, const char *raw, style paint) {
    if (area.width < 3 && area.width < text_columns(area, raw))
        return;
    struct text shown = {0};
    shorten_text(&shown, raw, (size_t)area.width, area.canvas->charset);
    draw_text(area, 0, 0, text_string(&shown), paint);
    text_free(&shown);
}

// Without colours, filled neighbours would run together and hide the cursor, so boxes are outlined instead.
void draw_box(struct area box, const char *raw_label, style paint, unsigned ends) {
    const struct glyphs *glyphs = area_glyphs(box);
    int room = box.width - 1;
    if (box.canvas->coloured) {
        paint |= STYLE_FILLED;
        draw_fill(box, " ", paint);
        if (ends & BOX_START)
            draw_text(box, 0, 0, time_glyphs(box)->edge, paint);
    } else if (box.width == 1) {
        draw_fill(box, time_glyphs(box)->crowd[CROWD_LEVELS - 1], paint);
    } else {
        draw_fill(box, glyphs->lines[LINE_HORIZONTAL], paint);
        if (ends & BOX_START)
            draw_text(box, 0, 0, "[", paint);
        if (ends & BOX_END)
            draw_text(box, room--, 0, "]", paint);
    }
    draw_box_label(area_part(box, 1, 0, room, 1), raw_label, paint);
}

void draw_spark(struct area area, int x, double share, style paint) {
    if (!(share > 0))
        return;
    int eighths = (int)MAX(lround(MIN(share, 1) * GLYPH_STEPS * area.height), 1);
    for (int y = area.height - 1; eighths > 0; y--, eighths -= GLYPH_STEPS)
        draw_text(area, x, y, area_glyphs(area)->spark[MIN(eighths, GLYPH_STEPS)], paint);
}

bool viewport_act(struct viewport *viewport, struct request request) {
    int64_t half = (int64_t)request.count * MAX(viewport->scale.columns / 2, 1);
    switch (request.action) {
    case ACTION_LEFT:
        viewport_move(viewport, -request.count);
        return true;
    case ACTION_RIGHT:
        viewport_move(viewport, request.count);
        return true;
    case ACTION_LEFTMOST:
        viewport_go(viewport, 0);
        return true;
    case ACTION_RIGHTMOST:
        viewport_go(viewport, viewport->duration);
        return true;
    case ACTION_PAN_LEFT:
        viewport_pan(viewport, -half);
        return true;
    case ACTION_PAN_RIGHT:
        viewport_pan(viewport, half);
        return true;
    case ACTION_ZOOM_IN:
        viewport_zoom(viewport, request.count);
        return true;
    case ACTION_ZOOM_OUT:
        viewport_zoom(viewport, -request.count);
        return true;
    default:
        return false;
    }
}

bool selection_act(struct pane *pane, struct viewport *viewport, struct request request) {
    if (request.action != ACTION_VISUAL && request.action != ACTION_CANCEL)
        return false;
    if (viewport->selecting)
        viewport->selecting = false;
    else if (request.action == ACTION_VISUAL)
        viewport_select(viewport);
    else if (!pane->search && !window_is_all(pane->result->selection.window))
        pane_set_window(pane, WINDOW_ALL);
    else
        return false;
    return true;
}

bool strip_leave(struct pane *pane, struct viewport *viewport, struct request request) {
    if (request.action != ACTION_STRIP && request.action != ACTION_DOWN)
        return false;
    viewport->selecting = false;
    pane_order(pane, ORDER_LEAVE, 0, NULL);
    return true;
}

bool viewport_mouse(struct viewport *viewport, struct mouse mouse) {
    if (mouse.kind == MOUSE_RELEASE)
        return viewport->selecting;
    int column = CLAMP(mouse.x, 0, viewport->scale.columns - 1),
        distance = column - viewport_cursor_column(viewport);
    if (mouse.kind == MOUSE_PRESS)
        viewport->selecting = false;
    if (mouse.kind == MOUSE_DRAG && distance && !viewport->selecting)
        viewport_select(viewport);
    viewport_move(viewport, distance);
    if (mouse.kind == MOUSE_WHEEL_UP || mouse.kind == MOUSE_WHEEL_DOWN)
        viewport_zoom(viewport, mouse.kind == MOUSE_WHEEL_UP ? 1 : -1);
    return false;
}
