// Regular expressions as users type them: POSIX extended, with smart case.
#ifndef PROWL_BASE_PATTERN_H
#define PROWL_BASE_PATTERN_H

#include "prowl/base/strings.h"
#include "prowl/base/text.h"

struct pattern;

// Case is ignored unless `source` has a capital. NULL, with the cause, if it doesn't compile.
struct pattern *pattern_new(const char *source, struct text *error);
bool pattern_matches(const struct pattern *pattern, const char *string);
const char *pattern_source(const struct pattern *pattern);
void pattern_free(struct pattern *pattern);

// Appends an expression that matches exactly `literal`.
void pattern_add_exact(struct text *source, const char *literal);

// Tries each string of a pool once, for names that repeat. A zeroed cache is ready; it serves one pattern.
struct pattern_cache {
    uint8_t *verdicts; // by string id
};

bool pattern_cache_matches(struct pattern_cache *cache, const struct pattern *pattern,
                           const struct strings *pool, string_id id);
// Leaves it ready for another pattern.
void pattern_cache_free(struct pattern_cache *cache);

#endif
