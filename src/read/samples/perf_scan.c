#include "prowl/read/samples/perf_scan.h"

// Bounds the memory of each thread.
enum { MOST_KEPT_LINES = 1 << 15 };

static uint32_t scan_line(struct perf_scan *scan, struct span line) {
    struct scanned_header scanned = {0};
    if (!line.length || line.data[0] == '\t' || !perf_header_parse(line, &scanned.header) ||
        (line.data[0] == '#' && (!scanned.header.timed || span_starts_with(line, "# "))))
        return strings_intern(&scan->lines, line);
    struct perf_frame frame;
    if (perf_frame_parse(scanned.header.rest, &frame) && (frame.has_object || frame.symbol.length))
        scanned.frame = strings_intern(&scan->lines, scanned.header.rest);
    VEC_PUSH(&scan->headers, scanned);
    return PERF_TOKEN_HEADER;
}

void perf_scan_piece(struct perf_scan *scan, struct span text) {
    if (strings_count(&scan->lines) > MOST_KEPT_LINES) {
        strings_free(&scan->lines);
        scan->meanings.count = 0;
    }
    scan->tokens.count = scan->headers.count = 0;
    while (text.length) {
        uint32_t token = scan_line(scan, span_take_line(&text));
        VEC_PUSH(&scan->tokens, token);
    }
    VEC_RESIZE(&scan->meanings, strings_count(&scan->lines));
}

void perf_scan_free(struct perf_scan *scan) {
    VEC_FREE(&scan->tokens);
    VEC_FREE(&scan->headers);
    strings_free(&scan->lines);
    VEC_FREE(&scan->meanings);
}
