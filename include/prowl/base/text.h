// A growable, always terminated string. A zeroed one is empty.
#ifndef PROWL_BASE_TEXT_H
#define PROWL_BASE_TEXT_H

#include "prowl/base/span.h"

#include <stdarg.h>

struct text {
    char *data; // NULL until something is added: read through `text_string`
    size_t length, capacity;
};

void text_add(struct text *text, const char *string);
void text_add_span(struct text *text, struct span span);
void text_add_char(struct text *text, char c);
void text_add_repeated(struct text *text, const char *string, size_t times);
// Appends a unit of UTF-16 as UTF-8. The second of a pair joins the first.
void text_add_utf16(struct text *text, uint16_t unit);
// Appends part of a URL with its %XX escapes decoded, but for %00.
void text_add_unescaped(struct text *text, struct span escaped);
PRINTF_LIKE(2) void text_addf(struct text *text, const char *format, ...);
void text_add_formatted(struct text *text, const char *format, va_list arguments);

// Replaces the text with a message and returns false, for `return text_fail(error, ...)`.
PRINTF_LIKE(2) bool text_fail(struct text *error, const char *format, ...);

void text_truncate(struct text *text, size_t length);
// Hands over the string, to be freed, and leaves the text empty.
char *text_release(struct text *text);
void text_free(struct text *text);

static inline void text_clear(struct text *text) {
    text_truncate(text, 0);
}

static inline const char *text_string(const struct text *text) {
    return text->data ? text->data : "";
}

static inline struct span text_span(const struct text *text) {
    return (struct span){text_string(text), text->length};
}

#endif
