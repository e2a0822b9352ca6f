#include "prowl/base/pattern.h"

#include "prowl/base/alloc.h"

#include <regex.h>
#include <stdlib.h>

#define SPECIAL "\\^$.[]|()*+?{}"

struct pattern {
    char *source;
    bool ignores_case;
    bool is_literal; // searched for directly, which is many times faster than regexec
    regex_t regex;
};

struct pattern *pattern_new(const char *source, struct text *error) {
    struct pattern *pattern = NEW(struct pattern);
    pattern->ignores_case = !strpbrk(source, "ABCDEFGHIJKLMNOPQRSTUVWXYZ");
    pattern->is_literal = !strpbrk(source, SPECIAL);
    int failure =
        regcomp(&pattern->regex, source, REG_EXTENDED | REG_NOSUB | (pattern->ignores_case ? REG_ICASE : 0));
    if (failure) {
        char cause[128];
        regerror(failure, &pattern->regex, cause, sizeof cause);
        text_fail(error, "bad regular expression '%s': %s", source, cause);
        free(pattern);
        return NULL;
    }
    pattern->source = alloc_string(source);
    return pattern;
}

bool pattern_matches(const struct pattern *pattern, const char *string) {
    if (!pattern->is_literal)
        return regexec(&pattern->regex, string, 0, NULL, 0) == 0;
    return (pattern->ignores_case ? strcasestr(string, pattern->source) : strstr(string, pattern->source)) !=
           NULL;
}

const char *pattern_source(const struct pattern *pattern) {
    return pattern->source;
}

void pattern_free(struct pattern *pattern) {
    if (!pattern)
        return;
    regfree(&pattern->regex);
    free(pattern->source);
    free(pattern);
}

void pattern_add_exact(struct text *source, const char *literal) {
    text_add_char(source, '^');
    for (; *literal; literal++) {
        if (strchr(SPECIAL, *literal))
            text_add_char(source, '\\');
        text_add_char(source, *literal);
    }
    text_add_char(source, '$');
}
