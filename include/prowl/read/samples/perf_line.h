// The lines that `perf script` prints under and between headers. Results borrow from the line.
#ifndef PROWL_READ_SAMPLES_PERF_LINE_H
#define PROWL_READ_SAMPLES_PERF_LINE_H
#include "prowl/base/span.h"

// The columns that perf pads an address to.
enum { PERF_ADDRESS_WIDTH = 16 };

// ADDRESS SYMBOL[+0xOFFSET] [(OBJECT[+0xOFFSET])]
struct perf_frame {
    uint64_t address;
    struct span symbol, object;
    bool has_object, inlined;
    uint64_t object_offset; // 0 if not printed
};

bool perf_frame_parse(struct span line, struct perf_frame *frame);

// The frame among a header's columns, which may hold other addresses before it. Empty if there is none.
struct span perf_frame_find(struct span columns);

// A trailer is what -F adds after the frames: registers, branches, the instruction, page sizes. It follows
// the frame or its source line, or takes the place of the blank line under a call chain.
struct span perf_drop_trailer(struct span frame);
bool perf_is_trailer(struct span line);

// What `-F +srcline` prints under a frame.
struct perf_source {
    struct span file; // empty if the line is unknown
    uint32_t line;
    bool inlined;
};

bool perf_source_parse(struct span line, struct perf_source *source);

// Whether a line is a source line, or a frame with its object.
bool perf_is_stack_line(struct span line);

// Whether a line is what +srccode or +brstackinsn print about the code, which carries no cost.
bool perf_is_listing(struct span line);

static inline bool perf_may_be_header(struct span line) {
    return line.length && line.data[0] != '\t' && !span_starts_with(line, "# ") && !perf_is_listing(line);
}

// A file mapped into a process.
struct perf_mapping {
    uint64_t start, length, offset;
    struct span object, build_id;
};

// Parses the `rest` of a PERF_RECORD_MMAP or PERF_RECORD_MMAP2 line.
bool perf_mapping_parse(struct span rest, struct perf_mapping *mapping);

#endif
