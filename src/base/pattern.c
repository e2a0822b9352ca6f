#include "prowl/base/pattern.h"

#include "prowl/base/alloc.h"
#include "prowl/base/needles.h"

#include <regex.h>
#include <stdlib.h>

struct pattern {
    char *source;
    struct needles needles;
    regex_t regex;
};

struct pattern *pattern_new(const char *source, struct text *error) {
    struct pattern *pattern = NEW(struct pattern);
    bool ignores_case = !strpbrk(source, "ABCDEFGHIJKLMNOPQRSTUVWXYZ");
    int failure = regcomp(&pattern->regex, source, REG_EXTENDED | REG_NOSUB | (ignores_case ? REG_ICASE : 0));
    if (failure) {
        char cause[128];
        regerror(failure, &pattern->regex, cause, sizeof cause);
        text_fail(error, "bad regular expression '%s': %s", source, cause);
        free(pattern);
        return NULL;
    }
    pattern->source = alloc_string(source);
    needles_init(&pattern->needles, source, ignores_case);
    return pattern;
}

bool pattern_matches(const struct pattern *pattern, const char *string) {
    return needles_found(&pattern->needles, string) &&
           (pattern->needles.exact || regexec(&pattern->regex, string, 0, NULL, 0) == 0);
}

const char *pattern_source(const struct pattern *pattern) {
    return pattern->source;
}

void pattern_free(struct pattern *pattern) {
    if (!pattern)
        return;
    regfree(&pattern->regex);
    needles_free(&pattern->needles);
    free(pattern->source);
    free(pattern);
}

void pattern_add_exact(struct text *source, const char *literal) {
    text_add_char(source, '^');
    for (; *literal; literal++) {
        if (strchr(REGEX_SPECIALS, *literal))
            text_add_char(source, '\\');
        text_add_char(source, *literal);
    }
    text_add_char(source, '$');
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
