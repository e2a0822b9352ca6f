// Xdebug writes the same few records over and over, with other costs. A record's head is its text up to
// those:
// "\nfl=(2)\nfn=(3)\n7 " opens a block, and "cfl=(2)\ncfn=(5)\ncalls=1 0 0\n8 " is a call in it. The parser
// tells what each head came to, and from then on the costs behind that head are added to its site unparsed.
#ifndef PROWL_READ_CALLGRIND_REPEATS_H
#define PROWL_READ_CALLGRIND_REPEATS_H

#include "prowl/read/callgrind/sums.h"

// Time and memory.
#define REPEATS_MOST_EVENTS 2

// One cache line. The text is three runs of 16 bytes, which may overlap.
struct known_head {
    char text[3][16];
    uint64_t function_and_file;
    uint32_t site, length;
};

// A zeroed one knows no head.
struct repeats {
    VEC(struct known_head) heads;
    struct hash_index index;
    const char *text;
    id_vec cost_lines; // their offsets in the text
    size_t next_cost_line;
    uint64_t block_hash; // of the latest block's head, which the hash of a call starts from
};

// Before the first record of a text, which is padded as a piece is. The heads stay known.
void repeats_begin(struct repeats *repeats, struct span text);

// Records that were taken.
struct repeated {
    const char *end;
    uint32_t line_count;
    uint32_t last_block, last; // their sites; NO_ID if there was none
};

// Adds the records from `record` on, up to the first with an unknown head. `in` has the function and file in
// force; nothing of a call or jump may be pending.
struct repeated repeats_take(struct repeats *repeats, struct sums *sums, const char *record,
                             struct packed_names in);

// Notes that the record at which `repeats_take` stopped has come to `site`, unless it is of neither kind.
void repeats_learn(struct repeats *repeats, const struct sums *sums, struct span record, uint32_t site);

void repeats_forget(struct repeats *repeats);
void repeats_free(struct repeats *repeats);

#endif
