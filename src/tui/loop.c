// The main loop: waits for keys, signals and loads, and draws when there is nothing left to read.
#include "prowl/base/clock.h"
#include "prowl/tui/explorer.h"
#include "prowl/tui/loader.h"
#include "prowl/tui/terminal/editor.h"
#include "prowl/tui/terminal/keyboard.h"
#include "prowl/tui/terminal/terminal.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <unistd.h>

// In milliseconds.
enum {
    FOREVER = -1,
    BURST_GAP = 4,      // after several keys at once, more are likely on their way
    BUSY_INTERVAL = 20, // between polls of a busy pane
    PROGRESS_INTERVAL = 100,
    LONGEST_UNDRAWN = 250,
    DOUBLE_CLICK = 400,
    WATCH_INTERVAL = 400,
};

enum { READY_KEYS = 1, READY_LOAD = 2 };

struct loop {
    const struct explorer_request *request;
    struct terminal terminal;
    struct keyboard *keyboard;
    struct explorer *explorer; // NULL during the first load
    struct loader *loader;     // NULL unless a load is running
    bool hung_up, cancelled, dirty;
    size_t undrawn_keys;
    int64_t drawn_at, read_at, clicked_at, watched_at;
    struct mouse click;
    uint64_t loaded_print, seen_print; // fingerprints of the files; 0 until they are watched
};

static int64_t milliseconds(void) {
    return clock_nanoseconds() / 1000000;
}

static void suspend(struct loop *loop) {
    terminal_leave(&loop->terminal);
    kill(0, SIGTSTP);
    terminal_enter(&loop->terminal);
}

static void handle_signals(struct loop *loop) {
    if (signals_take_stop())
        suspend(loop);
    else
        terminal_forget(&loop->terminal);
    loop->dirty = true;
}

static unsigned wait_for(struct loop *loop, bool keys, int timeout) {
    struct pollfd sources[] = {{loop->terminal.input, keys ? POLLIN : 0, 0},
                               {loop->terminal.signals, POLLIN, 0},
                               {loop->loader ? loop->loader->done : -1, POLLIN, 0}};
    if (poll(sources, COUNT_OF(sources), timeout) <= 0)
        return 0;
    loop->hung_up |= (sources[0].revents & (POLLHUP | POLLERR | POLLNVAL)) != 0;
    if (sources[1].revents && !loop->hung_up)
        handle_signals(loop);
    return (sources[0].revents & POLLIN ? READY_KEYS : 0) | (sources[2].revents ? READY_LOAD : 0);
}

static void start_load(struct loop *loop) {
    const struct explorer_request *request = loop->request;
    bool watches = loop->explorer ? loop->explorer->settings.watch : request->watch;
    loop->loaded_print = watches && request->fingerprint ? request->fingerprint(request->context) : 0;
    loop->loader = loader_start(request);
}

static void edit(struct loop *loop) {
    struct effects *effects = &loop->explorer->effects;
    struct text error = {0};
    terminal_leave(&loop->terminal);
    if (!editor_run(effects->edit, effects->line, loop->terminal.input, &error))
        explorer_say(loop->explorer, PAINT_ERROR, "%s", error.data);
    terminal_enter(&loop->terminal);
    text_free(&error);
}

static void run_effects(struct loop *loop) {
    struct effects *effects = &loop->explorer->effects;
    if (effects->copy)
        terminal_copy(effects->copy);
    if (effects->edit)
        edit(loop);
    if (effects->suspend)
        suspend(loop);
    if (effects->repaint)
        terminal_forget(&loop->terminal);
    if (effects->reload && !loop->request->fingerprint)
        explorer_say(loop->explorer, PAINT_ERROR, "a pipe can't be read again");
    else if (effects->reload && !loop->loader)
        start_load(loop);
    free(effects->copy);
    free(effects->edit);
    *effects = (struct effects){.quit = effects->quit};
}

static void notice_double_click(struct loop *loop, struct mouse *mouse) {
    if (mouse->kind != MOUSE_PRESS)
        return;
    bool again = milliseconds() - loop->clicked_at < DOUBLE_CLICK && mouse->x == loop->click.x &&
                 mouse->y == loop->click.y && loop->click.kind == MOUSE_PRESS;
    mouse->kind = again ? MOUSE_DOUBLE : MOUSE_PRESS;
    loop->click = *mouse;
    loop->clicked_at = milliseconds();
}

