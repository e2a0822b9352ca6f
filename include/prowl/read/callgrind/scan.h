// Numbers in a line that is known to end in LF, so that nothing needs a length.
// A `scan` function returns what follows the number, or NULL if there is none or it is too large.
#ifndef PROWL_READ_CALLGRIND_SCAN_H
#define PROWL_READ_CALLGRIND_SCAN_H

#include "prowl/base/span.h"

static inline const char *skip_blanks(const char *at) {
    while (*at == ' ' || *at == '\t' || *at == '\r')
        at++;
    return at;
}

// Decimal, or hexadecimal after "0x".
const char *scan_any_number(const char *at, uint64_t *number);

// The same, with short decimal numbers inline.
ALWAYS_INLINE const char *scan_number(const char *at, uint64_t *number) {
    enum { SAFE_DIGITS = 18 };
    uint64_t value = (uint64_t)(unsigned char)*at - '0', digit;
    if (UNLIKELY(value > 9))
        return NULL;
    const char *end = at + 1;
    for (; (digit = (uint64_t)(unsigned char)*end - '0') <= 9; end++)
        value = value * 10 + digit;
    if (UNLIKELY(*end == 'x' || end - at > SAFE_DIGITS)) {
        uint64_t any = 0;
        end = scan_any_number(at, &any);
        value = any;
    }
    *number = value;
    return end;
}

// A cost or a count, which may be negative.
ALWAYS_INLINE const char *scan_cost(const char *at, int64_t *cost) {
    bool negative = *at == '-';
    uint64_t size = 0;
    at = UNLIKELY(negative) ? scan_number(at + 1, &size) : scan_number(at, &size);
    *cost = (int64_t)(negative ? -size : size);
    return size <= INT64_MAX ? at : NULL;
}

#endif
