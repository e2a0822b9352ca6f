// The half of reading `perf script` text that runs on all cores: it reduces each line of a piece to a token.
// A line's token doesn't depend on the lines around it, so a piece may start anywhere.
#ifndef PROWL_READ_SAMPLES_PERF_SCAN_H
#define PROWL_READ_SAMPLES_PERF_SCAN_H
#include "prowl/base/strings.h"
#include "prowl/read/samples/perf_line.h"

// Tokens. Any other is the id in `lines` of the line's text, which is 0 for an empty line.
#define PERF_TOKEN_HEADER NO_ID

struct scanned_header {
    struct perf_header header;
    string_id frame; // the rest of the line in `lines`, if that is a frame; else 0
};

// A zeroed scan is empty.
struct perf_scan {
    id_vec tokens;                      // one for each line
    VEC(struct scanned_header) headers; // in order; they borrow from the piece
    // Few frames are distinct, so these two are kept from piece to piece.
    struct strings lines;
    id_vec meanings; // by id in `lines`: 0 until the scan's user stores something
};

// Replaces the tokens with those of `text`, whose lines all end in LF.
void perf_scan_piece(struct perf_scan *scan, struct span text);
void perf_scan_free(struct perf_scan *scan);

#endif
