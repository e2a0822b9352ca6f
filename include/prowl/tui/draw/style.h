// How a cell looks. Panes name what a thing is; the theme decides the colours.
#ifndef PROWL_TUI_DRAW_STYLE_H
#define PROWL_TUI_DRAW_STYLE_H

#include "prowl/model/profile.h"

// One `enum paint`, with any of `enum emphasis` added by `|`.
typedef unsigned style;

enum { HEAT_LEVELS = 5, PALETTE_SIZE = 12 };

enum paint {
    PAINT_PLAIN,
    PAINT_DIM,
    PAINT_BORDER,
    PAINT_TITLE,
    PAINT_FOCUS,   // the focused pane's title, and the current tab
    PAINT_HEADING, // column titles, and headings among rows
    PAINT_ACCENT,  // keys, and whatever is chosen
    PAINT_CALL,    // call lines and arrows
    PAINT_WARNING,
    PAINT_ERROR,
    PAINT_COMMENT,
    PAINT_STRING,
    PAINT_KEYWORD,
    PAINT_RISE,
    PAINT_FALL,
    PAINT_HEAT,                               // the first of HEAT_LEVELS, coolest first
    PAINT_PALETTE = PAINT_HEAT + HEAT_LEVELS, // the first of PALETTE_SIZE
    PAINT_COUNT = PAINT_PALETTE + PALETTE_SIZE,
    PAINT_MASK = 0xff,
};

enum emphasis {
    STYLE_BOLD = 1 << 8,
    STYLE_UNDERLINE = 1 << 9,
    STYLE_FILLED = 1 << 10,  // the colour is the background, as for a box; reverse video without colours
    STYLE_MATCH = 1 << 11,   // found by a search
    STYLE_VISUAL = 1 << 12,  // inside a visual selection or a window
    STYLE_CHOSEN = 1 << 13,  // the cursor of a pane without the focus
    STYLE_CURSOR = 1 << 14,  // stands out from plain and from filled cells alike
    STYLE_OWN_INK = 1 << 15, // keeps its colour under the cursor, whose white is a hole on a white screen
};

// By colour of the palette: the hash of the name that has it, or 0.
struct palette_claims {
    uint64_t owners[PALETTE_SIZE];
};

// For a share of the whole, from 0 to 1.
style heat_style(double share);
// For a change as a share of the whole: a rise, a fall or plain.
style change_style(double share);
// The same for the same name in every run.
style palette_style(const char *name);
// By kind for QML ranges; otherwise by object, else by file, else by name. No two of those share a colour
// while the palette lasts, and each keeps the one it got.
style function_style(struct palette_claims *claims, const struct profile *profile, uint32_t function);
style kind_style(enum function_kind kind);

#endif
