#include "prowl/model/names.h"

enum { RUST_HASH_DIGITS = 16 };

static bool is_word_byte(char c) {
    return is_digit(c) || c == '_' || is_letter(c);
}

size_t name_operator_length(struct span name, size_t at) {
    static const char *const symbols[] = {
        "<=>", "<<=", ">>=", "->*", "<<", ">>", "<=", ">=", "->", "()", "[]", "<", ">"};
    if (name.data[at] != 'o' || (at > 0 && is_word_byte(name.data[at - 1])))
        return 0;
    struct span rest = span_from(name, at);
    if (!span_skip(&rest, "operator") || (rest.length && is_word_byte(rest.data[0])))
        return 0;
    for (size_t i = 0; i < COUNT_OF(symbols) && !span_skip(&rest, symbols[i]); i++)
        continue;
    return name.length - at - rest.length;
}

// Steps over one byte, operator, arrow or bracketed group.
static size_t step(struct span name, size_t at) {
    size_t depth = 0;
    do {
        size_t length = name_operator_length(name, at);
        char c = name.data[at];
        if (!length && span_starts_with(span_from(name, at), "->"))
            length = 2;
        else if (c == '<' || c == '(' || c == '[' || c == '{')
            depth++;
        else if (depth && (c == '>' || c == ')' || c == ']' || c == '}'))
            depth--;
        at += MAX(length, 1);
    } while (depth && at < name.length);
    return at;
}

struct name_shape {
    size_t start;     // after the return type
    size_t separator; // before the function's own name; `start` if there is none
    size_t end;       // of the function's own name, before parameters or callgrind's '
};

// Parentheses are the parameters unless the name goes on after them, as in "f(int)::{lambda}" or "a.(*T).f".
static bool opens_parameters(struct span name, size_t at, size_t after) {
    struct span rest = span_from(name, after);
    span_skip(&rest, " const");
    return name.data[at] == '(' && at > 0 && !span_starts_with(rest, "::") && !span_starts_with(rest, ".");
}

// As in "java.util.Map.get": the word before the dot has a capital, and no suffix of gcc's follows.
static bool ends_dotted_class(struct span name, size_t word, size_t dot) {
    static const char *const suffixes[] = {".cold",       ".part.",     ".isra.",
                                           ".constprop.", ".lto_priv.", ".llvm."};
    for (size_t i = 0; i < COUNT_OF(suffixes); i++)
        if (span_starts_with(span_from(name, dot), suffixes[i]))
            return false;
    return name.data[word] >= 'A' && name.data[word] <= 'Z';
}

static struct name_shape shape_of(struct span name) {
    struct name_shape shape = {0, 0, name.length};
    bool in_operator = false;
    for (size_t at = 0, word = 0, after; at < name.length; at = after) {
        after = step(name, at);
        struct span rest = span_from(name, at);
        if (opens_parameters(name, at, after) || (rest.data[0] == '\'' && at > 0)) {
            shape.end = at;
            break;
        }
        // What follows "operator" may be a type, with spaces and scopes of its own.
        in_operator |= name_operator_length(name, at) > 0;
        if (in_operator)
            continue;
        bool is_dotted = rest.data[0] == '.' && at > 0 &&
                         (name.data[at - 1] == ')' ||
                          (!shape.start && !shape.separator && ends_dotted_class(name, word, at)));
        word = rest.data[0] == '.' || rest.data[0] == '/' ? after : word;
        if (span_starts_with(rest, "::") || span_starts_with(rest, "->") || is_dotted)
            shape.separator = at;
        else if (rest.data[0] == ' ' && !span_starts_with(rest, " const::") && !span_starts_with(rest, " ("))
            shape.start = shape.separator = after;
    }
    return shape;
}

struct span name_class(struct span name) {
    name = name_without_hash(name);
    // Xdebug's prefix on a built-in class's method.
    if (span_starts_with(name, "php::") && span_find(name, "->"))
        span_skip(&name, "php::");
    struct name_shape shape = shape_of(name);
    return span_between(name.data + shape.start, name.data + shape.separator);
}

struct span name_qualified(struct span name) {
    struct name_shape shape = shape_of(name);
    return span_between(name.data + shape.start, name.data + shape.end);
}

void name_add_generic(struct text *out, struct span name) {
    struct name_shape shape = shape_of(name);
    size_t before = out->length;
    bool templated = false;
    for (size_t at = shape.start, after; at < shape.end; at = after) {
        after = step(name, at);
        // Rust's "<T as Trait>::f" starts with a bracket that is no argument list.
        bool arguments = name.data[at] == '<' && at > shape.start;
        templated |= arguments;
        text_add_span(out, arguments ? SPAN("<...>") : span_between(name.data + at, name.data + after));
    }
    if (!templated) {
        text_truncate(out, before);
        text_add_span(out, name);
    }
}

struct span name_without_hash(struct span name) {
    size_t end = name.length;
    while (end > 0 && is_digit(name.data[end - 1]))
        end--;
    if (span_ends_with((struct span){name.data, end}, ".llvm."))
        name.length = end - strlen(".llvm.");
    if (name.length < RUST_HASH_DIGITS)
        return name;
    struct span stem = {name.data, name.length - RUST_HASH_DIGITS}, digits = span_from(name, stem.length);
    uint64_t hash;
    if (span_ends_with(stem, "::h") && span_take_hex(&digits, &hash) && !digits.length)
        name.length = stem.length - strlen("::h");
    return name;
}
