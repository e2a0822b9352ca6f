// Regular expressions as users type them: POSIX extended with glibc's additions, and smart case.
#ifndef PROWL_BASE_PATTERN_H
#define PROWL_BASE_PATTERN_H

#include "prowl/base/strings.h"
#include "prowl/base/text.h"

// Counted by reference; any number of threads may use one at once.
struct pattern;

// Case is ignored unless `source` has a capital. NULL, with the cause, if it is invalid or too large.
struct pattern *pattern_new(const char *source, struct text *error);
// Likewise, but an invalid expression, such as `operator[]`, is taken literally.
struct pattern *pattern_new_search(const char *source, struct text *error);
// In Perl's syntax, and minding case, as a profile may hold one.
struct pattern *pattern_new_perl(const char *source, struct text *error);
// Both take NULL too.
struct pattern *pattern_retain(struct pattern *pattern);
void pattern_free(struct pattern *pattern);

// A string that is not valid UTF-8 is matched byte by byte.
bool pattern_matches(const struct pattern *pattern, const char *string);
// Whether a match was given up as too much work; it sets `error` then. From then on the pattern matches
// nothing, so ask this before showing what was found.
bool pattern_failed(const struct pattern *pattern, struct text *error);
const char *pattern_source(const struct pattern *pattern);

// Appends an expression that matches exactly `literal`.
void pattern_add_exact(struct text *source, const char *literal);
// Whether `source` is such an expression; then its literal has been appended.
bool pattern_is_exact(const char *source, struct text *literal);

// Tries each string of a pool once, for names that repeat. A zeroed cache is ready; it serves one pattern.
struct pattern_cache {
    uint8_t *verdicts; // by string id
};

bool pattern_cache_matches(struct pattern_cache *cache, const struct pattern *pattern,
                           const struct strings *pool, string_id id);
// Leaves it ready for another pattern.
void pattern_cache_free(struct pattern_cache *cache);

#endif
