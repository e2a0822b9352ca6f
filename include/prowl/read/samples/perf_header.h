// The line that starts a sample in `perf script` text. -F may leave out any field:
//
//     COMM PID/TID [CPU] MISC DATE-AND-TIME SECONDS.FRACTION: PERIOD EVENT: DATA FRAME TRAILER
//
// COMM may hold anything, so the fields are found from an anchor: the time, else the event, else the frame.
#ifndef PROWL_READ_SAMPLES_PERF_HEADER_H
#define PROWL_READ_SAMPLES_PERF_HEADER_H
#include "prowl/base/span.h"

// The spans borrow from the line, and may be empty.
struct perf_header {
    struct span command;
    int64_t pid, tid, cpu; // -1 if not printed
    bool has_thread, timed;
    bool is_record;    // no sample, but a PERF_RECORD_… line
    int64_t time;      // nanoseconds within LIMIT_TIME, or SAMPLE_NO_TIME
    int64_t period;    // -1 if not printed
    struct span event; // as printed, without the final colon
    struct span rest;  // all after the event, trimmed
    struct span frame; // in `rest`; only a sample without a call chain has one
};

// What the first samples of a file show about its -F list. A zeroed layout lets almost any line be a header.
struct perf_layout {
    bool timed, has_events; // a line without them is then no header
    bool lacks_threads;     // so a short number is the end of COMM
    bool lacks_headers;     // call chains stand alone
};

// False if `head` is not the start of perf's text.
bool perf_layout_find(struct span head, struct perf_layout *layout);

bool perf_header_parse(struct span line, struct perf_layout layout, struct perf_header *header);

#endif
