// Reads an input line by line, on one thread.
#ifndef PROWL_READ_LINES_H
#define PROWL_READ_LINES_H

#include "prowl/read/reader.h"

// Start one as `{.reader = reader}`.
struct lines {
    struct reader *reader;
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

#endif
