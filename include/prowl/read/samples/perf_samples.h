// Turns the tokens of `perf script` text into samples, in file order.
#ifndef PROWL_READ_SAMPLES_PERF_SAMPLES_H
#define PROWL_READ_SAMPLES_PERF_SAMPLES_H
#include "prowl/read/samples/perf_stack.h"
#include "prowl/read/samples/sampling.h"
#include "prowl/read/sched/sched.h"

enum phase {
    BETWEEN_SAMPLES,
    AFTER_HEADER,
    IN_CHAIN,
    SKIPPING, // the frames of a damaged sample
};

struct open_sample {
    uint64_t line;
    struct perf_header header; // its texts are gone with their piece, but for the two below
    struct text command, event;
    uint64_t spacing; // blank lines under the header; as many between its frames don't end it
    bool interrupted; // by a stray line, which does harm only if frames follow
};

struct perf_samples {
    struct sampling sampling;
    struct perf_stack stack;
    struct sched *sched;
    id_vec line_ids; // in `stack`, by scanned line of the piece being merged
    uint64_t line;
    uint64_t blanks; // lines since the last header or frame
    enum phase phase;
    struct open_sample sample;
    struct text last_event_name; // as printed
    uint32_t last_event, main_event;
    bool untimed;      // the first sample had no time, so none may
    bool unterminated; // this line is the last, and had no newline
    bool has_frames, has_blank_after_chain;
    size_t lost_stacks;
    bool estimates_total; // the input's size is unknown, so progress goes by the samples' times
    uint64_t done_before;
    int64_t stated_first, stated_last;
};

void perf_samples_add(struct perf_samples *script, const struct perf_scan *scan, bool unterminated);
void perf_samples_finish(struct perf_samples *script);

#endif