static void take_keys(struct loop *loop, bool force) {
    struct keystroke stroke;
    while (keyboard_take(loop->keyboard, force, &stroke)) {
        if (!loop->explorer) {
            loop->cancelled |= stroke.key == 'q' || stroke.key == (K_CONTROL | 'c');
            if (stroke.key == (K_CONTROL | 'z'))
                suspend(loop);
        } else if (!loop->explorer->effects.quit) {
            if (stroke.key == K_MOUSE)
                notice_double_click(loop, &stroke.mouse);
            explorer_key(loop->explorer, stroke);
            run_effects(loop);
            loop->dirty = true;
            loop->undrawn_keys++;
        }
    }
}

static void read_keys(struct loop *loop) {
    char bytes[1024];
    ssize_t count = read(loop->terminal.input, bytes, sizeof bytes);
    loop->hung_up |= count == 0 || (count < 0 && errno != EINTR && errno != EAGAIN);
    loop->read_at = milliseconds();
    for (struct span rest = {bytes, (size_t)MAX(count, 0)}; rest.length;) {
        rest = span_from(rest, keyboard_push(loop->keyboard, rest));
        take_keys(loop, false);
    }
}

static void draw_progress(struct loop *loop) {
    struct canvas canvas = {.charset = CHARSET_ASCII, .coloured = true};
    struct area screen = canvas_reset(&canvas, loop->terminal.width, loop->terminal.height);
    struct area box = area_part(screen, (screen.width - 64) / 2, (screen.height - 3) / 2, 64, 3);
    struct text bar = {0};
    loader_describe(loop->loader, (size_t)box.width, &bar);
    draw_text(box, draw_text(box, 0, 0, "Loading", PAINT_HEADING), 0, "  q cancels", PAINT_DIM);
    draw_text(box, 0, box.height - 1, text_string(&bar), PAINT_PLAIN);
    terminal_show(&loop->terminal, &canvas, &(struct theme){0}, -1);
    text_free(&bar);
    canvas_free(&canvas);
}

// Keys are left alone at first, so that what was typed ahead of a quick load reaches the explorer.
static bool await_first_load(struct loop *loop) {
    unsigned ready = wait_for(loop, false, PROGRESS_INTERVAL);
    while (!(ready & READY_LOAD) && !loop->hung_up && !loop->cancelled) {
        draw_progress(loop);
        ready = wait_for(loop, true, PROGRESS_INTERVAL);
        if (ready & READY_KEYS && !(ready & READY_LOAD))
            read_keys(loop);
    }
    return ready & READY_LOAD;
}

static void finish_reload(struct loop *loop) {
    struct loader *loader = loop->loader;
    loader_finish(loader);
    if (loader->result) {
        explorer_replace(loop->explorer, loader->result);
        loader->result = NULL;
    } else if (loader->errors.list.count) {
        struct text cause = {0};
        diagnostic_describe(VEC_LAST(&loader->errors.list), &cause);
        explorer_say(loop->explorer, PAINT_ERROR, "not reloaded: %s", cause.data);
        text_free(&cause);
    }
    loader_free(loader);
    loop->loader = NULL;
    loop->dirty = true;
}

static bool is_watching(const struct loop *loop) {
    return loop->explorer->settings.watch && loop->request->fingerprint && !loop->loader;
}

// Waits until the files hold still, so that half a dump isn't read.
static void watch(struct loop *loop) {
    if (!is_watching(loop) || milliseconds() - loop->watched_at < WATCH_INTERVAL)
        return;
    uint64_t print = loop->request->fingerprint(loop->request->context);
    if (!loop->loaded_print)
        loop->loaded_print = print;
    if (print != loop->loaded_print && print == loop->seen_print)
        start_load(loop);
    loop->seen_print = print;
    loop->watched_at = milliseconds();
}

