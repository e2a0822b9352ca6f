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
    const char *label_bytes; // besides digits; ASCII, and quickest if their low four bits differ
    const char *ignored[2];  // lines that start with these four bytes are passed over
    unsigned labels;
    unsigned numbers; // at most
};

struct column_adder;

struct column_adder *column_adder_new(const struct column_rules *rules);
void column_adder_free(struct column_adder *adder);

// A record is a head of 16 to 48 bytes, and one or two numbers of up to 8 digits that end its last line. That
// line is its first to start with a digit, and the head takes in those digits and a space. A head that starts
// with an empty line opens a scope; any other has 24 bytes or more, and is known only within one.
struct known_head {
    char first[32], last[16];
    uint32_t within, scope; // the scope that it needs, or 0; that after it
    uint32_t row;
    uint32_t length : 8, hash : 24; // the length is 0 in a free slot
};

struct record_adder {
    struct known_head *heads; // a hash table with a free slot; each set of routines hashes in its own way
    uint32_t mask, numbers;
    int64_t *rows; // each has a count of records within a scope, and a sum for each number
    bool *added;   // by row
    const char *text;
    const uint32_t *offsets, *offsets_end; // of the numbered lines from `record` on
    const char *record;
    uint32_t scope, scope_hash;
    // The last heads that were taken; left alone if there was none.
    const struct known_head *last, *last_opener;
    // If it stopped at an unknown head: a free slot that lacks only `scope`, `row` and this length. Else left
    // alone.
    struct known_head *unknown;
    uint8_t unknown_length;
};

struct vector_routines {
    // Writes the offset of each line, after the first, that starts with a digit, and returns their count.
    // `offsets` needs room for half the text's length plus VECTOR_PADDING.
    size_t (*find_numbered_lines)(struct span text, uint32_t *offsets);
    // Adds the numbers of records with known heads to their rows, and stops at the first other record.
    void (*add_records)(struct record_adder *adder);
    // Adds the numbers of regular lines to `sums`, by column, and counts the lines. Returns the first other
    // line.
    const char *(*add_columns)(struct column_adder *adder, const char *line, int64_t *sums,
                               uint32_t *line_count);
};

extern const struct vector_routines vector_portable;
const struct vector_routines *vector_best(void);

#endif
