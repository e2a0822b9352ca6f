// The real terminal: shows a canvas through curses.
#ifndef PROWL_TUI_TERMINAL_TERMINAL_H
#define PROWL_TUI_TERMINAL_TERMINAL_H

#include "prowl/tui/draw/canvas.h"
#include "prowl/tui/draw/theme.h"
#include "prowl/tui/terminal/signals.h"

struct terminal {
    int input;        // where keys come from
    int signals;      // readable while signals are noted
    const char *name; // for the keyboard
    int width, height;
    int colours;     // 256, 8 or 0
    bool plain_font; // it lacks the glyphs that bars are made of

    // The rest is private.
    void *screen;
    struct rescue rescue;
    bool has_mouse, mouse_on;
};

// Takes over the screen. False, with nothing changed, if there is no terminal or it can't move its cursor.
bool terminal_open(struct terminal *terminal);
void terminal_close(struct terminal *terminal);

// Lends the terminal to the shell or another program, and takes it back.
void terminal_leave(struct terminal *terminal);
void terminal_enter(struct terminal *terminal);

// Makes the next frame send everything, and sets the modes again.
void terminal_forget(struct terminal *terminal);

// Sends what differs from the last frame. `cursor` is a column of the last row, or -1 to hide it.
void terminal_show(struct terminal *terminal, const struct canvas *canvas, const struct theme *theme,
                   int cursor);
void terminal_set_mouse(struct terminal *terminal, bool on);
// Asks the terminal to put text on the clipboard (OSC 52).
void terminal_copy(const char *text);

#endif
