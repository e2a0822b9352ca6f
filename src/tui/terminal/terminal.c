#include "prowl/tui/terminal/terminal.h"

#include "prowl/tui/terminal/terminfo.h"

#include <curses.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <term.h>
#include <unistd.h>

// Presses, drags, and coordinates of any size.
#define MOUSE_ON "\033[?1000h\033[?1002h\033[?1006h"
#define MOUSE_OFF "\033[?1006l\033[?1002l\033[?1000l"

enum { WIDEST = 2000, TALLEST = 1000, LONGEST_GAP = 12 };

enum description { DESCRIPTION_FOUND, DESCRIPTION_MISSING, DESCRIPTION_USELESS };

static enum description look_up(const char *name) {
    int cause;
    if (strcmp(name, "dumb") == 0)
        return DESCRIPTION_USELESS;
    if (!*name || setupterm(name, STDOUT_FILENO, &cause) != OK)
        return *name && cause == 1 ? DESCRIPTION_USELESS : DESCRIPTION_MISSING;
    bool moves = tigetstr("cup") != NULL;
    del_curterm(cur_term);
    return moves ? DESCRIPTION_FOUND : DESCRIPTION_USELESS;
}

static bool is_vt(const char *name) {
    return strncmp(name, "vt", 2) == 0 && is_digit(name[2]);
}

// The editor must get the user's own $TERMINFO back.
static SCREEN *start_built_in(const char *name) {
    const char *current = getenv("TERMINFO");
    char *users = current ? alloc_string(current) : NULL;
    struct text entry = {0};
    terminfo_add_built_in(&entry, is_vt(name) ? 0 : strcmp(name, "linux") == 0 ? 8 : 256);
    setenv("TERMINFO", entry.data, true);
    SCREEN *screen = newterm(BUILT_IN_TERM, stdout, stdin);
    if (users)
        setenv("TERMINFO", users, true);
    else
        unsetenv("TERMINFO");
    text_free(&entry);
    free(users);
    return screen;
}

// With the profile on standard input, keys come from the terminal that the output goes to.
static int open_input(void) {
    if (isatty(STDIN_FILENO))
        return fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0);
    int input = open("/dev/tty", O_RDONLY | O_CLOEXEC);
    bool can_read_output = (fcntl(STDOUT_FILENO, F_GETFL) & O_ACCMODE) == O_RDWR;
    return input < 0 && can_read_output ? fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0) : input;
}

static void prepare_rescue(struct terminal *terminal) {
    struct text sequence = {0};
    text_add(&sequence, terminal->has_mouse ? MOUSE_OFF : "");
    const char *const names[] = {"sgr0", "cnorm", "rmcup"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        struct span value = span_of(tigetstr(names[i]) ? tigetstr(names[i]) : "");
        text_add_span(&sequence, span_take_until(&value, '$')); // without its delay
    }
    text_add(&sequence, tigetstr("rmcup") ? "" : "\r\n");
    snprintf(terminal->rescue.sequence, sizeof terminal->rescue.sequence, "%s", text_string(&sequence));
    text_free(&sequence);
}

static int start_colours(void) {
    const char *refusal = getenv("NO_COLOR");
    if ((refusal && *refusal) || !has_colors() || start_color() != OK || use_default_colors() != OK)
        return 0;
    // A terminal with direct colour has no palette past the first eight.
    return COLORS == 256 ? 256 : COLORS >= 8 ? 8 : 0;
}

static void set_modes(void) {
    raw();
    noecho();
    nonl();
}

static void measure(struct terminal *terminal) {
    struct winsize size;
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_row && size.ws_col)
        resize_term(MIN(size.ws_row, TALLEST), MIN(size.ws_col, WIDEST));
    getmaxyx(stdscr, terminal->height, terminal->width);
}

bool terminal_open(struct terminal *terminal) {
    const char *named = getenv("TERM"), *name = named ? named : "";
    *terminal = (struct terminal){.name = *name ? name : "xterm", .rescue.descriptor = STDOUT_FILENO};
    if (tcgetattr(STDOUT_FILENO, &terminal->rescue.modes) != 0)
        return false;
    // Exported LINES and COLUMNS go stale.
    use_env(false);
    use_tioctl(true);
    enum description description = look_up(name);
    terminal->input = description == DESCRIPTION_USELESS ? -1 : open_input();
    if (terminal->input < 0)
        return false;
    // Curses installs handlers of its own only where it finds none.
    signals_catch(&terminal->rescue);
    terminal->screen = description == DESCRIPTION_FOUND ? newterm(name, stdout, stdin) : start_built_in(name);
    signals_release();
    if (!terminal->screen) {
        close(terminal->input);
        return false;
    }
    terminal->has_mouse = tigetstr("kmous") != NULL;
    terminal->plain_font = is_vt(name) || strcmp(name, "linux") == 0;
    terminal->colours = start_colours();
    prepare_rescue(terminal);
    terminal->signals = signals_catch(&terminal->rescue);
    set_modes();
    typeahead(-1);
    idlok(stdscr, true);
    measure(terminal);
    return true;
}

