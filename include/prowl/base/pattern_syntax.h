// Puts POSIX extended regular expressions into PCRE2's syntax.
#ifndef PROWL_BASE_PATTERN_SYNTAX_H
#define PROWL_BASE_PATTERN_SYNTAX_H

#include "prowl/base/text.h"

// Appends one alternative, and returns its end: a `|` outside groups, or the source's. NULL if it is invalid.
// `group_count` starts at 0, and runs on through the source.
const char *pattern_syntax_translate(struct text *out, const char *at, bool ignores_case, int *group_count);

#endif
