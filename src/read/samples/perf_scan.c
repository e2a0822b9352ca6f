#include "prowl/read/samples/perf_scan.h"

static uint32_t intern_line(struct perf_scan *scan, struct span text, struct span whole) {
    uint64_t hash = hash_span(text);
    struct hash_probe probe = hash_index_probe(&scan->index, hash);
    for (uint32_t id; (id = hash_probe_next(&probe)) != NO_ID;)
        if (span_equals(scan->lines.items[id].text, text))
            return id;
    uint32_t id = (uint32_t)scan->lines.count;
    hash_index_add(&scan->index, hash, id);
    VEC_PUSH(&scan->lines, (struct scanned_line){text, hash, whole, NO_ID});
    return id;
}

// A thread's name may start with '#' too.
static bool is_header(struct span line, struct perf_header *header) {
    return line.length && line.data[0] != '\t' && !span_starts_with(line, "# ") &&
           perf_header_parse(line, header) && (header->timed || line.data[0] != '#');
}

static uint32_t take_line(struct perf_scan *scan, struct span *rest) {
    struct span line = span_take_line(rest);
    struct scanned_header scanned;
    if (!is_header(line, &scanned.header))
        return intern_line(scan, line, span_between(line.data, rest->data));
    struct perf_frame frame;
    struct span tail = scanned.header.rest;
    bool has_frame =
        tail.length && perf_frame_parse(tail, &frame) && (frame.has_object || frame.symbol.length);
    scanned.frame = has_frame ? intern_line(scan, tail, SPAN("")) : NO_ID;
    VEC_PUSH(&scan->headers, scanned);
    return PERF_TOKEN_HEADER;
}

// A frame mostly has the caller that it had last time, and one comparison shows if it does.
static uint32_t take_follower(struct perf_scan *scan, uint32_t previous, struct span *rest) {
    uint32_t guess = scan->lines.items[previous].follower;
    struct span whole = guess == NO_ID ? SPAN("") : scan->lines.items[guess].whole;
    if (whole.length && whole.length <= rest->length && memcmp(whole.data, rest->data, whole.length) == 0) {
        *rest = span_from(*rest, whole.length);
        return guess;
    }
    uint32_t token = take_line(scan, rest);
    scan->lines.items[previous].follower = token;
    return token;
}

void perf_scan_piece(struct perf_scan *scan, struct span text) {
    size_t expected = scan->lines.count;
    hash_index_free(&scan->index);
    hash_index_reserve(&scan->index, 2 * expected);
    scan->tokens.count = scan->headers.count = scan->lines.count = 0;
    for (uint32_t token = PERF_TOKEN_HEADER; text.length;) {
        token = token == PERF_TOKEN_HEADER ? take_line(scan, &text) : take_follower(scan, token, &text);
        VEC_PUSH(&scan->tokens, token);
    }
}

void perf_scan_free(struct perf_scan *scan) {
    VEC_FREE(&scan->tokens);
    VEC_FREE(&scan->headers);
    VEC_FREE(&scan->lines);
    hash_index_free(&scan->index);
}
