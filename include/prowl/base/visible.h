// Makes untrusted bytes safe to show, and measures them in terminal columns.
#ifndef PROWL_BASE_VISIBLE_H
#define PROWL_BASE_VISIBLE_H

#include "prowl/base/text.h"

enum charset {
    CHARSET_ASCII,    // all else is escaped
    CHARSET_TERMINAL, // UTF-8 that the locale gives a width
    CHARSET_UTF8,     // any valid UTF-8, whatever the locale: for files
};

// Appends `raw` with controls, direction overrides, invalid bytes and whatever is outside the charset
// written as \n, \t, \r, \xNN or \u{NNNN}.
void visible_add(struct text *out, struct span raw, enum charset charset);

// Consumes one character of a non-empty span. Returns its code point, or -1 for one invalid byte.
int32_t visible_take(struct span *rest);

// The functions below take the output of `visible_add`.

size_t visible_width(struct span shown);
// The longest start, or end, that fits in `width` columns.
struct span visible_head(struct span shown, size_t width);
struct span visible_tail(struct span shown, size_t width);

#endif
