// Scans eight bytes at a time. The text must be followed by eight zeros.
#ifndef PROWL_READ_JSON_WORDS_H
#define PROWL_READ_JSON_WORDS_H
#include "prowl/base/span.h"

#include <endian.h>

#define EACH_BYTE(value) (UINT64_C(0x0101010101010101) * (value))

ALWAYS_INLINE uint64_t word_load(const char *at) {
    uint64_t word;
    memcpy(&word, at, sizeof word);
    return le64toh(word);
}

// The first quote, backslash or control character. Flipping bit 1 puts the quote just after the controls.
ALWAYS_INLINE const char *find_special(const char *at) {
    for (;; at += sizeof(uint64_t)) {
        uint64_t word = word_load(at);
        uint64_t below =
            ((word ^ EACH_BYTE(2)) - EACH_BYTE(0x21)) | ((word ^ EACH_BYTE('\\')) - EACH_BYTE(1));
        if (below & ~word & EACH_BYTE(0x80))
            return at + (unsigned)__builtin_ctzll(below & ~word & EACH_BYTE(0x80)) / 8;
    }
}

static const uint32_t powers_of_ten[] = {1, 10, 100, 1000, 10000, 100000, 1000000, 10000000, 100000000};

// Appends up to eight decimal digits to a number, and returns how many there were.
ALWAYS_INLINE unsigned append_digits(const char *at, uint64_t *number) {
    uint64_t word = word_load(at) ^ EACH_BYTE('0');
    uint64_t others = (word | (word + EACH_BYTE(0x80 - 10))) & EACH_BYTE(0x80);
    unsigned count = others ? (unsigned)__builtin_ctzll(others) / 8 : 8;
    if (!count)
        return 0;
    // Neighbours join to pairs, fours and eight.
    word <<= 64 - 8 * count;
    word = (word * (10 << 8 | 1)) >> 8 & UINT64_C(0x00ff00ff00ff00ff);
    word = (word * (100 << 16 | 1)) >> 16 & UINT64_C(0x0000ffff0000ffff);
    *number = *number * powers_of_ten[count] + ((word * (UINT64_C(10000) << 32 | 1)) >> 32);
    return count;
}

#endif
