#include "prowl/base/pattern_syntax.h"

#include "prowl/base/vec.h"

#define REPEATS "*+?{"
#define DIGITS "0123456789"

// The `add` functions return the rest of the source; NULL if it is
// invalid.

static const char *add_literal(struct text *out, const char *at) {
    text_addf(out, *at & 0x80 ? "%c" : "\\x%02x", *at);
    while (*at++ & 0x80 && continues_character(*at))
        text_add_char(out, *at);
    return at;
}

static const char *add_member(struct text *out, const char *at, bool ignores_case) {
    if (at[0] != '[' || !at[1] || !strchr(":.=", at[1]))
        return *at ? add_literal(out, at) : NULL;
    const char *end = strstr(at + 2, (char[]){at[1], ']', 0});
    if (!end || at[1] != ':')
        return end && add_literal(out, at + 2) == end ? end + 2 : NULL;
    struct span class = span_between(at, end + 2);
    bool is_cased = span_is(class, "[:upper:]") || span_is(class, "[:lower:]");
    text_add_span(out, ignores_case && is_cased ? SPAN("[:alpha:]") : class);
    return end + 2;
}

static const char *add_brackets(struct text *out, const char *at, bool ignores_case) {
    text_add(out, *++at == '^' ? "[^" : "[");
    at = add_member(out, at + (*at == '^'), ignores_case);
    while (at && *at != ']')
        if (at[0] == '-' && at[1] != ']')
            text_add_char(out, *at++);
        else
            at = add_member(out, at, ignores_case);
    text_add_char(out, ']');
    return at ? at + 1 : NULL;
}

static const char *add_atom(struct text *out, const char *at, bool ignores_case, int earlier_groups) {
    if (*at == '[')
        return add_brackets(out, at, ignores_case);
    bool escaped = *at == '\\';
    at += escaped;
    if (!*at || (!escaped && strchr(REPEATS, *at)))
        return NULL;
    if (escaped && *at > '0' && *at <= '9')
        text_addf(out, "\\g{%d}", MAX(*at - '0' - earlier_groups, 0));
    else if (strchr(escaped ? "wWsS" : ".", *at))
        text_addf(out, escaped ? "\\%c" : "%c", *at);
    else if (*at & 0x80) // its bytes repeat together
        return text_add(out, "(?:"), at = add_literal(out, at), text_add(out, ")"), at;
    else
        add_literal(out, at);
    return at + 1;
}

// A repeat of a repeat is neither lazy nor possessive, so it needs a group from `atom` on.
static const char *add_repeats(struct text *out, const char *at, size_t atom) {
    for (const char *first = at, *end; at && *at && strchr(REPEATS, *at); at = end + 1) {
        if (at != first) {
            text_add(out, ")...");
            memmove(out->data + atom + 3, out->data + atom, out->length - atom - 3);
            memcpy(out->data + atom, "(?:", 3);
        }
        end = at;
        if (*at == '{') {
            end += 1 + strspn(end + 1, DIGITS);
            end += *end == ',' ? 1 + strspn(end + 1, DIGITS) : 0;
            if (*end != '}' || end == at + 1)
                return NULL;
        }
        text_addf(out, "%c%s%.*s", *at, at[0] == '{' && at[1] == ',' ? "0" : "", (int)(end - at), at + 1);
    }
    return at;
}

// What can't be repeated.
static const char *add_operator(struct text *out, const char *at) {
    static const char *const operators[][2] = {{"\\<", "\\b(?=\\w)"},
                                               {"\\>", "\\b(?<=\\w)"},
                                               {"\\b", "\\b"},
                                               {"\\B", "\\B"},
                                               {"\\`", "^"},
                                               {"\\'", "$"},
                                               {"^", "^"},
                                               {"$", "$"},
                                               {"|", "|"},
                                               {"(", "("}};
    for (size_t i = 0; i < COUNT_OF(operators); i++)
        if (strncmp(at, operators[i][0], strlen(operators[i][0])) == 0)
            return text_add(out, operators[i][1]), at + strlen(operators[i][0]);
    return NULL;
}

static bool is_any_text(const char *at) {
    return at[0] == '.' && at[1] == '*' && !strspn(at + 2, REPEATS);
}

const char *pattern_syntax_translate(struct text *out, const char *at, bool ignores_case, int *group_count) {
    VEC(size_t) open = {0};
    int earlier_groups = *group_count;
    // While all before a `.*` has one length, its first match is as good as any, so `a.*b.*c` is linear.
    bool is_rigid = true;
    at += is_any_text(at) ? 2 : 0;
    for (const char *next; at && *at && (*at != '|' || open.count); at = next) {
        size_t atom = out->length;
        if (*at == '(')
            VEC_PUSH(&open, atom);
        *group_count += *at == '(';
        is_rigid &= *at != '(';
        if ((next = add_operator(out, at)))
            continue;
        if (is_rigid && is_any_text(at)) {
            text_add(out, "(*COMMIT).*?");
            next = at + 2;
            continue;
        }
        bool closes = *at == ')' && open.count;
        text_add(out, closes ? ")" : "");
        at = closes ? at + 1 : add_atom(out, at, ignores_case, earlier_groups);
        next = add_repeats(out, at, closes ? open.items[--open.count] : atom);
        is_rigid &= next == at;
    }
    VEC_FREE(&open);
    return at;
}
