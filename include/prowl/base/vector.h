// Scanning text many bytes at a time. Each routine has a portable twin with the same results, and the best
// set that the processor can run is chosen at run time.
#ifndef PROWL_BASE_VECTOR_H
#define PROWL_BASE_VECTOR_H

#include "prowl/base/span.h"

// This many zero bytes must follow a text.
#define VECTOR_PADDING 64
// An array of sums has room for at least this many.
#define VECTOR_COLUMNS 8
// A longer number makes a line irregular, so a text under 2^32 bytes adds less than 2^62 to a sum.
#define VECTOR_MOST_DIGITS 10

// A regular line has labels and then decimal numbers, parted by single spaces. It may end after any of them,
// in LF, and a space and a CR may come before that.
struct column_rules {
    const char *first_bytes; // one of these starts it
    const char *label_bytes; // besides digits; ASCII
    const char *ignored[2];  // lines that start with these four bytes are passed over
    unsigned labels;
    unsigned numbers; // at most
};

struct column_adder;

struct column_adder *column_adder_new(const struct column_rules *rules);
void column_adder_free(struct column_adder *adder);

struct vector_routines {
    // Writes the offset of each line, after the first, that starts with a digit, and returns their count.
    // `offsets` needs room for half the text's length plus VECTOR_PADDING.
    size_t (*find_numbered_lines)(struct span text, uint32_t *offsets);
    // Adds the numbers of regular lines to `sums`, by column, and counts the lines. Returns the first other
    // line.
    const char *(*add_columns)(struct column_adder *adder, const char *line, int64_t *sums,
                               uint32_t *line_count);
};

extern const struct vector_routines vector_portable;
const struct vector_routines *vector_best(void);

#endif
