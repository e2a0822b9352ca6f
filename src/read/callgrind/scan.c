#include "prowl/read/callgrind/scan.h"

const char *scan_any_number(const char *at, uint64_t *number) {
    int radix = at[0] == '0' && at[1] == 'x' ? 16 : 10;
    const char *first = radix == 16 ? at + 2 : at;
    uint64_t value = 0;
    int digit;
    for (at = first; (digit = hex_digit(*at)) >= 0 && digit < radix; at++)
        if (__builtin_mul_overflow(value, (uint64_t)radix, &value) ||
            __builtin_add_overflow(value, (uint64_t)digit, &value))
            return NULL;
    *number = value;
    return at > first ? at : NULL;
}