static void send(const char *sequence) {
    fputs(sequence, stdout);
    fflush(stdout);
}

void terminal_set_mouse(struct terminal *terminal, bool on) {
    if (terminal->has_mouse && on != terminal->mouse_on)
        send(on ? MOUSE_ON : MOUSE_OFF);
    terminal->mouse_on = on;
}

void terminal_leave(struct terminal *terminal) {
    terminal_set_mouse(terminal, false);
    endwin();
    signals_release();
}

void terminal_enter(struct terminal *terminal) {
    // In the background, this waits until the shell hands over the terminal.
    tcdrain(STDOUT_FILENO);
    terminal->signals = signals_catch(&terminal->rescue);
    terminal_forget(terminal);
}

void terminal_close(struct terminal *terminal) {
    terminal_leave(terminal);
    delscreen(terminal->screen);
    close(terminal->input);
}

void terminal_forget(struct terminal *terminal) {
    reset_prog_mode();
    terminal_set_mouse(terminal, false);
    measure(terminal);
    clearok(curscr, true);
}

static void use_look(struct look look) {
    attr_t attributes =
        (look.attributes & LOOK_BOLD ? A_BOLD : 0) | (look.attributes & LOOK_UNDERLINE ? A_UNDERLINE : 0) |
        (look.attributes & LOOK_REVERSE ? A_REVERSE : 0) | (look.attributes & LOOK_FAINT ? A_DIM : 0);
    bool is_default = look.foreground == DEFAULT_COLOUR && look.background == DEFAULT_COLOUR;
    int pair = is_default ? 0 : alloc_pair(look.foreground, look.background);
    attr_set(attributes, (short)CLAMP(pair, 0, INT16_MAX), NULL);
}

static bool shows_on_blanks(struct look look) {
    return look.background != DEFAULT_COLOUR || look.attributes & (LOOK_UNDERLINE | LOOK_REVERSE);
}

// A short gap between words takes the look before it, which saves sending two changes of colour.
static bool is_gap(const struct canvas *canvas, int x, int y) {
    for (int end = MIN(x + LONGEST_GAP + 1, canvas->width); x < end; x++) {
        const struct canvas_cell *cell = canvas_at(canvas, x, y);
        if (strcmp(cell->text, " ") != 0)
            return true;
        if (cell->style != PAINT_PLAIN)
            break;
    }
    return false;
}

static bool continues_run(const struct canvas *canvas, int x, int y, style run, bool bridges) {
    const struct canvas_cell *cell = canvas_at(canvas, x, y);
    return cell->style == run || !cell->text[0] ||
           (bridges && strcmp(cell->text, " ") == 0 && is_gap(canvas, x, y));
}

static void show_row(const struct canvas *canvas, int y, const struct theme *theme, int colours) {
    struct text run = {0};
    for (int x = 0; x < canvas->width;) {
        style first = canvas_at(canvas, x, y)->style;
        struct look look = theme_look(theme, first, colours);
        bool bridges = !shows_on_blanks(look) && !shows_on_blanks(theme_look(theme, PAINT_PLAIN, colours));
        move(y, x);
        text_clear(&run);
        for (; x < canvas->width && continues_run(canvas, x, y, first, bridges); x++)
            text_add(&run, canvas_at(canvas, x, y)->text);
        use_look(look);
        addstr(text_string(&run));
    }
    text_free(&run);
}

void terminal_show(struct terminal *terminal, const struct canvas *canvas, const struct theme *theme,
                   int cursor) {
    erase();
    for (int y = 0; y < canvas->height; y++)
        show_row(canvas, y, theme, canvas->coloured ? terminal->colours : 0);
    leaveok(stdscr, cursor < 0);
    move(canvas->height - 1, MAX(cursor, 0));
    if (cursor < 0)
        curs_set(0);
    refresh();
    if (cursor >= 0)
        curs_set(1);
}

void terminal_copy(const char *text) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    struct text request = {0};
    text_add(&request, "\033]52;c;");
    for (size_t at = 0, length = strlen(text); at < length; at += 3) {
        uint32_t group = 0;
        for (size_t i = 0; i < 3; i++)
            group = group << 8 | (at + i < length ? (unsigned char)text[at + i] : 0U);
        for (size_t i = 0; i < 4; i++)
            text_add_char(&request, (char)(at + i <= length ? digits[group >> (18 - 6 * i) & 63] : '='));
    }
    text_add(&request, "\a");
    send(request.data);
    text_free(&request);
}
