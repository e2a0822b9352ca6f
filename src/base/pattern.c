#include "prowl/base/pattern.h"

#include "prowl/base/limits.h"
#include "prowl/base/pattern_syntax.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>
#include <stdatomic.h>

#define SPECIALS "\\^$.[]|()*+?{}"

// Each alternative is compiled apart, since the JIT is far quicker at finding one literal than several.
struct alternative {
    pcre2_code *bytes, *characters; // the latter only where the locale and the source are UTF-8
};

struct pattern {
    atomic_uint references;
    atomic_bool failed;
    char *source;
    VEC(struct alternative) alternatives;
};

static pcre2_code *compile(const struct text *expression, uint32_t options, int *failure) {
    pcre2_code *code =
        pcre2_compile((PCRE2_SPTR)expression->data, expression->length,
                      options | PCRE2_DOTALL | PCRE2_DOLLAR_ENDONLY, failure, &(size_t){0}, NULL);
    pcre2_jit_compile(code, PCRE2_JIT_COMPLETE);
    return code;
}

// `at` is the source as it is to be read; NULL if that is Perl's.
static struct pattern *build(const char *source, const char *at, int *failure, struct text *error) {
    bool is_perl = !at;
    uint32_t options = is_perl || strpbrk(source, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") ? 0 : PCRE2_CASELESS;
    struct pattern *pattern = NEW(struct pattern);
    *pattern = (struct pattern){.references = 1, .source = alloc_string(source)};
    for (int group_count = 0;; at++) {
        struct text expression = {0};
        text_addf(&expression, "(*LIMIT_MATCH=%d)(*LIMIT_HEAP=%d)%s%s", LIMIT_MATCH_STEPS, LIMIT_MATCH_KIB,
                  is_perl ? "(?:)" : "", is_perl ? source : "");
        at = is_perl ? "" : pattern_syntax_translate(&expression, at, options, &group_count);
        struct alternative added = {.bytes = at ? compile(&expression, options, failure) : NULL};
        if (added.bytes && MB_CUR_MAX > 1)
            added.characters = compile(&expression, options | PCRE2_UTF | PCRE2_UCP, failure);
        VEC_PUSH(&pattern->alternatives, added);
        text_free(&expression);
        if (!added.bytes)
            break;
        if (!*at)
            return pattern;
    }
    char cause[128] = "a bracket, repeat or backslash is incomplete";
    if (at)
        pcre2_get_error_message(*failure, (PCRE2_UCHAR *)cause, sizeof cause);
    text_fail(error, "bad regular expression '%.200s': %s", source, cause);
    pattern_free(pattern);
    return NULL;
}

struct pattern *pattern_new(const char *source, struct text *error) {
    return build(source, source, &(int){0}, error);
}

struct pattern *pattern_new_perl(const char *source, struct text *error) {
    return build(source, NULL, &(int){0}, error);
}

static void add_escaped(struct text *source, const char *literal) {
    for (; *literal; literal++)
        text_addf(source, strchr(SPECIALS, *literal) ? "\\%c" : "%c", *literal);
}

struct pattern *pattern_new_search(const char *source, struct text *error) {
    int failure = 0;
    struct pattern *pattern = build(source, source, &failure, error);
    if (pattern || failure == PCRE2_ERROR_PATTERN_TOO_LARGE)
        return pattern;
    struct text literal = {0};
    add_escaped(&literal, source);
    text_clear(error);
    pattern = build(source, literal.data, &failure, error);
    text_free(&literal);
    return pattern;
}

struct pattern *pattern_retain(struct pattern *pattern) {
    if (pattern)
        pattern->references++;
    return pattern;
}

void pattern_free(struct pattern *pattern) {
    if (!pattern || --pattern->references)
        return;
    VEC_EACH (struct alternative, alternative, &pattern->alternatives) {
        pcre2_code_free(alternative->bytes);
        pcre2_code_free(alternative->characters);
    }
    VEC_FREE(&pattern->alternatives);
    free(pattern->source);
    free(pattern);
}

static bool is_ascii(struct span text) {
    uint64_t bits = 0, word;
    for (; text.length >= sizeof word; text = span_from(text, sizeof word), bits |= word)
        memcpy(&word, text.data, sizeof word);
    while (text.length)
        bits |= (uint8_t)text.data[--text.length];
    return !(bits & UINT64_C(0x8080808080808080));
}

bool pattern_matches(const struct pattern *pattern, const char *string) {
    struct span subject = span_of(string);
    bool as_bytes = is_ascii(subject);
    pcre2_match_data *data = pcre2_match_data_create(1, NULL);
    int outcome = PCRE2_ERROR_NOMATCH;
    for (size_t i = 0; i < pattern->alternatives.count && outcome == PCRE2_ERROR_NOMATCH && !pattern->failed;
         i++) {
        const struct alternative *one = &pattern->alternatives.items[i];
        const pcre2_code *code = as_bytes || !one->characters ? one->bytes : one->characters;
        outcome = pcre2_match(code, (PCRE2_SPTR)string, subject.length, 0, 0, data, NULL);
        if (outcome <= PCRE2_ERROR_UTF8_ERR1 && outcome >= PCRE2_ERROR_UTF8_ERR21)
            outcome = pcre2_match(code = one->bytes, (PCRE2_SPTR)string, subject.length, 0, 0, data, NULL);
        if (outcome == PCRE2_ERROR_JIT_STACKLIMIT) // the interpreter's stack is on the heap
            outcome = pcre2_match(code, (PCRE2_SPTR)string, subject.length, 0, PCRE2_NO_JIT, data, NULL);
    }
    pcre2_match_data_free(data);
    if (outcome < PCRE2_ERROR_NOMATCH)
        ((struct pattern *)pattern)->failed = true;
    return outcome >= 0;
}

bool pattern_failed(const struct pattern *pattern, struct text *error) {
    return pattern && pattern->failed &&
           !text_fail(
               error,
               "the regular expression '%.200s' takes too much work to match; write it with fewer repeats",
               pattern->source);
}

const char *pattern_source(const struct pattern *pattern) {
    return pattern->source;
}

void pattern_add_exact(struct text *source, const char *literal) {
    text_add_char(source, '^');
    add_escaped(source, literal);
    text_add_char(source, '$');
}

bool pattern_is_exact(const char *source, struct text *literal) {
    if (*source++ != '^')
        return false;
    for (;
         *source && (*source == '\\' ? source[1] && strchr(SPECIALS, *++source) : !strchr(SPECIALS, *source));
         source++)
        text_add_char(literal, *source);
    return strcmp(source, "$") == 0;
}

bool pattern_cache_matches(struct pattern_cache *cache, const struct pattern *pattern,
                           const struct strings *pool, string_id id) {
    enum { UNTRIED, MATCHES, DIFFERS };
    if (!cache->verdicts)
        cache->verdicts = NEW_ARRAY(uint8_t, strings_count(pool));
    if (cache->verdicts[id] == UNTRIED)
        cache->verdicts[id] = pattern_matches(pattern, strings_get(pool, id)) ? MATCHES : DIFFERS;
    return cache->verdicts[id] == MATCHES;
}

void pattern_cache_free(struct pattern_cache *cache) {
    free(cache->verdicts);
    cache->verdicts = NULL;
}
