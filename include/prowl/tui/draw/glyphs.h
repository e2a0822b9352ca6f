// The characters that pictures are made of, in UTF-8 and in ASCII. Each is one column wide.
#ifndef PROWL_TUI_DRAW_GLYPHS_H
#define PROWL_TUI_DRAW_GLYPHS_H

#include "prowl/base/visible.h"

// The sides of a cell that a line reaches. Add them up to index `lines`.
enum { LINE_UP = 1, LINE_DOWN = 2, LINE_LEFT = 4, LINE_RIGHT = 8 };
enum { LINE_VERTICAL = LINE_UP | LINE_DOWN, LINE_HORIZONTAL = LINE_LEFT | LINE_RIGHT };

enum { GLYPH_STEPS = 8 };

struct glyphs {
    const char *lines[16];
    const char *bar[GLYPH_STEPS + 1];   // eighths, from the left
    const char *spark[GLYPH_STEPS + 1]; // eighths, from the bottom
    const char *up, *down, *left, *right;
    const char *folded, *unfolded;
    const char *falling, *rising; // sort orders
    const char *ellipsis;
    const char *separator; // between items of a status line
    const char *shade;     // a light fill
    const char *mark;      // a point in time
};

const struct glyphs *glyphs_for(enum charset charset);

#endif
