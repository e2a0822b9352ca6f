#include "prowl/read/lines.h"

#include "prowl/base/limits.h"

#define READ_BYTES ((size_t)128 << 10)

// Keeps the unfinished line and reads on, in steps that grow with it. False at the end.
static bool refill(struct lines *lines) {
    size_t kept = lines->buffer.count - lines->consumed, step = MAX(kept, READ_BYTES);
    VEC_RESERVE(&lines->buffer, kept + step);
    memmove(lines->buffer.items, lines->buffer.items + lines->consumed, kept);
    size_t count = 0;
    while (!count && !input_ended(lines->reader->input)) {
        if (lines->caught_up)
            lines->caught_up(lines->context);
        count = input_read_some(lines->reader->input, lines->buffer.items + kept, step);
    }
    lines->consumed = 0;
    lines->buffer.count = kept + count;
    return count > 0;
}

bool lines_next(struct lines *lines, struct span *line) {
    if (!lines->buffer.items)
        refill(lines);
    for (bool more = true;; more = refill(lines)) {
        struct span rest = {lines->buffer.items + lines->consumed, lines->buffer.count - lines->consumed};
        *line = span_take_line(&rest);
        if (line->length > LIMIT_LINE_BYTES)
            return reader_refuse(lines->reader, lines->number + 1,
                                 "the line is longer than %zu MiB, which is the limit",
                                 LIMIT_LINE_BYTES >> 20);
        bool empty = rest.data == line->data, terminated = !empty && rest.data[-1] == '\n';
        if (terminated || (!more && !empty)) {
            lines->consumed = lines->buffer.count - rest.length;
            lines->unterminated = !terminated;
            lines->number++;
            return true;
        }
        if (!more)
            return false;
    }
}

void lines_free(struct lines *lines) {
    VEC_FREE(&lines->buffer);
}

bool lines_end_in_cr(struct span head) {
    return !span_find(head, "\n") && span_find(span_trim_end(head), "\r") &&
           !memchr(head.data, '\0', head.length);
}
