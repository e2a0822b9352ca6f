#include "prowl/read/callgrind/scan.h"

static const char *scan_hex(const char *first, uint64_t *number) {
    // One more than each digit's value: a table, because letters and digits come in no predictable order.
    static const uint8_t digits[256] = {
        ['0'] = 1,  2,  3,  4,  5,  6,  7, 8, 9, 10, //
        ['a'] = 11, 12, 13, 14, 15, 16,              //
        ['A'] = 11, 12, 13, 14, 15, 16,
    };
    const char *at = first;
    uint64_t value = 0, lost = 0;
    for (unsigned digit; (digit = digits[(unsigned char)*at]); at++) {
        lost |= value >> 60;
        value = value << 4 | (digit - 1);
    }
    *number = value;
    return at > first && !lost ? at : NULL;
}

const char *scan_any_number(const char *at, uint64_t *number) {
    if (at[0] == '0' && at[1] == 'x')
        return scan_hex(at + 2, number);
    const char *first = at;
    for (*number = 0; is_digit(*at); at++)
        if (__builtin_mul_overflow(*number, 10, number) || __builtin_add_overflow(*number, *at - '0', number))
            return NULL;
    return at > first ? at : NULL;
}
