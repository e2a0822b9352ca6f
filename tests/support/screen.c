#include "support/screen.h"

#include "prowl/base/fatal.h"

#include <getopt.h>
#include <locale.h>
#include <unistd.h>

static const struct result *load(struct screen *screen, struct query *query) {
    struct explorer_request request = exploration_request(&screen->exploration);
    struct diagnostics errors = {0};
    const struct result *result = request.load(request.context, job_progress(), query, &errors);
    if (!result)
        fatal("can't load: %s", errors.list.count ? VEC_LAST(&errors.list)->message : "");
    diagnostics_free(&errors);
    return result;
}

static void draw(struct screen *screen) {
    explorer_draw(screen->explorer, screen->width, screen->height);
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

    struct query query;
    const struct result *result = load(screen, &query);
    struct explorer_request request = exploration_request(&screen->exploration);
    request.config = request.config ? request.config : "";
    screen->explorer = explorer_new(result, &query, &request, width, height);
    draw(screen);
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
    if (screen->explorer->effects.reload) {
        struct query query;
        screen->explorer->effects.reload = false;
        explorer_replace(screen->explorer, load(screen, &query));
    }
    draw(screen);
}

static void settle(struct screen *screen) {
    while (explorer_is_busy(screen->explorer)) {
        if (explorer_poll(screen->explorer))
            draw(screen);
        else
            usleep(1000);
    }
}

const char *screen_keys(struct screen *screen, const char *keys) {
    for (struct span rest = span_of(keys); rest.length;) {
        keycode key = key_take(&rest);
        if (!key)
            fatal("can't read the keys %s", keys);
        settle(screen);
        screen_press(screen, (struct keystroke){.key = key});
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
    draw(screen);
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
