// A borrowed run of bytes, not terminated, and the scanning that readers share.
#ifndef PROWL_BASE_SPAN_H
#define PROWL_BASE_SPAN_H

#include "prowl/base/common.h"

#include <string.h>

struct span {
    const char *data;
    size_t length;
};

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

#define SPAN(literal) ((struct span){"" literal, sizeof(literal) - 1})
// Arguments for "%.*s", cut to what suits a message.
#define SPAN_QUOTE(span) (int)MIN((span).length, 60), (span).data

static inline bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static inline bool is_letter(char c) {
    return (c | 0x20) >= 'a' && (c | 0x20) <= 'z';
}

// Whether a byte of UTF-8 is not the first of its character.
static inline bool continues_character(char byte) {
    return (byte & 0xc0) == 0x80;
}

static inline bool is_blank(char c) {
    return c == ' ' || c == '\t' || c == '\r' || c == '\n';
}

// The value of a hexadecimal digit, or -1.
static inline int hex_digit(char c) {
    if (is_digit(c))
        return c - '0';
    return (c | 0x20) >= 'a' && (c | 0x20) <= 'f' ? (c | 0x20) - 'a' + 10 : -1;
}

static inline struct span span_of(const char *string) {
    return (struct span){string, strlen(string)};
}

static inline struct span span_between(const char *start, const char *end) {
    return (struct span){start, (size_t)(end - start)};
}

static inline const char *span_end(struct span span) {
    return span.data + span.length;
}

// All after the first `count` bytes, of which there must be that many.
static inline struct span span_from(struct span span, size_t count) {
    return (struct span){span.data + count, span.length - count};
}

// All after the byte at `at`, which must be in the span.
static inline struct span span_after(struct span span, const char *at) {
    return span_between(at + 1, span_end(span));
}

static inline bool span_equals(struct span a, struct span b) {
    return a.length == b.length && (a.length == 0 || memcmp(a.data, b.data, a.length) == 0);
}

static inline bool span_is(struct span span, const char *string) {
    return span_equals(span, span_of(string));
}

static inline bool span_starts_with(struct span span, const char *prefix) {
    size_t length = strlen(prefix);
    return span.length >= length && span_is((struct span){span.data, length}, prefix);
}

static inline bool span_ends_with(struct span span, const char *suffix) {
    size_t length = strlen(suffix);
    return span.length >= length && span_is(span_from(span, span.length - length), suffix);
}

// Drops `prefix` if the span starts with it.
static inline bool span_skip(struct span *span, const char *prefix) {
    if (!span_starts_with(*span, prefix))
        return false;
    *span = span_from(*span, strlen(prefix));
    return true;
}

// Drops `suffix` if the span ends with it.
static inline bool span_drop_suffix(struct span *span, const char *suffix) {
    if (!span_ends_with(*span, suffix))
        return false;
    span->length -= strlen(suffix);
    return true;
}

static inline struct span span_trim_start(struct span span) {
    while (span.length && is_blank(span.data[0]))
        span = span_from(span, 1);
    return span;
}

static inline struct span span_trim_end(struct span span) {
    while (span.length && is_blank(span.data[span.length - 1]))
        span.length--;
    return span;
}

static inline struct span span_trim(struct span span) {
    return span_trim_end(span_trim_start(span));
}

// Consumes the last run of non-blanks, and the blanks after it.
static inline struct span span_take_last_word(struct span *rest) {
    *rest = span_trim_end(*rest);
    const char *end = span_end(*rest);
    while (rest->length && !is_blank(rest->data[rest->length - 1]))
        rest->length--;
    return span_between(span_end(*rest), end);
}

// The first occurrence of `needle`, or NULL.
const char *span_find(struct span span, const char *needle);
// The last occurrence of `byte`, or NULL.
const char *span_find_last(struct span span, char byte);
// What follows the last slash.
struct span span_basename(struct span path);
// How many bytes at the end are the same.
size_t span_common_ending(struct span a, struct span b);
// A terminated copy, to be freed.
char *span_copy(struct span span);

// The `take` functions consume from the front of `rest`. Those that can fail leave it alone then.

// Up to `separator`, which is dropped; everything if there is none.
struct span span_take_until(struct span *rest, char separator);
// One line, without its LF or CRLF.
struct span span_take_line(struct span *rest);
// The next run of non-blanks; empty at the end.
struct span span_take_word(struct span *rest);
// A decimal integer with an optional sign.
bool span_take_integer(struct span *rest, int64_t *value);
// Hexadecimal digits, without a prefix.
bool span_take_hex(struct span *rest, uint64_t *value);
// A decimal number, perhaps with a fraction and exponent, times 10^`shift`. Exact; halves round up.
bool span_take_scaled(struct span *rest, int shift, int64_t *value);

// Whether the whole span is a decimal integer. If not, `value` is left alone.
bool span_to_integer(struct span span, int64_t *value);

#endif
