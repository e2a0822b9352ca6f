#include "support/screen.h"

#include "prowl/base/fatal.h"
#include "prowl/tui/chrome/screen.h"
#include "prowl/tui/input/dispatch.h"
#include "prowl/tui/session.h"

#include <getopt.h>
#include <locale.h>
#include <poll.h>
#include <unistd.h>

static void draw(struct screen *screen, int wait) {
    struct effects *effects = &screen->explorer->effects;
    // They stay for the test to see, but no longer hold keys up.
    struct effects seen = *effects;
    *effects = (struct effects){0};
    explorer_resize(screen->explorer, screen->width, screen->height);
    explorer_advance(screen->explorer, wait);
    effects->quit |= seen.quit;
    if (effects->copy)
        free(seen.copy);
    else
        effects->copy = seen.copy;
    if (effects->edit) {
        free(seen.edit);
    } else {
        effects->edit = seen.edit;
        effects->line = seen.line;
    }
    explorer_show(screen->explorer);
}

static void settle(struct screen *screen) {
    draw(screen, -1);
}

struct screen *screen_open(int width, int height, const char *const *arguments) {
    struct screen *screen = NEW(struct screen);
    screen->width = width;
    screen->height = height;
    VEC_PUSH(&screen->arguments, alloc_string("prowl"));
    for (; *arguments; arguments++)
        VEC_PUSH(&screen->arguments, alloc_string(*arguments));
    VEC_PUSH(&screen->arguments, NULL);
    struct text error = {0};
    optind = 0;
    if (!options_parse(&screen->options, (int)screen->arguments.count - 1, screen->arguments.items, &error))
        fatal("%s", error.data);
    setlocale(LC_CTYPE, "C.UTF-8");
    screen->options.report.style.charset = CHARSET_TERMINAL;
    screen->exploration.options = &screen->options;

    screen->request = exploration_request(&screen->exploration);
    screen->request.config = screen->request.config ? screen->request.config : "";
    screen->explorer = explorer_new(&screen->request, width, height);
    settle(screen);
    if (!screen->explorer->result)
        fatal("can't load: %s", VEC_LAST(&screen->explorer->errors.list)->message);
    return screen;
}

void screen_close(struct screen *screen) {
    explorer_free(screen->explorer);
    options_free(&screen->options);
    string_vec_free(&screen->arguments);
    string_vec_free(&screen->texts);
    free(screen);
}

void screen_press(struct screen *screen, struct keystroke stroke) {
    explorer_key(screen->explorer, stroke);
    draw(screen, 0);
}

void screen_press_until(struct screen *screen, const char *keys, const char *text) {
    enum { STEP_MS = 10, MOST_STEPS = 6000 };
    for (struct span rest = span_of(keys); rest.length;)
        screen_press(screen, (struct keystroke){.key = key_take(&rest)});
    struct text shown = {0};
    for (int step = 0; !strstr(text_string(&shown), text); step++) {
        if (step == MOST_STEPS)
            fatal("'%s' never appeared in:\n%s", text, shown.data);
        poll(NULL, 0, STEP_MS);
        draw(screen, 0);
        text_clear(&shown);
        canvas_add_text(&screen->explorer->canvas, &shown);
    }
    text_free(&shown);
}

const char *screen_keys(struct screen *screen, const char *keys) {
    for (struct span rest = span_of(keys); rest.length;) {
        keycode key = key_take(&rest);
        if (!key)
            fatal("can't read the keys %s", keys);
        explorer_key(screen->explorer, (struct keystroke){.key = key});
        settle(screen);
    }
    return screen_text(screen);
}

const char *screen_mouse(struct screen *screen, enum mouse_kind kind, int x, int y) {
    screen_press(screen, (struct keystroke){K_MOUSE, {kind, x, y}});
    return screen_text(screen);
}

const char *screen_resize(struct screen *screen, int width, int height) {
    screen->width = width;
    screen->height = height;
    return screen_text(screen);
}

static const char *keep(struct screen *screen, struct span text) {
    return VEC_PUSH(&screen->texts, span_copy(text));
}

const char *screen_text(struct screen *screen) {
    struct text text = {0};
    settle(screen);
    canvas_add_text(&screen->explorer->canvas, &text);
    return VEC_PUSH(&screen->texts, text_release(&text));
}

const char *screen_line(struct screen *screen, int y) {
    struct span rest = span_of(screen_text(screen));
    for (y += y < 0 ? screen->height : 0; y > 0; y--)
        span_take_line(&rest);
    return keep(screen, span_take_line(&rest));
}

const char *screen_emphasised(struct screen *screen, style emphasis) {
    const struct canvas *canvas = &screen->explorer->canvas;
    struct text text = {0};
    settle(screen);
    for (int y = 0; y < canvas->height; y++) {
        size_t start = text.length;
        for (int x = 0; x < canvas->width; x++)
            if (canvas_at(canvas, x, y)->style & emphasis)
                text_add(&text, canvas_at(canvas, x, y)->text);
        text_add(&text, text.length > start ? "\n" : "");
    }
    const char *kept = keep(screen, span_trim(text_span(&text)));
    text_free(&text);
    return kept;
}

struct mouse screen_find(struct screen *screen, const char *text) {
    struct span rest = span_of(screen_text(screen));
    for (int y = 0; rest.length; y++) {
        struct span line = span_take_line(&rest);
        const char *found = span_find(line, text);
        if (found)
            return (struct mouse){.x = (int)visible_width(span_between(line.data, found)), .y = y};
    }
    return (struct mouse){.x = -1, .y = -1};
}
