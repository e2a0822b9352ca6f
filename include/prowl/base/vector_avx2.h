// The routines of vector.h for x86-64, and what they share with their portable twins. Only those two use
// this.
#ifndef PROWL_BASE_VECTOR_AVX2_H
#define PROWL_BASE_VECTOR_AVX2_H

#include "prowl/base/alloc.h"
#include "prowl/base/vector.h"

#include <endian.h>

// They need AVX2 and BMI2.
extern const struct vector_routines vector_avx2;

// The numbers of most lines fit in a window of 16 bytes. Where its spaces and its end lie is its shape.
enum { WINDOW = 16, SHAPES = 2 << WINDOW, LANE_DIGITS = 4, NO_BYTE = 0x80 };

// More than there are without two spaces in a row.
enum { REGULAR_SHAPES = 8192 };

// For one shape: where in the window the last four digits of each number are, and the four before them.
struct gathering {
    uint8_t digits[2][VECTOR_COLUMNS * LANE_DIGITS];
};

struct column_adder {
    struct column_rules rules;
    bool starts_line[256], in_label[256];
    uint32_t ignored[2];
    // Vectors that a loop keeps in registers. Given constants, GCC would make them anew for every line.
    char labels_by_low_half[16], zeros[16], nines[16];
    uint16_t shape_count;
    uint16_t of_shape[SHAPES]; // its place in `gatherings`; 0 until a regular line has had it
    _Alignas(64) struct gathering gatherings[REGULAR_SHAPES];
};

enum { SHORTEST_HEAD = 16, LONGEST_HEAD = 48 };

// From LONGEST_HEAD less N on, a mask for the first N bytes.
static const int8_t keep_first[LONGEST_HEAD + 32] = {[0 ... LONGEST_HEAD - 1] = -1};

// Eight bytes, the first in the lowest place.
static inline uint64_t word_at(const char *at) {
    uint64_t word;
    memcpy(&word, at, sizeof word);
    return le64toh(word);
}

// All ones for a head that needs a scope.
ALWAYS_INLINE uint64_t scope_mask(const char *head) {
    return (uint64_t)(((int64_t)' ' - (uint8_t)*head) >> 63);
}

// A shorter one would be hashed with bytes that follow it.
ALWAYS_INLINE bool is_head(const char *head, size_t length) {
    return length >= SHORTEST_HEAD + (8 & scope_mask(head)) && length <= LONGEST_HEAD;
}

ALWAYS_INLINE bool is_ignored(const struct column_adder *adder, const char *line) {
    uint32_t start;
    memcpy(&start, line, sizeof start);
    return (start == adder->ignored[0]) | (start == adder->ignored[1]);
}

// One line of the portable `add_columns`. Returns the next, or NULL if this one is neither regular nor
// ignored.
const char *column_adder_pass_line(const struct column_adder *adder, const char *line, int64_t *sums);

#endif
