#include "prowl/tui/draw/theme.h"

enum { NONE = DEFAULT_COLOUR, BLACK, RED, GREEN, YELLOW, BLUE, MAGENTA, CYAN, WHITE, BASIC_COLOURS };
enum { RICH_BLACK = 16 };

#define TINT(colour)                                                                                         \
    { colour, NONE, 0 }
#define STRONG(colour)                                                                                       \
    { colour, NONE, LOOK_BOLD }
#define ONLY(attributes)                                                                                     \
    { NONE, NONE, attributes }

// The 256 colours are mid tones, which can be read on white and on black, and under black text. Of the basic
// eight, cyan and yellow are too pale for text on white, and blue too dark for anything but the cursor.
static const struct {
    const char *name;
    struct look rich, basic;
    unsigned plain;
} defaults[THEME_COUNT] = {
    [PAINT_PLAIN] = {"text", TINT(NONE), TINT(NONE), 0},
    [PAINT_DIM] = {"dim", TINT(244), ONLY(LOOK_FAINT), LOOK_FAINT},
    [PAINT_BORDER] = {"border", TINT(244), ONLY(LOOK_FAINT), LOOK_FAINT},
    [PAINT_TITLE] = {"title", TINT(NONE), TINT(NONE), 0},
    [PAINT_FOCUS] = {"focus", STRONG(32), ONLY(LOOK_BOLD | LOOK_REVERSE), LOOK_BOLD | LOOK_REVERSE},
    [PAINT_HEADING] = {"heading", STRONG(NONE), STRONG(NONE), LOOK_BOLD},
    [PAINT_ACCENT] = {"accent", TINT(32), STRONG(NONE), LOOK_BOLD},
    [PAINT_CALL] = {"call", TINT(67), TINT(NONE), 0},
    [PAINT_WARNING] = {"warning", TINT(172), TINT(RED), LOOK_BOLD},
    [PAINT_ERROR] = {"error", STRONG(160), STRONG(RED), LOOK_BOLD},
    [PAINT_COMMENT] = {"comment", TINT(244), ONLY(LOOK_FAINT), LOOK_FAINT},
    [PAINT_STRING] = {"string", TINT(65), TINT(GREEN), 0},
    [PAINT_KEYWORD] = {"keyword", TINT(97), TINT(MAGENTA), 0},
    [PAINT_RISE] = {"rise", TINT(167), TINT(RED), 0},
    [PAINT_FALL] = {"fall", TINT(71), TINT(GREEN), 0},
    [PAINT_HEAT] = {"heat1", TINT(NONE), TINT(NONE), 0},
    {"heat2", TINT(71), TINT(GREEN), 0},
    {"heat3", TINT(136), STRONG(NONE), 0},
    {"heat4", TINT(166), TINT(RED), 0},
    {"heat5", TINT(196), STRONG(RED), LOOK_BOLD},
    [PAINT_PALETTE] = {"palette1", TINT(74), TINT(CYAN), 0},
    {"palette2", TINT(167), TINT(RED), 0},
    {"palette3", TINT(107), TINT(GREEN), 0},
    {"palette4", TINT(176), TINT(MAGENTA), 0},
    {"palette5", TINT(104), TINT(NONE), 0},
    {"palette6", TINT(179), TINT(YELLOW), 0},
    {"palette7", TINT(73), TINT(CYAN), 0},
    {"palette8", TINT(173), TINT(RED), 0},
    {"palette9", TINT(72), TINT(GREEN), 0},
    {"palette10", TINT(139), TINT(MAGENTA), 0},
    {"palette11", TINT(110), TINT(CYAN), 0},
    {"palette12", TINT(143), TINT(YELLOW), 0},
    [THEME_MATCH] = {"match", {RICH_BLACK, 221, 0}, {BLACK, YELLOW, 0}, LOOK_BOLD | LOOK_UNDERLINE},
    [THEME_VISUAL] = {"visual", {231, 60, 0}, {WHITE, MAGENTA, 0}, LOOK_UNDERLINE},
    [THEME_CHOSEN] = {"chosen", {231, 240, 0}, ONLY(LOOK_BOLD | LOOK_UNDERLINE), LOOK_BOLD | LOOK_UNDERLINE},
    [THEME_CURSOR] = {"cursor", {231, 25, 0}, {WHITE, BLUE, LOOK_BOLD}, LOOK_REVERSE},
};

