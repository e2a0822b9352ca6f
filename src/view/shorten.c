#include "prowl/view/shorten.h"

#include "prowl/model/names.h"

#include <stdlib.h>

// Deeper brackets are all folded in the first try, which bounds the tries.
enum { DEEPEST_KEPT = 4, CONTEXT_BEFORE_DIFFERENCE = 6, SHORTEST_STEM = 8 };

static const char *ellipsis(enum charset charset) {
    return charset == CHARSET_ASCII ? "~" : "…";
}

// 1 for an opening bracket, -1 for a closing one, else 0. `length` covers a whole operator or arrow.
static int bracket_at(struct span name, size_t at, size_t *length) {
    struct span rest = span_from(name, at);
    size_t whole = name_operator_length(name, at);
    if (span_starts_with(rest, "->") || span_starts_with(rest, "()") || span_starts_with(rest, "<>"))
        whole = 2;
    *length = MAX(whole, 1);
    if (whole)
        return 0;
    return (rest.data[0] == '<' || rest.data[0] == '(') - (rest.data[0] == '>' || rest.data[0] == ')');
}

// Brackets that follow a name hold arguments. Others, as in "(below main)" and "a.(*T).f", are the name.
static bool holds_arguments(struct span name, size_t at) {
    return at > 0 && !strchr(" .:'", name.data[at - 1]);
}

// Copies the name with what is inside more than `kept` argument lists replaced by an ellipsis.
static void fold_brackets(struct text *out, struct span name, size_t kept, enum charset charset) {
    size_t depth = 0, length;
    for (size_t at = 0; at < name.length; at += length) {
        int bracket = bracket_at(name, at, &length);
        if (bracket < 0 && depth > 0)
            depth--;
        if (depth <= kept)
            text_add_span(out, (struct span){name.data + at, length});
        if (bracket > 0 && (depth > 0 || holds_arguments(name, at)) && depth++ == kept)
            text_add(out, ellipsis(charset));
    }
}

// Keeps `head` columns of the start, and as much of the end as fits.
static void cut(struct text *out, struct span shown, size_t width, size_t head, enum charset charset) {
    if (visible_width(shown) <= width) {
        text_add_span(out, shown);
    } else if (width > 0) {
        head = MIN(head, width - 1);
        text_add_span(out, visible_head(shown, head));
        text_add(out, ellipsis(charset));
        text_add_span(out, visible_tail(shown, width - 1 - head));
    }
}

// In "create Text (Gauge.qml:15)" the file matters least, and the line tells namesakes apart best.
static bool cut_location(struct text *out, struct span shown, size_t width, enum charset charset) {
    const char *open = span_find_last(shown, '('), *colon = span_find_last(shown, ':');
    if (!open || !colon || open == shown.data || open[-1] != ' ' || colon < open ||
        !span_ends_with(shown, ")") || !is_digit(colon[1]))
        return false;
    struct span stem = span_between(shown.data, open - 1), line = span_between(colon, span_end(shown) - 1);
    if (visible_width(shown) <= width || line.length + SHORTEST_STEM > width)
        return false;
    size_t room = width - line.length;
    cut(out, stem, room, room / 4, charset);
    text_add_span(out, line);
    return true;
}

void shorten_name(struct text *out, const char *name, size_t width, enum charset charset) {
    struct text shown = {0}, folded = {0};
    visible_add(&shown, span_of(name), charset);
    struct span best = text_span(&shown);
    for (size_t kept = DEEPEST_KEPT + 1; kept-- > 0 && visible_width(best) > width;) {
        text_clear(&folded);
        fold_brackets(&folded, text_span(&shown), kept, charset);
        best = text_span(&folded);
    }
    // A function's own name is at the end, unless callgrind has appended its callers.
    if (!cut_location(out, best, width, charset))
        cut(out, best, width, span_find(best, "'") ? width * 2 / 3 : width * 2 / 5, charset);
    text_free(&shown);
    text_free(&folded);
}

void shorten_name_apart(struct text *out, const char *name, const char *other, size_t width,
                        enum charset charset) {
    size_t same = 0;
    while (name[same] && name[same] == other[same])
        same++;
    // Back to the start of the word, and so of a character.
    size_t from = same;
    while (from > 0 && !strchr(" ,:<('", name[from - 1]) &&
           (same - from < CONTEXT_BEFORE_DIFFERENCE || (name[from] & 0xc0) == 0x80))
        from--;
    struct text rest = {0};
    visible_add(&rest, span_of(name + from), charset);
    size_t rest_width = MIN(visible_width(text_span(&rest)), width / 2), before = out->length;
    char *shared = span_copy((struct span){name, from});
    shorten_name(out, shared, width - rest_width, charset);
    cut(out, text_span(&rest), width - visible_width(span_from(text_span(out), before)), SIZE_MAX, charset);
    free(shared);
    text_free(&rest);
}

static void shorten_plain(struct text *out, const char *text, size_t width, size_t head,
                          enum charset charset) {
    struct text shown = {0};
    visible_add(&shown, span_of(text), charset);
    cut(out, text_span(&shown), width, head, charset);
    text_free(&shown);
}

void shorten_path(struct text *out, const char *path, size_t width, enum charset charset) {
    shorten_plain(out, path, width, 0, charset);
}

void shorten_text(struct text *out, const char *text, size_t width, enum charset charset) {
    shorten_plain(out, text, width, SIZE_MAX, charset);
}
