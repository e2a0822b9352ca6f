#include "prowl/tui/terminal/terminfo.h"

#include <curses.h>
#include <term.h>

// The layout is that of term(5).
enum { MAGIC = 0432, ABSENT = -1 };

// What every terminal since the VT100 does, or at least ignores.
static const char *const sequences[][2] = {
    {"cup", "\033[%i%p1%d;%p2%dH"},
    {"home", "\033[H"},
    {"clear", "\033[H\033[J"},
    {"el", "\033[K"},
    {"ed", "\033[J"},
    {"cr", "\r"},
    {"cub1", "\b"},
    {"cub", "\033[%p1%dD"},
    {"cuf", "\033[%p1%dC"},
    {"cuu", "\033[%p1%dA"},
    {"cud", "\033[%p1%dB"},
    {"csr", "\033[%i%p1%d;%p2%dr"},
    {"ind", "\n"},
    {"ri", "\033M"},
    {"sgr0", "\033[m"},
    {"bold", "\033[1m"},
    {"dim", "\033[2m"},
    {"smul", "\033[4m"},
    {"rev", "\033[7m"},
    {"setaf", "\033[%?%p1%{8}%<%t3%p1%d%e38;5;%p1%d%;m"},
    {"setab", "\033[%?%p1%{8}%<%t4%p1%d%e48;5;%p1%d%;m"},
    {"op", "\033[39;49m"},
    {"civis", "\033[?25l"},
    {"cnorm", "\033[?25h"},
    {"smcup", "\033[?1049h"},
    {"rmcup", "\033[?1049l"},
    {"kmous", "\033[<"},
};

static void add_byte(struct text *hex, unsigned byte) {
    text_addf(hex, "%02x", byte & 0xff);
}

static void add_short(struct text *hex, int number) {
    add_byte(hex, (unsigned)number);
    add_byte(hex, (unsigned)number >> 8);
}

static void add_string(struct text *hex, const char *string) {
    do
        add_byte(hex, (unsigned char)*string);
    while (*string++);
}

static int bytes_in(const struct text *hex) {
    return (int)(hex->length / 2);
}

static int number_for(const char *name, int colours) {
    if (strcmp(name, "cols") == 0 || strcmp(name, "lines") == 0)
        return name[0] == 'c' ? 80 : 24;
    if (colours && (strcmp(name, "colors") == 0 || strcmp(name, "pairs") == 0))
        return name[0] == 'c' ? colours : INT16_MAX;
    return ABSENT;
}

static void add_sequence(const char *name, struct text *offsets, struct text *strings) {
    for (size_t i = 0; i < COUNT_OF(sequences); i++) {
        if (strcmp(name, sequences[i][0]) == 0) {
            add_short(offsets, bytes_in(strings));
            add_string(strings, sequences[i][1]);
            return;
        }
    }
    add_short(offsets, ABSENT);
}

void terminfo_add_built_in(struct text *out, int colours) {
    struct text names = {0}, flags = {0}, numbers = {0}, offsets = {0}, strings = {0};
    add_string(&names, BUILT_IN_TERM);
    for (const char *const *name = boolnames; *name; name++)
        add_byte(&flags,
                 strcmp(*name, "am") == 0 || strcmp(*name, "xenl") == 0 || strcmp(*name, "msgr") == 0);
    if ((bytes_in(&names) + bytes_in(&flags)) % 2)
        add_byte(&flags, 0);
    for (const char *const *name = numnames; *name; name++)
        add_short(&numbers, number_for(*name, colours));
    for (const char *const *name = strnames; *name; name++)
        add_sequence(*name, &offsets, &strings);

    text_add(out, "hex:");
    add_short(out, MAGIC);
    struct text *sections[] = {&names, &flags, &numbers, &offsets, &strings};
    for (size_t i = 0; i < COUNT_OF(sections); i++)
        add_short(out, bytes_in(sections[i]) / (sections[i] == &numbers || sections[i] == &offsets ? 2 : 1));
    for (size_t i = 0; i < COUNT_OF(sections); i++) {
        text_add_span(out, text_span(sections[i]));
        text_free(sections[i]);
    }
}
