// Reads an input line by line, on one thread.
#ifndef PROWL_READ_LINES_H
#define PROWL_READ_LINES_H

#include "prowl/read/reader.h"

// Start one as `{.reader = reader}`.
struct lines {
    struct reader *reader;
    // May be NULL. Called before more is read, and every 50 ms while a pipe is silent: the place to publish.
    void (*caught_up)(void *context);
    void *context;
    uint64_t number;   // of the line last returned
    bool unterminated; // that line had no newline, so the file may be cut
    VEC(char) buffer;
    size_t consumed;
};

// The next line, without LF or CRLF, valid until the next call. False at the end, or after refusing a
// line longer than LIMIT_LINE_BYTES.
bool lines_next(struct lines *lines, struct span *line);
void lines_free(struct lines *lines);

// Whether text has several lines and only CR ends them, so that it would be read as one.
bool lines_end_in_cr(struct span head);

// For parsers that know only where they are. Start one at a text's first byte and line.
struct line_counter {
    const char *counted; // newlines are counted up to here,
    uint64_t line;       // which is on this line
};

// The line of a place in the text. Places must not go back.
static inline uint64_t line_counter_at(struct line_counter *counter, const char *place) {
    while (counter->counted < place) {
        const char *newline = memchr(counter->counted, '\n', (size_t)(place - counter->counted));
        counter->line += newline != NULL;
        counter->counted = newline ? newline + 1 : place;
    }
    return counter->line;
}

#endif
