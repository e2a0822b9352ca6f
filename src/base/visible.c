#include "prowl/base/visible.h"

#include <wchar.h>

// Not mbrtowc: reports must be valid UTF-8 even where no UTF-8 locale exists.
int32_t visible_take(struct span *rest) {
    static const int32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)rest->data;
    struct span whole = *rest;
    *rest = span_from(whole, 1);
    if (bytes[0] < 0x80)
        return bytes[0];
    size_t length = 2 + (size_t)(bytes[0] >= 0xe0) + (size_t)(bytes[0] >= 0xf0);
    if (bytes[0] < 0xc2 || bytes[0] > 0xf4 || length > whole.length)
        return -1;
    int32_t code = bytes[0] & (0x7f >> length);
    for (size_t i = 1; i < length; i++) {
        if (!continues_character(whole.data[i]))
            return -1;
        code = code << 6 | (bytes[i] & 0x3f);
    }
    if (code < least[length] || code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff))
        return -1;
    *rest = span_from(whole, length);
    return code;
}

static bool is_showable(int32_t code, enum charset charset) {
    bool moves_text = (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
    if (code < 0xa0 || moves_text || charset == CHARSET_ASCII)
        return false;
    return charset == CHARSET_UTF8 || wcwidth((wchar_t)code) >= 0;
}

static void add_escape(struct text *out, int32_t code, char first_byte) {
    if (code == '\n')
        text_add(out, "\\n");
    else if (code == '\t')
        text_add(out, "\\t");
    else if (code == '\r')
        text_add(out, "\\r");
    else if (code < 0x80)
        text_addf(out, "\\x%02x", (unsigned char)first_byte);
    else
        text_addf(out, "\\u{%04x}", (unsigned)code);
}

void visible_add(struct text *out, struct span raw, enum charset charset) {
    while (raw.length) {
        size_t plain = 0;
        while (plain < raw.length && raw.data[plain] >= ' ' && raw.data[plain] <= '~')
            plain++;
        text_add_span(out, (struct span){raw.data, plain});
        raw = span_from(raw, plain);
        if (!raw.length)
            break;
        const char *start = raw.data;
        int32_t code = visible_take(&raw);
        if (is_showable(code, charset))
            text_add_span(out, span_between(start, raw.data));
        else
            add_escape(out, code, *start);
    }
}

static size_t take_width(struct span *rest) {
    int32_t code = visible_take(rest);
    int width = code < 0x80 ? 1 : wcwidth((wchar_t)code);
    return width < 0 ? 1 : (size_t)width;
}

size_t visible_width(struct span shown) {
    size_t width = 0;
    while (shown.length)
        width += take_width(&shown);
    return width;
}

struct span visible_head(struct span shown, size_t width) {
    struct span rest = shown;
    for (size_t used = 0; rest.length;) {
        const char *start = rest.data;
        used += take_width(&rest);
        if (used > width)
            return span_between(shown.data, start);
    }
    return shown;
}

struct span visible_tail(struct span shown, size_t width) {
    size_t left = visible_width(shown);
    if (left <= width)
        return shown;
    while (shown.length) {
        struct span rest = shown;
        size_t first = take_width(&rest);
        // A combining mark leaves with the character before it.
        if (left <= width && first > 0)
            break;
        left -= first;
        shown = rest;
    }
    return shown;
}
