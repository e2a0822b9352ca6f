#include "prowl/tui/draw/canvas.h"

#include "prowl/view/shorten.h"

#include <math.h>

struct area canvas_reset(struct canvas *canvas, int width, int height) {
    canvas->width = MAX(width, 0);
    canvas->height = MAX(height, 0);
    VEC_RESIZE(&canvas->cells, (size_t)canvas->width * (size_t)canvas->height);
    VEC_EACH (struct canvas_cell, cell, &canvas->cells)
        *cell = (struct canvas_cell){.text = " "};
    return (struct area){canvas, 0, 0, canvas->width, canvas->height};
}

void canvas_add_text(const struct canvas *canvas, struct text *out) {
    for (int y = 0; y < canvas->height; y++) {
        int end = canvas->width;
        while (end > 0 && strcmp(canvas_at(canvas, end - 1, y)->text, " ") == 0)
            end--;
        for (int x = 0; x < end; x++)
            text_add(out, canvas_at(canvas, x, y)->text);
        text_add_char(out, '\n');
    }
}

void canvas_free(struct canvas *canvas) {
    VEC_FREE(&canvas->cells);
    text_free(&canvas->scratch);
}

struct area area_part(struct area area, int x, int y, int width, int height) {
    int left = CLAMP(x, 0, area.width);
    int top = CLAMP(y, 0, area.height);
    int right = (int)CLAMP((int64_t)x + width, left, area.width);
    int bottom = (int)CLAMP((int64_t)y + height, top, area.height);
    return (struct area){area.canvas, area.x + left, area.y + top, right - left, bottom - top};
}

static bool is_inside(struct area area, int x, int y) {
    return x >= 0 && x < area.width && y >= 0 && y < area.height;
}

// Half a wide character can't be shown, so overwriting either half blanks the other.
static void put_cell(struct area area, int x, int y, struct span character, style look) {
    struct canvas_cell *cell = canvas_at(area.canvas, area.x + x, area.y + y);
    if (!cell->text[0])
        memcpy(cell[-1].text, " ", 2);
    if (area.x + x + 1 < area.canvas->width && !cell[1].text[0])
        memcpy(cell[1].text, " ", 2);
    *cell = (struct canvas_cell){.style = look};
    memcpy(cell->text, character.data, character.length);
}

static void add_combining(struct canvas_cell *cell, struct span mark) {
    size_t used = strlen(cell->text);
    if (used + mark.length < sizeof cell->text)
        memcpy(cell->text + used, mark.data, mark.length);
}

static int draw_shown(struct area area, int x, int y, struct span shown, style look) {
    struct canvas_cell *last = NULL;
    while (shown.length) {
        const char *start = shown.data;
        visible_take(&shown);
        struct span character = span_between(start, shown.data);
        int width = character.length == 1 ? 1 : (int)visible_width(character);
        if (width == 0) {
            if (last)
                add_combining(last, character);
            continue;
        }
        if (x >= area.width)
            break;
        last = NULL;
        if (is_inside(area, x, y) && x + width <= area.width) {
            put_cell(area, x, y, character, look);
            if (width > 1)
                put_cell(area, x + 1, y, SPAN(""), look);
            last = canvas_at(area.canvas, area.x + x, area.y + y);
        }
        x += width;
    }
    return x;
}

static struct span make_visible(struct area area, struct span raw) {
    struct text *scratch = &area.canvas->scratch;
    text_clear(scratch);
    visible_add(scratch, raw, area.canvas->charset);
    return text_span(scratch);
}

int draw_span(struct area area, int x, int y, struct span raw, style look) {
    return draw_shown(area, x, y, make_visible(area, raw), look);
}

int draw_text(struct area area, int x, int y, const char *raw, style look) {
    return draw_span(area, x, y, span_of(raw), look);
}

int draw_format(struct area area, int x, int y, style look, const char *format, ...) {
    struct text text = {0};
    va_list arguments;
    va_start(arguments, format);
    text_add_formatted(&text, format, arguments);
    va_end(arguments);
    x = draw_span(area, x, y, text_span(&text), look);
    text_free(&text);
    return x;
}

int draw_name(struct area area, int x, int y, int width, const char *raw, style look) {
    if (width <= 0)
        return x;
    struct text *scratch = &area.canvas->scratch;
    text_clear(scratch);
    shorten_name(scratch, raw, (size_t)width, area.canvas->charset);
    return draw_shown(area, x, y, text_span(scratch), look);
}

int text_columns(struct area area, const char *raw) {
    size_t width = visible_width(make_visible(area, span_of(raw)));
    return (int)MIN(width, INT32_MAX / 4);
}

int draw_right(struct area area, int end, int y, const char *raw, style look) {
    int start = end - text_columns(area, raw);
    draw_text(area, start, y, raw, look);
    return start;
}

int draw_wrapped(struct area area, const char *raw, style look) {
    int y = 0;
    for (struct span rest = span_of(raw); rest.length && y < area.height;) {
        struct span shown = make_visible(area, span_take_line(&rest));
        do
            draw_shown(area, 0, y++, take_wrapped_line(&shown, (size_t)area.width), look);
        while (shown.length && y < area.height);
    }
    return y;
}

int wrapped_rows(struct area area, const char *raw) {
    int rows = 0;
    for (struct span rest = span_of(raw); rest.length && rows < area.height;) {
        struct span shown = make_visible(area, span_take_line(&rest));
        do
            take_wrapped_line(&shown, (size_t)area.width);
        while (++rows < area.height && shown.length);
    }
    return rows;
}

void draw_canvas(struct area area, const struct canvas *picture) {
    for (int y = 0; y < MIN(area.height, picture->height); y++)
        memcpy(canvas_at(area.canvas, area.x, area.y + y), canvas_at(picture, 0, y),
               (size_t)MIN(area.width, picture->width) * sizeof(struct canvas_cell));
}

void draw_fill(struct area area, const char *glyph, style look) {
    struct span shown = make_visible(area, span_of(glyph));
    for (int y = 0; y < area.height; y++)
        for (int x = 0; x < area.width; x++)
            draw_shown(area, x, y, shown, look);
}

void draw_bar(struct area area, double share, style look) {
    if (!(share > 0))
        return;
    int steps = (int)lround(MIN(share, 1) * area.width * GLYPH_STEPS);
    for (int x = 0; steps > 0; x++, steps -= GLYPH_STEPS)
        draw_shown(area, x, 0, span_of(area_glyphs(area)->bar[MIN(steps, GLYPH_STEPS)]), look);
}

void draw_line(struct area area, int x, int y, unsigned sides, style look) {
    if (!is_inside(area, x, y))
        return;
    struct canvas_cell *cell = canvas_at(area.canvas, area.x + x, area.y + y);
    sides |= cell->lines;
    put_cell(area, x, y, span_of(area_glyphs(area)->lines[sides]), look);
    cell->lines = (uint8_t)sides;
}

void draw_dimmed(struct area area) {
    for (int y = area.y; y < area.y + area.height; y++)
        for (int x = area.x; x < area.x + area.width; x++)
            canvas_at(area.canvas, x, y)->style =
                (canvas_at(area.canvas, x, y)->style & STYLE_CURSOR) | PAINT_DIM;
}

void draw_emphasis(struct area area, style emphasis) {
    for (int y = 0; y < area.height; y++)
        for (int x = 0; x < area.width; x++)
            canvas_at(area.canvas, area.x + x, area.y + y)->style |= emphasis;
}