static struct look entry_look(const struct theme *theme, size_t entry, int colours) {
    struct look own = theme->looks[entry];
    if (theme->changed[entry] && MAX(own.foreground, own.background) < colours)
        return own;
    if (!colours)
        return (struct look)ONLY(defaults[entry].plain);
    return colours > BASIC_COLOURS ? defaults[entry].rich : defaults[entry].basic;
}

// The strongest emphasis, or THEME_COUNT.
static size_t emphasis_entry(style cell) {
    static const style flags[] = {STYLE_MATCH, STYLE_VISUAL, STYLE_CHOSEN, STYLE_CURSOR};
    for (size_t i = COUNT_OF(flags); i-- > 0;)
        if (cell & flags[i])
            return THEME_MATCH + i;
    return THEME_COUNT;
}

struct look theme_look(const struct theme *theme, style cell, int colours) {
    size_t emphasis = emphasis_entry(cell);
    struct look look = entry_look(theme, emphasis != THEME_COUNT ? emphasis : cell & PAINT_MASK, colours);
    if (cell & STYLE_FILLED && emphasis == THEME_COUNT) {
        if (look.foreground == NONE)
            look.attributes |= LOOK_REVERSE;
        else
            look = (struct look){colours > BASIC_COLOURS ? RICH_BLACK : BLACK, look.foreground, 0};
    } else if (cell & STYLE_FILLED && look.background == NONE) {
        // Among boxes in reverse video, the cursor is the one that isn't.
        look.attributes = (look.attributes ^ LOOK_REVERSE) | LOOK_BOLD | LOOK_UNDERLINE;
    }
    struct look own = entry_look(theme, cell & PAINT_MASK, colours);
    if (cell & STYLE_OWN_INK && own.foreground != NONE)
        look.foreground = own.foreground;
    look.attributes |= (cell & STYLE_BOLD ? LOOK_BOLD : 0) | (cell & STYLE_UNDERLINE ? LOOK_UNDERLINE : 0);
    return look;
}

static size_t find_word(struct span word, const char *const *words, size_t count) {
    size_t index = 0;
    while (index < count && !span_is(word, words[index]))
        index++;
    return index;
}

static bool read_colour(struct span word, int *colour) {
    static const char *const names[] = {"default", "black",   "red",  "green", "yellow",
                                        "blue",    "magenta", "cyan", "white"};
    int64_t number = (int64_t)find_word(word, names, COUNT_OF(names)) + NONE;
    if (number == BASIC_COLOURS && !(span_to_integer(word, &number) && number >= 0 && number <= UINT8_MAX))
        return false;
    *colour = (int)number;
    return true;
}

bool theme_change(struct theme *theme, struct span words, struct text *error) {
    static const char *const attributes[] = {"bold", "underline", "reverse", "faint"};
    struct span name = span_take_word(&words);
    size_t entry = 0;
    while (entry < THEME_COUNT && !span_is(name, defaults[entry].name))
        entry++;
    if (entry == THEME_COUNT)
        return text_fail(error, "nothing on the screen is called '%.*s'; Tab lists the names",
                         SPAN_QUOTE(name));
    struct look look = ONLY(0);
    for (struct span word; (word = span_take_word(&words)).length;) {
        size_t attribute = find_word(word, attributes, COUNT_OF(attributes));
        bool is_background = span_is(word, "on");
        if (is_background)
            word = span_take_word(&words);
        if (attribute < COUNT_OF(attributes))
            look.attributes |= 1U << attribute;
        else if (!read_colour(word, is_background ? &look.background : &look.foreground))
            return text_fail(error, "'%.*s' is no colour; use a name such as red, or 0 to 255",
                             SPAN_QUOTE(word));
    }
    theme->looks[entry] = look;
    theme->changed[entry] = true;
    return true;
}

const char *theme_name(size_t index) {
    return index < THEME_COUNT ? defaults[index].name : NULL;
}
