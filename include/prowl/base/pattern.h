// Regular expressions as users type them: POSIX extended, with smart case.
#ifndef PROWL_BASE_PATTERN_H
#define PROWL_BASE_PATTERN_H

#include "prowl/base/text.h"

struct pattern;

// Case is ignored unless `source` has a capital. NULL, with the cause, if it doesn't compile.
struct pattern *pattern_new(const char *source, struct text *error);
bool pattern_matches(const struct pattern *pattern, const char *string);
const char *pattern_source(const struct pattern *pattern);
void pattern_free(struct pattern *pattern);

// Appends an expression that matches exactly `literal`.
void pattern_add_exact(struct text *source, const char *literal);

#endif
