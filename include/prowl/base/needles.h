// The literal text that a regular expression needs. Searching for that is tens of times faster than
// regexec, and settles most strings.
#ifndef PROWL_BASE_NEEDLES_H
#define PROWL_BASE_NEEDLES_H

#include "prowl/base/text.h"

#define REGEX_SPECIALS "\\^$.[]|()*+?{}"

struct needles {
    // For each alternative its literals in order, each terminated, then an empty one.
    struct text list;
    bool ignores_case;
    bool exact; // a string that has them matches
};

// `source` must be a valid extended expression, without capitals if case is ignored.
void needles_init(struct needles *needles, const char *source, bool ignores_case);
// False only if the expression can't match.
bool needles_found(const struct needles *needles, const char *string);
void needles_free(struct needles *needles);

#endif
