// The half of reading `perf script` text that runs on all cores: it reduces each line of a piece to a token.
// A line's token doesn't depend on the lines around it, so a piece may start anywhere.
#ifndef PROWL_READ_SAMPLES_PERF_SCAN_H
#define PROWL_READ_SAMPLES_PERF_SCAN_H
#include "prowl/base/hash.h"
#include "prowl/base/vec.h"
#include "prowl/read/samples/perf_line.h"

// Every other token is an index into `lines`.
#define PERF_TOKEN_HEADER NO_ID

struct scanned_line {
    struct span text;
    uint64_t hash;     // `hash_span` of the text
    struct span whole; // with its line ending; empty for the frame in a header
    uint32_t follower; // the line that last came after it, or NO_ID
};

struct scanned_header {
    struct perf_header header;
    uint32_t frame; // the rest of the line in `lines`, if that is a frame; else NO_ID
};

// A zeroed scan is empty. It borrows from the piece.
struct perf_scan {
    id_vec tokens;                      // one for each line
    VEC(struct scanned_header) headers; // in order
    VEC(struct scanned_line) lines;     // the distinct ones
    struct hash_index index;
};

// Replaces the scan with that of `text`, whose lines all end in LF.
void perf_scan_piece(struct perf_scan *scan, struct span text);
void perf_scan_free(struct perf_scan *scan);

#endif
