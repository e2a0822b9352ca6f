#include "prowl/view/shorten.h"

#include "prowl/model/names.h"

// Deeper brackets are all folded in the first try, which bounds the tries.
enum { DEEPEST_KEPT = 4, CONTEXT_BEFORE_DIFFERENCE = 6, WIDEST_DIFFERENCE = 14, SHORTEST_STEM = 8 };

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
        if (bracket > 0 && (depth > 0 || holds_arguments(name, at)) && depth++ == kept &&
            at + length < name.length)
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
    // The kind of range comes first and the name last, as in "js expression for onClicked".
    const char *space = span_find(stem, " ");
    cut(out, stem, room, space ? MIN((size_t)(space + 1 - stem.data), room / 3) : room / 4, charset);
    text_add_span(out, line);
    return true;
}

// Removes what must outlast every cut, and returns it: a comparison's verdict, and callgrind's depth.
static struct span take_marks(struct span *name, size_t width) {
    struct span whole = *name;
    if (span_ends_with(*name, " [new]") || span_ends_with(*name, " [gone]") ||
        span_ends_with(*name, " [inlined]"))
        name->length = (size_t)(span_find_last(*name, ' ') - name->data);
    size_t end = name->length;
    while (end > 0 && is_digit(name->data[end - 1]))
        end--;
    if (end > 1 && end < name->length && name->data[end - 1] == '\'')
        name->length = end - 1;
    if (whole.length - name->length + SHORTEST_STEM > width)
        *name = whole;
    return span_from(whole, name->length);
}

// Only a template's name starts with its return type; in other text, words before a space matter.
static struct span without_return_type(struct span name) {
    struct span qualified = name_qualified(name);
    bool is_template = span_ends_with(qualified, ">") || span_ends_with(name, "<") ||
                       span_ends_with(name, "<…") || span_ends_with(name, "<~");
    return is_template && !span_find(name, ";") ? span_between(qualified.data, span_end(name)) : name;
}

// What follows the class and its "::", "->" or ".".
static struct span after_class(struct span name, struct span owner) {
    if (!owner.length)
        return name;
    struct span own = span_between(span_end(owner), span_end(name));
    return span_from(own, MIN(own.length, span_starts_with(own, ".") ? 1U : 2U));
}

// The columns of "get" in "java.util.Map.get" or "App\Cache\get".
static size_t last_word_width(struct span name) {
    size_t start = name.length;
    while (start > 0 && !strchr("./\\ ", name.data[start - 1]))
        start--;
    return start > 0 && name.data[start - 1] != ' ' ? visible_width(span_from(name, start)) : 0;
}

// Sheds the parts of a C++ or Rust signature, least telling first, so that the function's own name stays.
static bool cut_signature(struct text *out, struct span name, size_t width, enum charset charset) {
    const char *clone = span_find(name, " [clone ");
    name = name_without_hash(clone ? span_between(name.data, clone) : name);
    struct span qualified = name_qualified(name), owner = name_class(name);
    bool has_parameters = span_ends_with(name, ")") || span_ends_with(name, " const");
    if (qualified.data != name.data || span_ends_with(qualified, " ") || span_find(name, "'") ||
        (qualified.length < name.length ? !has_parameters : !owner.length))
        return false;
    if (visible_width(name) > width)
        name = qualified;
    struct span own = after_class(name, owner);
    const char *arguments = span_find(own, "[abi:") ? span_find(own, "[abi:") : span_find(own, "<");
    if (visible_width(name) > width && arguments && arguments > own.data &&
        !span_starts_with(own, "operator")) {
        name = span_between(name.data, arguments);
        own = span_between(own.data, arguments);
    }
    bool owner_shows = MIN(visible_width(own) + SHORTEST_STEM, visible_width(name)) <= width;
    cut(out, owner_shows ? name : own, width, owner_shows ? 0 : width / 2, charset);
    return true;
}

// Returns the least folded form that fits, else the most folded. It may lie in `folded`.
static struct span fold_to_fit(struct text *folded, struct span name, size_t width, enum charset charset) {
    struct span best = name;
    for (size_t kept = DEEPEST_KEPT + 1; kept-- > 0 && visible_width(best) > width;) {
        text_clear(folded);
        fold_brackets(folded, name, kept, charset);
        best = text_span(folded);
    }
    return visible_width(best) > width ? without_return_type(best) : best;
}

// Python's "{method 'get' of 'dict' objects}" as "dict.get", and "{built-in method time.sleep}" as
// "time.sleep".
static void abbreviate_built_in(struct text *shown) {
    struct span rest = text_span(shown);
    struct text brief = {0};
    if (span_skip(&rest, "{method '") && span_drop_suffix(&rest, "' objects}")) {
        struct span method = span_take_until(&rest, '\'');
        span_skip(&rest, " of '");
        text_addf(&brief, "%.*s.%.*s", (int)rest.length, rest.data, (int)method.length, method.data);
    } else if (span_skip(&rest, "{built-in method ") && span_drop_suffix(&rest, "}")) {
        span_skip(&rest, "builtins.");
        text_add_span(&brief, span_take_word(&rest));
    }
    text_free(brief.length ? shown : &brief);
    if (brief.length)
        *shown = brief;
}

