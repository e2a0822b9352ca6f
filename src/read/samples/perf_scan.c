#include "prowl/read/samples/perf_scan.h"

#include "prowl/base/hash.h"
#include "prowl/read/samples/perf_line.h"

enum { BLOCK_BYTES = 16, ROUND_BYTES = 5 * BLOCK_BYTES };

static inline uint64_t word_at(const char *bytes) {
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

static inline uint64_t fold(uint64_t a, uint64_t b) {
    __uint128_t product =
        (__uint128_t)(a ^ UINT64_C(0x9e3779b97f4a7c15)) * (b ^ UINT64_C(0xd1342543de82ef95));
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

// `hash_span` is made for tables that compare their keys: a change in one word can cancel one in another.
ALWAYS_INLINE uint64_t hash_line(struct span text) {
    if (text.length < BLOCK_BYTES) {
        char block[BLOCK_BYTES] = {0};
        memcpy(block, text.data, text.length);
        return fold(word_at(block), word_at(block + 8)) + text.length;
    }
    // The last block repeats to fill a round, since a loop that ends with the line is mostly mispredicted.
    uint64_t hash = 0;
    for (size_t start = 0, last = text.length - BLOCK_BYTES; start < text.length; start += ROUND_BYTES)
#pragma GCC unroll 5
        for (size_t step = 0; step < ROUND_BYTES; step += BLOCK_BYTES) {
            const char *block = text.data + MIN(start + step, last);
            hash = fold(word_at(block), word_at(block + 8) ^ hash);
        }
    return hash + text.length;
}

static uint64_t hash_source(const struct perf_header *header) {
    uint64_t texts = fold(hash_line(header->command), hash_line(header->event));
    return fold(fold(texts + (header->period >= 0), (uint64_t)header->cpu),
                fold((uint64_t)header->pid, (uint64_t)header->tid));
}

// For a line that is not plainly a frame. Narrows `text` to what a stack needs of it.
static enum perf_line_kind classify(struct perf_scan *scan, struct span *text, struct perf_layout layout) {
    if (!span_trim_start(*text).length)
        return PERF_LINE_BLANK;
    struct perf_header header;
    if (perf_may_be_header(*text) && perf_header_parse(*text, layout, &header)) {
        if (span_is(header.event, "metric")) // of the samples above it
            return PERF_LINE_LISTING;
        VEC_PUSH(&scan->headers, (struct scanned_header){header, hash_source(&header)});
        *text = header.frame;
        return PERF_LINE_HEADER;
    }
    if (perf_is_listing(*text))
        return PERF_LINE_LISTING;
    if (text->data[0] == '\t')
        return PERF_LINE_OTHER;
    if (perf_is_trailer(*text))
        return PERF_LINE_TRAILER;
    struct perf_source source;
    struct span kept = perf_drop_trailer(*text);
    if (perf_source_parse(kept, &source))
        *text = kept;
    return PERF_LINE_OTHER;
}

// The last line of the scan ends a chain.
static void hash_chain(struct perf_scan *scan) {
    uint64_t hash = 0;
    for (struct scanned_line *line = VEC_LAST(&scan->lines);
         line != scan->lines.items && line[-1].kind == PERF_LINE_OTHER; line--)
        line[-1].chain_hash = hash = fold(line[-1].hash, hash);
}

ALWAYS_INLINE void add_line(struct perf_scan *scan, struct span text, enum perf_line_kind kind) {
    uint64_t hash = text.length ? hash_line(text) : 0;
    VEC_PUSH(&scan->lines, (struct scanned_line){text.data, (uint32_t)text.length, kind, hash, 0});
}

void perf_scan_piece(struct perf_scan *scan, struct span text, struct perf_layout layout) {
    scan->lines.count = scan->headers.count = 0;
    for (const char *at = text.data, *end = span_end(text); at != end;) {
        const char *newline = memchr(at, '\n', (size_t)(end - at));
        if (*at == '\t' && newline[-1] == ')') {
            add_line(scan, span_between(at, newline), PERF_LINE_OTHER);
            at = newline + 1;
            continue;
        }
        struct span line = span_between(at, newline);
        at = newline + 1;
        span_drop_suffix(&line, "\r");
        enum perf_line_kind kind = line.length ? classify(scan, &line, layout) : PERF_LINE_BLANK;
        add_line(scan, line, kind);
        if (kind == PERF_LINE_BLANK || kind == PERF_LINE_TRAILER)
            hash_chain(scan);
    }
}

void perf_scan_free(struct perf_scan *scan) {
    VEC_FREE(&scan->lines);
    VEC_FREE(&scan->headers);
}
