// A grid of styled characters, which the terminal shows and tests read. Drawing is always clipped, and text
// is always made safe, so any coordinates and any bytes will do.
#ifndef PROWL_TUI_DRAW_CANVAS_H
#define PROWL_TUI_DRAW_CANVAS_H

#include "prowl/tui/draw/glyphs.h"
#include "prowl/tui/draw/style.h"

// A character and the combining marks that fit. Empty in the right half of a wide character.
struct canvas_cell {
    char text[11];
    uint8_t lines; // the sides that `draw_line` has joined here
    style style;
};

struct canvas {
    int width, height;
    enum charset charset;
    bool coloured; // else neighbouring filled boxes look alike, and need a mark between them
    VEC(struct canvas_cell) cells;
    struct text scratch;
};

// A rectangle of a canvas. Coordinates given with it count from its own top left corner.
struct area {
    struct canvas *canvas;
    int x, y, width, height;
};

// Blanks the canvas at a size, and returns all of it.
struct area canvas_reset(struct canvas *canvas, int width, int height);
// Appends the characters, a line for each row, without trailing blanks.
void canvas_add_text(const struct canvas *canvas, struct text *out);
void canvas_free(struct canvas *canvas);

static inline struct canvas_cell *canvas_at(const struct canvas *canvas, int x, int y) {
    return &canvas->cells.items[(size_t)y * (size_t)canvas->width + (size_t)x];
}

// The part of a rectangle that lies inside `area`; it may be empty.
struct area area_part(struct area area, int x, int y, int width, int height);

static inline struct area area_row(struct area area, int y) {
    return area_part(area, 0, y, area.width, 1);
}

static inline const struct glyphs *area_glyphs(struct area area) {
    return glyphs_for(area.canvas->charset);
}

// These return the column after the text; past the right edge, drawing stops early. `x` may be negative.
int draw_span(struct area area, int x, int y, struct span raw, style look);
int draw_text(struct area area, int x, int y, const char *raw, style look);
PRINTF_LIKE(5) int draw_format(struct area area, int x, int y, style look, const char *format, ...);
// A function's name, shortened to `width`.
int draw_name(struct area area, int x, int y, int width, const char *raw, style look);

// Text that ends just before column `end`. Returns the column where it starts.
int draw_right(struct area area, int end, int y, const char *raw, style look);
// Lines of text, wrapped at blanks. Returns the rows used.
int draw_wrapped(struct area area, const char *raw, style look);
int wrapped_rows(struct area area, const char *raw);
// As much of another canvas as fits.
void draw_canvas(struct area area, const struct canvas *picture);
void draw_fill(struct area area, const char *glyph, style look);
// A bar along the first row, full at a share of 1.
void draw_bar(struct area area, double share, style look);
// Adds a line towards `sides` to the lines already in a cell, so that junctions draw themselves.
void draw_line(struct area area, int x, int y, unsigned sides, style look);
// Takes the colour out of what is already drawn.
void draw_dimmed(struct area area);
// Adds `enum emphasis` flags to what is already drawn.
void draw_emphasis(struct area area, style emphasis);

// The columns that `draw_text` would take.
int text_columns(struct area area, const char *raw);

#endif