void shorten_name(struct text *out, const char *name, size_t width, enum charset charset) {
    struct text shown = {0}, folded = {0};
    visible_add(&shown, span_of(name), charset);
    if (visible_width(text_span(&shown)) > width)
        abbreviate_built_in(&shown);
    struct span stem = text_span(&shown), marks = take_marks(&stem, width);
    width -= marks.length;
    const char *version = visible_width(stem) > width ? span_find(stem, "@@") : NULL;
    if (version)
        stem = span_between(stem.data, version);
    struct span best = fold_to_fit(&folded, stem, width, charset);
    // A function's own name is at the end, unless callgrind has appended its callers.
    size_t head = span_find(best, "'") ? width * 2 / 3 : width * 2 / 5;
    if (!span_find(best, "'") && last_word_width(best) < width)
        head = MIN(head, width - 1 - last_word_width(best));
    if (visible_width(best) <= width || span_starts_with(best, "<cycle "))
        cut(out, best, width, width, charset);
    else if (!cut_location(out, best, width, charset) && !cut_signature(out, best, width, charset))
        cut(out, best, width, head, charset);
    text_add_span(out, marks);
    text_free(&shown);
    text_free(&folded);
}

// Methods of look-alike classes keep their own name, followed by the part of the class that differs.
static void add_with_owner_after(struct text *out, const char *name, struct span part, size_t width,
                                 enum charset charset) {
    struct text shown = {0};
    text_add(&shown, " ");
    visible_add(&shown, part, charset);
    size_t room = MIN(MIN(visible_width(text_span(&shown)), width * 2 / 5), WIDEST_DIFFERENCE),
           before = out->length;
    shorten_name(out, name, width - room, charset);
    cut(out, text_span(&shown), width - visible_width(span_from(text_span(out), before)), SIZE_MAX, charset);
    text_free(&shown);
}

void shorten_name_apart(struct text *out, const char *name, const char *other, size_t width,
                        enum charset charset) {
    size_t same = 0;
    while (name[same] && name[same] == other[same])
        same++;
    // Back to the start of the word, and so of a character.
    size_t from = same;
    while (from > 0 && !strchr(" ,:<('", name[from - 1]) &&
           (same - from < CONTEXT_BEFORE_DIFFERENCE || continues_character(name[from])))
        from--;
    struct span owner = name_class(span_of(name));
    if (owner.length && name + same < span_end(owner)) {
        from -= from > 0 && name[from - 1] == '<';
        add_with_owner_after(out, name, span_between(name + from, span_end(owner)), width, charset);
        return;
    }
    struct text shared = {0}, rest = {0}, folded = {0};
    visible_add(&shared, (struct span){name, from}, charset);
    visible_add(&rest, span_of(name + from), charset);
    struct span difference = text_span(&rest), marks = take_marks(&difference, width / 2);
    width -= marks.length;
    size_t room = width - MIN(MIN(visible_width(difference), width / 2), WIDEST_DIFFERENCE);
    size_t before = out->length;
    cut(out, fold_to_fit(&folded, text_span(&shared), room, charset), room, 0, charset);
    cut(out, difference, width - visible_width(span_from(text_span(out), before)), SIZE_MAX, charset);
    text_add_span(out, marks);
    text_free(&shared);
    text_free(&rest);
    text_free(&folded);
}

// Without parameters, or without a place as in "binding text (Gauge.qml:15)".
static struct span without_trimmings(struct span name) {
    const char *bracket = span_find(name, "(");
    if (span_find(name, "::") || (bracket && bracket > name.data && bracket[-1] != ' '))
        return name_qualified(name_without_hash(name));
    return bracket ? span_trim_end(span_between(name.data, bracket)) : name;
}

// Without the kind of range, the class, or the package of "java.util.Map.get".
static struct span without_owner(struct span name, bool has_kind) {
    struct span owner = name_class(name), rest = name;
    if (has_kind) {
        span_take_until(&rest, ' ');
        span_skip(&rest, "expression for ");
        return rest;
    }
    if (owner.length && (*span_end(owner) != '.' || span_ends_with(owner, ")")))
        return after_class(name, owner);
    while (rest.length && !(rest.data[0] >= 'A' && rest.data[0] <= 'Z'))
        span_take_until(&rest, '.');
    return rest.length ? rest : span_basename(name);
}

struct span brief_name(struct span name, bool has_kind, size_t wanted, size_t most) {
    struct span brief = name.length > wanted ? without_trimmings(name) : name;
    name = brief.length ? brief : name;
    if (name.length > most)
        brief = without_owner(name, has_kind);
    return brief.length ? brief : name;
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

struct span take_wrapped_line(struct span *shown, size_t width) {
    struct span line = visible_head(*shown, width);
    if (line.length < shown->length && shown->data[line.length] != ' ') {
        const char *blank = span_find_last(line, ' ');
        if (blank && (size_t)(blank - line.data) > line.length / 3)
            line = span_between(line.data, blank);
    }
    *shown = span_from(*shown, line.length);
    if (!line.length && shown->length)
        visible_take(shown);
    *shown = span_trim_start(*shown);
    return line;
}
