// Xdebug writes the same few records over and over, with other costs. A record's head is its text up to
// those:
// "\nfl=(2)\nfn=(3)\n7 " opens a block, and "cfl=(2)\ncfn=(5)\ncalls=1 0 0\n8 " is a call in it. The parser
// tells what each head came to, and from then on the costs behind that head are added to its site unparsed.
#ifndef PROWL_READ_CALLGRIND_REPEATS_H
#define PROWL_READ_CALLGRIND_REPEATS_H

#include "prowl/base/vector.h"
#include "prowl/read/callgrind/sums.h"

// Time and memory.
#define REPEATS_MOST_EVENTS 2

// A zeroed one knows no head.
struct repeats {
    struct record_adder adder; // a scope is a function's symbol, and a row is a site
    size_t head_count;
    id_vec offsets;
};

// Before the first record of a text, which is padded as a piece is. The heads stay known.
void repeats_begin(struct repeats *repeats, struct span text);

// Records that were taken.
struct repeated {
    const char *end;
    uint32_t line_count;
    uint32_t last_block, last; // their sites; NO_ID if there was none
};

// Adds the records from `record` on, up to the first with an unknown head. The function's own file must be in
// force, and nothing of a call or jump may be pending.
struct repeated repeats_take(struct repeats *repeats, struct sums *sums, const char *record,
                             uint32_t function);

// Notes that the record at which `repeats_take` stopped has come to `site`, unless it is of neither kind.
void repeats_learn(struct repeats *repeats, const struct sums *sums, uint32_t site);

void repeats_forget(struct repeats *repeats);
void repeats_free(struct repeats *repeats);

#endif
