// Waits for keys, signals and jobs, and draws when there is nothing left to read.
#include "prowl/tui/loop.h"

#include "prowl/base/clock.h"
#include "prowl/tui/chrome/screen.h"
#include "prowl/tui/input/dispatch.h"
#include "prowl/tui/loading.h"
#include "prowl/tui/session.h"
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
    BURST_GAP = 4, // after several keys at once, more are likely on their way
    GRACE = 6,     // jobs that end this soon share their key's frame
    FIRST_GRACE = 100,
    PROGRESS_INTERVAL = 100,
    LONGEST_UNDRAWN = 250,
    DOUBLE_CLICK = 400,
    WATCH_INTERVAL = 400,
};

struct loop {
    struct terminal terminal;
    struct keyboard *keyboard;
    struct explorer *explorer;
    bool hung_up, dirty;
    size_t undrawn_keys;
    int64_t dirty_at, read_at, clicked_at, watched_at;
    struct mouse click;
};

static int64_t milliseconds(void) {
    return clock_nanoseconds() / 1000000;
}

static void suspend(struct loop *loop) {
    terminal_leave(&loop->terminal);
    kill(0, SIGTSTP);
    terminal_enter(&loop->terminal);
}

// True if there are keys to read.
static bool wait_for(struct loop *loop, int timeout) {
    struct pollfd sources[] = {{loop->terminal.input, POLLIN, 0},
                               {loop->terminal.signals, POLLIN, 0},
                               {job_queue_descriptor(loop->explorer->jobs), POLLIN, 0}};
    if (poll(sources, COUNT_OF(sources), timeout) <= 0)
        return false;
    loop->hung_up |= (sources[0].revents & (POLLHUP | POLLERR | POLLNVAL)) != 0;
    if (sources[1].revents && !loop->hung_up) {
        if (signals_take_stop())
            suspend(loop);
        else
            terminal_forget(&loop->terminal);
        loop->dirty = true;
    }
    return sources[0].revents & POLLIN && !loop->hung_up;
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

// True if keys may have waited for one.
static bool run_effects(struct loop *loop) {
    struct effects *effects = &loop->explorer->effects;
    bool any = effects->copy || effects->edit || effects->suspend;
    if (effects->copy)
        terminal_copy(effects->copy);
    if (effects->edit)
        edit(loop);
    if (effects->suspend)
        suspend(loop);
    if (effects->repaint)
        terminal_forget(&loop->terminal);
    free(effects->copy);
    free(effects->edit);
    *effects = (struct effects){.quit = effects->quit};
    return any;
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
    for (struct keystroke stroke; keyboard_take(loop->keyboard, force, &stroke); loop->undrawn_keys++) {
        if (stroke.key == K_MOUSE)
            notice_double_click(loop, &stroke.mouse);
        explorer_key(loop->explorer, stroke);
        loop->dirty = true;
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

static void draw(struct loop *loop, int grace) {
    struct explorer *explorer = loop->explorer;
    do {
        explorer_resize(explorer, loop->terminal.width, loop->terminal.height);
        explorer_advance(explorer, grace);
    } while (run_effects(loop));
    explorer->canvas.coloured = loop->terminal.colours && explorer->settings.colour;
    if (!explorer->effects.quit || explorer->duties[DUTY_WRITING]) {
        explorer_show(explorer);
        terminal_show(&loop->terminal, &explorer->canvas, &explorer->settings.theme, explorer->text_cursor);
        terminal_set_mouse(&loop->terminal, explorer->settings.mouse && explorer->configured);
    }
    loop->dirty = false;
    loop->undrawn_keys = 0;
}

static int escape_wait_left(const struct loop *loop) {
    return (int)MAX(loop->read_at + loop->explorer->settings.escape_wait - milliseconds(), 0);
}

static int choose_timeout(const struct loop *loop) {
    if (loop->dirty)
        return loop->undrawn_keys > 2 ? BURST_GAP : 0;
    if (keyboard_is_waiting(loop->keyboard))
        return escape_wait_left(loop);
    if (!job_queue_is_idle(loop->explorer->jobs))
        return PROGRESS_INTERVAL;
    return loop->explorer->settings.watch ? WATCH_INTERVAL : FOREVER;
}

static void step(struct loop *loop) {
    bool was_dirty = loop->dirty, has_keys = wait_for(loop, choose_timeout(loop));
    if (!was_dirty)
        loop->dirty_at = milliseconds();
    if (has_keys)
        read_keys(loop);
    else if (keyboard_is_waiting(loop->keyboard) && !escape_wait_left(loop))
        take_keys(loop, true);
    if (milliseconds() - loop->watched_at >= WATCH_INTERVAL) {
        explorer_watch(loop->explorer);
        loop->watched_at = milliseconds();
    }
    bool wanted = loop->dirty || !job_queue_is_idle(loop->explorer->jobs);
    if (wanted && !loop->hung_up && (!has_keys || milliseconds() - loop->dirty_at > LONGEST_UNDRAWN))
        draw(loop, GRACE);
}

enum explorer_outcome explorer_run(const struct explorer_request *request, struct diagnostics *errors) {
    struct loop loop = {.click.kind = MOUSE_RELEASE};
    if (!terminal_open(&loop.terminal))
        return EXPLORER_CANNOT_DRAW;
    struct explorer *explorer = loop.explorer =
        explorer_new(request, loop.terminal.width, loop.terminal.height);
    if (loop.terminal.plain_font)
        explorer->charset = CHARSET_ASCII;
    loop.keyboard = keyboard_new(loop.terminal.name);
    draw(&loop, FIRST_GRACE);
    // A file that is being written is finished first.
    while (!loop.hung_up && (!explorer->effects.quit || explorer->duties[DUTY_WRITING]))
        step(&loop);
    terminal_close(&loop.terminal);
    keyboard_free(loop.keyboard);
    enum explorer_outcome outcome = explorer->result ? EXPLORER_DONE : EXPLORER_LOAD_FAILED;
    if (loop.hung_up || (!explorer->result && !explorer->errors.list.count))
        outcome = EXPLORER_CANCELLED;
    diagnostics_merge(errors, &explorer->errors, 0);
    if (outcome != EXPLORER_CANCELLED || request->sampled)
        explorer_free(explorer);
    return outcome;
}
