#include "prowl/base/text.h"

#include "prowl/base/vec.h"

#include <stdio.h>

// Lengthens the text and returns where the new bytes go.
static char *extend(struct text *text, size_t count) {
    text->data = vec_reserve(text->data, &text->capacity, text->length + count + 1, 1);
    text->length += count;
    text->data[text->length] = '\0';
    return text->data + text->length - count;
}

void text_add_span(struct text *text, struct span span) {
    if (span.length)
        memcpy(extend(text, span.length), span.data, span.length);
}

void text_add(struct text *text, const char *string) {
    text_add_span(text, span_of(string));
}

void text_add_char(struct text *text, char c) {
    *extend(text, 1) = c;
}

void text_add_repeated(struct text *text, const char *string, size_t times) {
    for (struct span span = span_of(string); times > 0; times--)
        text_add_span(text, span);
}

void text_add_utf16(struct text *text, uint16_t unit) {
    static const unsigned leads[] = {0, 0xc0, 0xe0, 0xf0};
    uint32_t point = unit;
    const char *last = text->length >= 3 ? text->data + text->length - 3 : "";
    if (unit >> 10 == 0xdc00 >> 10 && last[0] == '\xed' && (last[1] & 0xf0) == 0xa0) {
        point = 0x10000 + (uint32_t)((last[1] & 0xf) << 16 | (last[2] & 0x3f) << 10 | (unit & 0x3ff));
        text_truncate(text, text->length - 3);
    }
    int more = (point > 0x7f) + (point > 0x7ff) + (point > 0xffff);
    text_add_char(text, (char)(leads[more] | point >> 6 * more));
    while (more-- > 0)
        text_add_char(text, (char)(0x80 | (point >> 6 * more & 0x3f)));
}

void text_add_unescaped(struct text *text, struct span escaped) {
    while (escaped.length) {
        const char *at = escaped.data;
        bool is_escape =
            escaped.length >= 3 && at[0] == '%' && hex_digit(at[1]) >= 0 && hex_digit(at[2]) >= 0;
        int code = is_escape ? hex_digit(at[1]) * 16 + hex_digit(at[2]) : 0;
        text_add_char(text, (char)(code ? code : *at));
        escaped = span_from(escaped, code ? 3 : 1);
    }
}

void text_add_formatted(struct text *text, const char *format, va_list arguments) {
    va_list measured;
    va_copy(measured, arguments);
    int length = vsnprintf(NULL, 0, format, measured);
    va_end(measured);
    if (length > 0)
        vsnprintf(extend(text, (size_t)length), (size_t)length + 1, format, arguments);
}

void text_addf(struct text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    text_add_formatted(text, format, arguments);
    va_end(arguments);
}

bool text_fail(struct text *error, const char *format, ...) {
    text_clear(error);
    va_list arguments;
    va_start(arguments, format);
    text_add_formatted(error, format, arguments);
    va_end(arguments);
    return false;
}

void text_truncate(struct text *text, size_t length) {
    if (length < text->length) {
        text->length = length;
        text->data[length] = '\0';
    }
}

char *text_release(struct text *text) {
    char *string = text->data ? text->data : alloc_string("");
    *text = (struct text){0};
    return string;
}

void text_free(struct text *text) {
    free(text->data);
    *text = (struct text){0};
}
