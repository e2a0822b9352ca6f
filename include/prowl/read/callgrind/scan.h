// Numbers in a line that is known to end in LF, so that nothing needs a length.
// A `scan` function returns what follows the number, or NULL if there is none or it is too large.
#ifndef PROWL_READ_CALLGRIND_SCAN_H
#define PROWL_READ_CALLGRIND_SCAN_H

#include "prowl/base/span.h"
#include "prowl/model/packed.h"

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
    if (*end < '0') {
        *number = value;
        return end;
    }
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

// A cost or a count, which may be negative. Cachegrind may write 0 as a dot.
ALWAYS_INLINE const char *scan_cost(const char *at, int64_t *cost) {
    uint64_t size = 0;
    if (UNLIKELY(!is_digit(*at))) {
        *cost = 0;
        if (*at == '.')
            return at + 1;
        at = *at == '-' ? scan_number(at + 1, &size) : NULL;
        *cost = (int64_t)-size;
    } else {
        at = scan_number(at, &size);
        *cost = (int64_t)size;
    }
    return size <= INT64_MAX ? at : NULL;
}

// Moves from the end of a column to the next one or the LF. NULL if the column ends in anything else.
ALWAYS_INLINE const char *scan_separator(const char *at) {
    if (*at == ' ' && at[1] > ' ')
        return at + 1;
    if (*at == '\n')
        return at;
    const char *next = skip_blanks(at);
    return next > at ? next : NULL;
}

// Stops at the LF, or at a cost past the `most`.
ALWAYS_INLINE const char *scan_costs(const char *at, size_t most, int64_t *costs, size_t *count) {
    for (*count = 0; *at != '\n' && *count < most; ++*count)
        if (UNLIKELY(!(at = scan_cost(at, &costs[*count])) || !(at = scan_separator(at))))
            return NULL;
    return at;
}

// One column of a position, and its separator. `value` holds the base; unless `may_be_relative`, a
// column that needs it fails.
ALWAYS_INLINE const char *scan_coordinate(const char *at, bool may_be_relative, uint64_t *value) {
    uint64_t step = 0;
    if (*at == '+' && may_be_relative) {
        at = scan_number(at + 1, &step);
        *value += step;
    } else if (is_digit(*at)) {
        at = scan_number(at, value);
    } else if (*at == '-' && may_be_relative) {
        at = scan_number(at + 1, &step);
        *value -= step;
    } else {
        at = *at == '*' && may_be_relative ? at + 1 : NULL;
    }
    return at ? scan_separator(at) : NULL;
}

// In the order of their columns.
enum { POSITION_ADDRESS = 1, POSITION_BLOCK = 2, POSITION_LINE = 4 };

// What a position may hold besides digits.
#define POSITION_BYTES "ABCDEF+-*xabcdef"

ALWAYS_INLINE bool starts_costs(char first) {
    return is_digit(first) || first == '+' || first == '*' || first == '-';
}

// `position` holds the base.
ALWAYS_INLINE const char *scan_position(const char *at, unsigned columns, bool may_be_relative,
                                        struct position *position) {
    uint64_t block = 0;
    if (columns & POSITION_ADDRESS)
        at = scan_coordinate(at, may_be_relative, &position->address);
    if (UNLIKELY(columns & POSITION_BLOCK) && at)
        at = scan_coordinate(at, true, &block);
    if (columns & POSITION_LINE && at)
        at = scan_coordinate(at, may_be_relative, &position->line);
    return at;
}

#endif
