// The header lines of a Callgrind file, and the parts that they open and close.
#ifndef PROWL_READ_CALLGRIND_DUMP_H
#define PROWL_READ_CALLGRIND_DUMP_H

#include "prowl/model/graph.h"
#include "prowl/read/callgrind/body.h"
#include "prowl/read/callgrind/event_notes.h"
#include "prowl/read/callgrind/name_table.h"

enum producer { PRODUCER_OTHER, PRODUCER_CALLGRIND, PRODUCER_CACHEGRIND, PRODUCER_XDEBUG };

// The part being read.
struct dump {
    struct part part; // has a graph from its `events:` on
    struct sums sums;
    struct text description;
    unsigned keys_seen;
    int64_t stated_total; // of the first event, by `summary:` or `totals:`
    bool has_body, has_trailer, has_skipped_lines;
    bool disowns_counts; // an export of samples says that its call counts are made up
};

struct dump_file {
    struct reader *reader;
    struct dump dump;
    struct body_state state; // after the last line merged
    struct name_table names;
    enum producer producer;
    event_notes event_notes;
    bool has_other_headers; // than those that Cachegrind starts with
    bool unterminated;      // the input has ended without a newline
};

void dump_file_begin(struct dump_file *file, struct reader *reader);
// Takes in a "key: value" line.
void dump_file_add_header(struct dump_file *file, struct span line, uint64_t line_number);
// Shows the whole dumps so far, and Xdebug's open one, which is in order of time. Any other is in order of
// name or address, so a part of it would mislead.
void dump_file_publish(struct dump_file *file);
// Adds the last part to the profile, and frees the rest.
void dump_file_end(struct dump_file *file, uint64_t line_count);

#endif
