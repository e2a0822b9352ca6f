#include "prowl/base/span.h"

#include "prowl/base/alloc.h"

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
    return slash ? span_between(slash + 1, span_end(path)) : path;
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

static struct span take_digits(struct span *rest) {
    struct span digits = {rest->data, 0};
    while (digits.length < rest->length && is_digit(digits.data[digits.length]))
        digits.length++;
    *rest = span_from(*rest, digits.length);
    return digits;
}

static inline bool append_digit(int64_t *value, char digit) {
    if (*value >= INT64_MAX / 10 && (*value > INT64_MAX / 10 || digit - '0' > INT64_MAX % 10))
        return false;
    *value = *value * 10 + (digit - '0');
    return true;
}

bool span_take_integer(struct span *rest, int64_t *value) {
    struct span scan = *rest;
    bool negative = take_minus(&scan);
    int64_t number = 0;
    size_t length = 0;
    for (; length < scan.length && is_digit(scan.data[length]); length++)
        if (!append_digit(&number, scan.data[length]))
            return false;
    if (!length)
        return false;
    *value = negative ? -number : number;
    *rest = span_from(scan, length);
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

// Moves up to `*wanted` digits from the front of `digits` to the end of `value`.
static inline bool append_digits(int64_t *value, struct span *digits, int64_t *wanted) {
    size_t count = MIN(digits->length, (size_t)MAX(*wanted, 0));
    for (size_t i = 0; i < count; i++)
        if (!append_digit(value, digits->data[i]))
            return false;
    *digits = span_from(*digits, count);
    *wanted -= (int64_t)count;
    return true;
}

bool span_take_scaled(struct span *rest, int shift, int64_t *value) {
    struct span scan = *rest;
    bool negative = take_minus(&scan);
    struct span whole = take_digits(&scan), fraction = {scan.data, 0};
    if (scan.length > 1 && scan.data[0] == '.' && is_digit(scan.data[1])) {
        scan = span_from(scan, 1);
        fraction = take_digits(&scan);
    }
    if (!whole.length && !fraction.length)
        return false;
    int64_t exponent = 0;
    struct span suffix = scan;
    if ((span_skip(&suffix, "e") || span_skip(&suffix, "E")) && span_take_integer(&suffix, &exponent))
        scan = suffix;

    int64_t kept = (int64_t)whole.length + shift + CLAMP(exponent, -LARGEST_EXPONENT, LARGEST_EXPONENT);
    int64_t number = 0;
    if (!append_digits(&number, &whole, &kept) || !append_digits(&number, &fraction, &kept))
        return false;
    struct span dropped = whole.length ? whole : fraction;
    bool rounds_up = kept == 0 && dropped.length && dropped.data[0] >= '5';
    for (; kept > 0 && number; kept--)
        if (!append_digit(&number, '0'))
            return false;
    if (rounds_up && __builtin_add_overflow(number, 1, &number))
        return false;
    *value = negative ? -number : number;
    *rest = scan;
    return true;
}

bool span_to_integer(struct span span, int64_t *value) {
    return span_take_integer(&span, value) && span.length == 0;
}
