// The half of reading `perf script` text that runs on all cores: it parses headers and hashes all other
// lines. What a line is doesn't depend on the lines around it, so a piece may start anywhere.
//
// From here on a line, or a run of lines, is known by its 64-bit hash alone, and its text is not compared or
// kept. Among ten million distinct ones, the odds that two are confused are 1 in 400,000.
#ifndef PROWL_READ_SAMPLES_PERF_SCAN_H
#define PROWL_READ_SAMPLES_PERF_SCAN_H
#include "prowl/base/vec.h"
#include "prowl/read/samples/perf_header.h"

enum perf_line_kind {
    PERF_LINE_OTHER,
    PERF_LINE_HEADER,
    PERF_LINE_BLANK,
    PERF_LINE_TRAILER,
    PERF_LINE_LISTING
};

struct scanned_line {
    const char *text; // without a trailer; of a header, its frame
    uint32_t length;
    enum perf_line_kind kind;
    uint64_t hash;
    // Of this line and all under it in its call chain; 0 unless the piece shows the chain's end.
    uint64_t chain_hash;
};

struct scanned_header {
    struct perf_header fields;
    uint64_t source_hash; // of the thread, its name, the CPU and the event
};

// A zeroed scan is empty. It borrows from the piece.
struct perf_scan {
    VEC(struct scanned_line) lines;
    VEC(struct scanned_header) headers;
};

// Replaces the scan with that of `text`, whose lines all end in LF.
void perf_scan_piece(struct perf_scan *scan, struct span text, struct perf_layout layout);
void perf_scan_free(struct perf_scan *scan);

static inline struct span scanned_text(const struct scanned_line *line) {
    return (struct span){line->text, line->length};
}

#endif
