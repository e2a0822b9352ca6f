// Why the kernel would not sample a process, and what cures it. Its error numbers alone are ambiguous.
#ifndef PROWL_READ_LIVE_REFUSAL_H
#define PROWL_READ_LIVE_REFUSAL_H

#include "prowl/base/text.h"

struct refusal {
    int error;
    bool is_of_buffer; // the counter opened, but its buffer could not be mapped
    uint32_t pid;
    // What `refusal_investigate` finds:
    int64_t paranoia; // kernel.perf_event_paranoid
    bool is_filtered; // this process runs under seccomp
    bool may_sample_itself;
    int64_t owner, user; // of that process, and of this one
};

void refusal_investigate(struct refusal *refusal);
// Appends "cause; cure".
void live_refusal_explain(const struct refusal *refusal, struct text *message);

#endif
