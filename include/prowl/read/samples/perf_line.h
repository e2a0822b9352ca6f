// The kinds of line that `perf script` prints. Results borrow from the line.
#ifndef PROWL_READ_SAMPLES_PERF_LINE_H
#define PROWL_READ_SAMPLES_PERF_LINE_H
#include "prowl/base/span.h"

// COMM [PID/]TID [[CPU]] [SECONDS.FRACTION: [PERIOD]] [EVENT:] [REST]
struct perf_header {
    struct span command;
    int64_t pid, tid, cpu; // -1 if not printed
    bool timed;
    int64_t time;      // nanoseconds, within LIMIT_TIME
    int64_t period;    // -1 if not printed
    struct span event; // as printed, without the final colon; may be empty
    struct span rest;  // a frame or a tracepoint's text, trimmed; all of a PERF_RECORD_… line's text
};

bool perf_header_parse(struct span line, struct perf_header *header);

// ADDRESS SYMBOL[+0xOFFSET] [(OBJECT[+0xOFFSET])]
struct perf_frame {
    uint64_t address;
    struct span symbol, object;
    bool has_object, inlined;
    uint64_t object_offset; // 0 if not printed
};

bool perf_frame_parse(struct span line, struct perf_frame *frame);

// What `-F +srcline` prints under a frame.
struct perf_source {
    struct span file; // empty if the line is unknown
    uint32_t line;
    bool inlined;
};

bool perf_source_parse(struct span line, struct perf_source *source);

// A file mapped into a process.
struct perf_mapping {
    uint64_t start, length, offset;
    struct span object;
};

// Parses the `rest` of a PERF_RECORD_MMAP or PERF_RECORD_MMAP2 line.
bool perf_mapping_parse(struct span rest, struct perf_mapping *mapping);

#endif
