#include "prowl/base/span.h"

#include "prowl/base/alloc.h"

// So many decimal digits always fit in an int64_t.
enum { SAFE_DIGITS = 18 };
enum { LARGEST_EXPONENT = 9999 };

const char *span_find(struct span span, const char *needle) {
    return span.length ? memmem(span.data, span.length, needle, strlen(needle)) : NULL;
}

const char *span_find_last(struct span span, char byte) {
    for (size_t i = span.length; i-- > 0;)
        if (span.data[i] == byte)
            return span.data + i;
    return NULL;
}

struct span span_basename(struct span path) {
    const char *slash = span_find_last(path, '/');
    return slash ? span_after(path, slash) : path;
}

size_t span_common_ending(struct span a, struct span b) {
    size_t length = 0;
    while (length < a.length && length < b.length &&
           a.data[a.length - 1 - length] == b.data[b.length - 1 - length])
        length++;
    return length;
}

char *span_copy(struct span span) {
    char *copy = alloc_zeroed(span.length + 1, 1);
    if (span.length)
        memcpy(copy, span.data, span.length);
    return copy;
}

struct span span_take_until(struct span *rest, char separator) {
    if (!rest->length)
        return *rest;
    const char *found = memchr(rest->data, separator, rest->length);
    struct span taken = found ? span_between(rest->data, found) : *rest;
    *rest = span_from(*rest, taken.length + (found != NULL));
    return taken;
}

struct span span_take_line(struct span *rest) {
    struct span line = span_take_until(rest, '\n');
    while (line.length && line.data[line.length - 1] == '\r')
        line.length--;
    return line;
}

struct span span_take_word(struct span *rest) {
    *rest = span_trim_start(*rest);
    struct span word = {rest->data, 0};
    while (word.length < rest->length && !is_blank(word.data[word.length]))
        word.length++;
    *rest = span_from(*rest, word.length);
    return word;
}

static inline bool take_minus(struct span *rest) {
    return !span_skip(rest, "+") && span_skip(rest, "-");
}

// Also appends the digits to `*unchecked`, which is right while it has at most SAFE_DIGITS.
static inline struct span take_digits(struct span *rest, uint64_t *unchecked) {
    struct span digits = {rest->data, 0};
    for (; digits.length < rest->length; digits.length++) {
        uint64_t digit = (uint64_t)(unsigned char)digits.data[digits.length] - '0';
        if (digit > 9)
            break;
        *unchecked = *unchecked * 10 + digit;
    }
    *rest = span_from(*rest, digits.length);
    return digits;
}

// Digit `index` of the whole and fractional digits written together, with zeros on both sides.
static char digit_at(struct span whole, struct span fraction, int64_t index) {
    if (index < 0 || (size_t)index >= whole.length + fraction.length)
        return '0';
    if ((size_t)index < whole.length)
        return whole.data[index];
    return fraction.data[(size_t)index - whole.length];
}

// The number that the first `kept` of those digits make, rounded; -1 if it is too large.
__attribute__((cold)) static int64_t checked_digits(struct span whole, struct span fraction, int64_t kept) {
    int64_t number = 0;
    for (int64_t i = 0; i < kept; i++)
        if (__builtin_mul_overflow(number, 10, &number) ||
            __builtin_add_overflow(number, digit_at(whole, fraction, i) - '0', &number))
            return -1;
    return __builtin_add_overflow(number, digit_at(whole, fraction, kept) >= '5', &number) ? -1 : number;
}

bool span_take_integer(struct span *rest, int64_t *value) {
    struct span scan = *rest;
    bool negative = take_minus(&scan);
    uint64_t unchecked = 0;
    struct span digits = take_digits(&scan, &unchecked);
    int64_t number = digits.length <= SAFE_DIGITS ? (int64_t)unchecked
                                                  : checked_digits(digits, SPAN(""), (int64_t)digits.length);
    if (!digits.length || number < 0)
        return false;
    *value = negative ? -number : number;
    *rest = scan;
    return true;
}

bool span_take_hex(struct span *rest, uint64_t *value) {
    uint64_t number = 0;
    size_t length = 0;
    for (int digit; length < rest->length && (digit = hex_digit(rest->data[length])) >= 0; length++) {
        if (number >> 60)
            return false;
        number = number << 4 | (uint64_t)digit;
    }
    if (!length)
        return false;
    *value = number;
    *rest = span_from(*rest, length);
    return true;
}

bool span_take_scaled(struct span *rest, int shift, int64_t *value) {
    struct span scan = *rest;
    bool negative = take_minus(&scan);
    uint64_t unchecked = 0;
    struct span whole = take_digits(&scan, &unchecked), fraction = {scan.data, 0};
    if (scan.length > 1 && scan.data[0] == '.' && is_digit(scan.data[1])) {
        scan = span_from(scan, 1);
        fraction = take_digits(&scan, &unchecked);
    }
    if (!whole.length && !fraction.length)
        return false;
    int64_t exponent = 0;
    struct span suffix = scan;
    if ((span_skip(&suffix, "e") || span_skip(&suffix, "E")) && span_take_integer(&suffix, &exponent))
        scan = suffix;

    int64_t kept = (int64_t)whole.length + shift + CLAMP(exponent, -LARGEST_EXPONENT, LARGEST_EXPONENT);
    int64_t zeros = kept - (int64_t)(whole.length + fraction.length);
    bool is_plain = zeros >= 0 && kept <= SAFE_DIGITS;
    int64_t number = is_plain ? (int64_t)unchecked : checked_digits(whole, fraction, kept);
    for (; is_plain && zeros > 0; zeros--)
        number *= 10;
    if (number < 0)
        return false;
    *value = negative ? -number : number;
    *rest = scan;
    return true;
}

bool span_to_integer(struct span span, int64_t *value) {
    int64_t number;
    if (!span_take_integer(&span, &number) || span.length)
        return false;
    *value = number;
    return true;
}