static void draw(struct loop *loop) {
    struct explorer *explorer = loop->explorer;
    text_clear(&explorer->activity);
    if (loop->loader && clock_nanoseconds() - loop->loader->started > PROGRESS_INTERVAL * INT64_C(1000000)) {
        text_add(&explorer->activity, "reloading ");
        loader_describe(loop->loader, (size_t)loop->terminal.width / 2, &explorer->activity);
    }
    explorer->canvas.coloured = loop->terminal.colours && explorer->settings.colour;
    explorer_draw(explorer, loop->terminal.width, loop->terminal.height);
    terminal_show(&loop->terminal, &explorer->canvas, &explorer->settings.theme, explorer->text_cursor);
    terminal_set_mouse(&loop->terminal, explorer->settings.mouse);
    loop->dirty = false;
    loop->undrawn_keys = 0;
    loop->drawn_at = milliseconds();
}

static int escape_wait_left(const struct loop *loop) {
    return (int)MAX(loop->read_at + loop->explorer->settings.escape_wait - milliseconds(), 0);
}

static int choose_timeout(const struct loop *loop) {
    if (loop->dirty)
        return loop->undrawn_keys > 2 ? BURST_GAP : 0;
    if (keyboard_is_waiting(loop->keyboard))
        return escape_wait_left(loop);
    if (explorer_is_busy(loop->explorer))
        return BUSY_INTERVAL;
    if (loop->loader)
        return PROGRESS_INTERVAL;
    return is_watching(loop) ? WATCH_INTERVAL : FOREVER;
}

static void step(struct loop *loop) {
    bool was_dirty = loop->dirty;
    unsigned ready = wait_for(loop, true, choose_timeout(loop));
    if (loop->hung_up)
        return;
    if (!was_dirty)
        loop->drawn_at = milliseconds();
    if (ready & READY_LOAD)
        finish_reload(loop);
    if (ready & READY_KEYS)
        read_keys(loop);
    else if (keyboard_is_waiting(loop->keyboard) && !escape_wait_left(loop))
        take_keys(loop, true);
    else if (!loop->dirty)
        loop->dirty = explorer_poll(loop->explorer) || loop->loader;
    watch(loop);
    bool overdue = milliseconds() - loop->drawn_at > LONGEST_UNDRAWN;
    if (loop->dirty && (!(ready & READY_KEYS) || overdue) && !loop->explorer->effects.quit)
        draw(loop);
}

static void explore(struct loop *loop) {
    struct explorer_request request = *loop->request;
    if (loop->terminal.plain_font)
        request.style.charset = CHARSET_ASCII;
    loop->explorer = explorer_new(loop->loader->result, &loop->loader->query, &request, loop->terminal.width,
                                  loop->terminal.height);
    loop->loader->result = NULL;
    loader_free(loop->loader);
    loop->loader = NULL;
    loop->explorer->settings.watch &= request.fingerprint != NULL;
    draw(loop);
    run_effects(loop);
    while (!loop->hung_up && !loop->explorer->effects.quit)
        step(loop);
}

enum explorer_outcome explorer_run(const struct explorer_request *request, struct diagnostics *errors) {
    struct loop loop = {.request = request, .click.kind = MOUSE_RELEASE};
    if (!terminal_open(&loop.terminal))
        return EXPLORER_CANNOT_DRAW;
    start_load(&loop);
    loop.keyboard = keyboard_new(loop.terminal.name);
    enum explorer_outcome outcome = EXPLORER_CANCELLED;
    if (await_first_load(&loop)) {
        loader_finish(loop.loader);
        outcome = loop.loader->result ? EXPLORER_DONE : EXPLORER_LOAD_FAILED;
        diagnostics_merge(errors, &loop.loader->errors, 0);
    }
    if (outcome == EXPLORER_DONE)
        explore(&loop);
    terminal_close(&loop.terminal);
    keyboard_free(loop.keyboard);
    if (loop.hung_up)
        return EXPLORER_CANCELLED;
    if (loop.loader && outcome != EXPLORER_LOAD_FAILED)
        loop.loader->progress.cancelled = true;
    if (loop.loader && outcome == EXPLORER_DONE)
        loader_finish(loop.loader);
    if (loop.loader && outcome != EXPLORER_CANCELLED)
        loader_free(loop.loader);
    if (loop.explorer)
        explorer_free(loop.explorer);
    return outcome;
}
