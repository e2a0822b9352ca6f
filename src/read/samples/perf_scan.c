#include "prowl/read/samples/perf_scan.h"

#include "prowl/base/hash.h"
#include "prowl/read/samples/perf_line.h"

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
static inline uint64_t hash_line(struct span text) {
    char short_text[16] = {0};
    const char *at = text.data, *last = short_text;
    uint64_t hash = 0;
    if (text.length < sizeof short_text) {
        memcpy(short_text, text.data, text.length);
    } else {
        for (last = span_end(text) - 16; at < last; at += 16)
            hash = fold(word_at(at), word_at(at + 8) ^ hash);
    }
    return fold(word_at(last), word_at(last + 8) ^ hash) + text.length;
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

void perf_scan_piece(struct perf_scan *scan, struct span text, struct perf_layout layout) {
    scan->lines.count = scan->headers.count = 0;
    for (const char *at = text.data, *end = span_end(text); at != end;) {
        struct span line = span_between(at, memchr(at, '\n', (size_t)(end - at)));
        at = span_end(line) + 1;
        span_drop_suffix(&line, "\r");
        bool is_frame = span_starts_with(line, "\t") && span_ends_with(line, ")");
        enum perf_line_kind kind = is_frame       ? PERF_LINE_OTHER
                                   : !line.length ? PERF_LINE_BLANK
                                                  : classify(scan, &line, layout);
        VEC_PUSH(&scan->lines, (struct scanned_line){line.data, (uint32_t)line.length, kind,
                                                     line.length ? hash_line(line) : 0, 0});
        if (kind == PERF_LINE_BLANK || kind == PERF_LINE_TRAILER)
            hash_chain(scan);
    }
}

void perf_scan_free(struct perf_scan *scan) {
    VEC_FREE(&scan->lines);
    VEC_FREE(&scan->headers);
}
