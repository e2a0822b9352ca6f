// The explorer in this process, without a terminal: keys go in, and the screen comes out as text.
// It doesn't need cmocka, so fuzzers and benchmarks can use it too.
#ifndef TESTS_SUPPORT_SCREEN_H
#define TESTS_SUPPORT_SCREEN_H

#include "prowl/cli/explore.h"
#include "prowl/tui/explorer.h"
#include "support/run.h"

struct screen {
    struct explorer *explorer;
    int width, height;

    struct options options;
    struct exploration exploration;
    struct explorer_request request;
    string_vec arguments, texts;
};

// Opens what the command line names, and draws it. Aborts if that fails.
struct screen *screen_open(int width, int height, const char *const *arguments);
void screen_close(struct screen *screen);

#define SCREEN(width, height, ...) screen_open(width, height, ARGUMENTS(__VA_ARGS__))

// Presses keys written as in vim, "3j<Enter>:event Ir<Enter>", drawing after each. Returns the screen.
const char *screen_keys(struct screen *screen, const char *keys);
// One keystroke and its frame, with no text made and no waiting for work in the background.
void screen_press(struct screen *screen, struct keystroke stroke);
// Presses keys without waiting for jobs, and draws until the screen holds a text. Aborts if it never does.
void screen_press_until(struct screen *screen, const char *keys, const char *text);
// Coordinates count from 0.
const char *screen_mouse(struct screen *screen, enum mouse_kind kind, int x, int y);
const char *screen_resize(struct screen *screen, int width, int height);

// Texts last until the screen is closed.
const char *screen_text(struct screen *screen);
// Negative rows count from the bottom: -1 is the status line.
const char *screen_line(struct screen *screen, int y);
// The characters that have any of the `enum emphasis` flags, with a line break between rows.
const char *screen_emphasised(struct screen *screen, style emphasis);

static inline const char *screen_cursor(struct screen *screen) {
    return screen_emphasised(screen, STYLE_CURSOR);
}

// The cell where a text first appears; -1, -1 if it doesn't.
struct mouse screen_find(struct screen *screen, const char *text);

#endif
