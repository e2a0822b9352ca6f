#include "prowl/base/needles.h"

#include "prowl/base/alloc.h"

#include <stdlib.h>

enum { SHORT_STRING = 2048 };

static const char *after_brackets(const char *at) {
    at += 1 + (at[1] == '^');
    for (at += *at == ']'; *at && *at != ']'; at++) {
        // A class, as in [[:digit:]], has a bracket of its own.
        const char *end =
            at[0] == '[' && at[1] && strchr(":.=", at[1]) ? strstr(at + 2, (char[]){at[1], ']', 0}) : NULL;
        at = end ? end + 1 : at;
    }
    return at + (*at != '\0');
}

// After one character, escape, bracket expression or group.
static const char *after_atom(const char *at) {
    size_t depth = 0;
    do {
        depth += *at == '(';
        depth -= *at == ')' && depth;
        at = *at == '[' ? after_brackets(at) : at + 1 + (at[0] == '\\' && at[1]);
    } while (depth && *at);
    return at;
}

static const char *after_repeats(const char *at) {
    while (*at && strchr("*+?{", *at))
        at = *at == '{' && strchr(at, '}') ? strchr(at, '}') + 1 : at + 1;
    return at;
}

// The character that an atom stands for, or 0. Case folding beyond ASCII is left to regexec.
static char literal_of(const char *atom) {
    if (atom[0] == '\\')
        return (char)(atom[1] && strchr(REGEX_SPECIALS, atom[1]) ? atom[1] : 0);
    return (char)(strchr(REGEX_SPECIALS, *atom) || (unsigned char)*atom >= 0x80 ? 0 : *atom);
}

static void end_literal(struct text *list) {
    if (list->length && list->data[list->length - 1])
        text_add_char(list, '\0');
}

void needles_init(struct needles *needles, const char *source, bool ignores_case) {
    *needles = (struct needles){.ignores_case = ignores_case, .exact = true};
    for (const char *atom = source, *next; *atom; atom = next) {
        const char *repeats = after_atom(atom);
        next = *atom == '|' ? repeats : after_repeats(repeats);
        if (literal_of(atom) && next == repeats) {
            text_add_char(&needles->list, literal_of(atom));
            continue;
        }
        end_literal(&needles->list);
        if (*atom == '|')
            text_add_char(&needles->list, '\0');
        else
            needles->exact &= span_is(span_between(atom, next), ".*");
    }
    end_literal(&needles->list);
    text_add_char(&needles->list, '\0');
}

// Eight bytes at a time: a byte's top bit is made to say whether it is from 'A' to 'Z'.
static void lower_case(char *bytes, size_t length) {
    const uint64_t each = UINT64_MAX / 0xff, top = each * 0x80;
    for (size_t at = 0; at < length; at += sizeof each) {
        uint64_t word;
        memcpy(&word, bytes + at, sizeof word);
        uint64_t low = word & ~top;
        word |= ((low + each * (0x80 - 'A')) & ~(low + each * (0x7f - 'Z')) & ~word & top) >> 2;
        memcpy(bytes + at, &word, sizeof word);
    }
}

static bool has_any_alternative(const struct text *list, const char *string) {
    for (const char *needle = list->data; needle < list->data + list->length; needle++) {
        const char *rest = string;
        for (size_t length; (length = strlen(needle)) > 0; needle += length + 1) {
            rest = rest ? strstr(rest, needle) : NULL;
            rest = rest ? rest + length : NULL;
        }
        if (rest)
            return true;
    }
    return false;
}

bool needles_found(const struct needles *needles, const char *string) {
    if (!needles->ignores_case)
        return has_any_alternative(&needles->list, string);
    size_t length = strlen(string);
    char on_stack[SHORT_STRING + sizeof(uint64_t)];
    char *lowered = length <= SHORT_STRING ? on_stack : alloc_resize(NULL, length + sizeof(uint64_t), 1);
    memcpy(lowered, string, length);
    memset(lowered + length, 0, sizeof(uint64_t));
    lower_case(lowered, length);
    bool found = has_any_alternative(&needles->list, lowered);
    if (lowered != on_stack)
        free(lowered);
    return found;
}

void needles_free(struct needles *needles) {
    text_free(&needles->list);
}
