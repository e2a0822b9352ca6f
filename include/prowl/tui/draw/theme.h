// The colours and attributes that styles stand for, on terminals with 256, 8 or no colours.
#ifndef PROWL_TUI_DRAW_THEME_H
#define PROWL_TUI_DRAW_THEME_H

#include "prowl/tui/draw/style.h"

enum { DEFAULT_COLOUR = -1 };
enum { LOOK_BOLD = 1, LOOK_UNDERLINE = 2, LOOK_REVERSE = 4, LOOK_FAINT = 8 };

struct look {
    int foreground, background;
    unsigned attributes;
};

// The emphases that have a look of their own follow the paints.
enum { THEME_MATCH = PAINT_COUNT, THEME_VISUAL, THEME_CHOSEN, THEME_CURSOR, THEME_COUNT };

// What the user has changed. A zeroed theme has the defaults.
struct theme {
    struct look looks[THEME_COUNT];
    bool changed[THEME_COUNT];
};

// `colours` is 256, 8 or 0.
struct look theme_look(const struct theme *theme, style cell, int colours);

// From "NAME [COLOUR] [on COLOUR] [bold] [underline] [reverse] [faint]".
bool theme_change(struct theme *theme, struct span words, struct text *error);
// NULL past the last.
const char *theme_name(size_t index);

#endif
