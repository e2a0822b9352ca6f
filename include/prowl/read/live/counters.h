// The kernel's sampling counters: one for each thread and CPU, which later threads and children inherit.
// Those of one CPU share a ring buffer. Closing them leaves the processes as they were.
#ifndef PROWL_READ_LIVE_COUNTERS_H
#define PROWL_READ_LIVE_COUNTERS_H

#include "prowl/read/input.h"
#include "prowl/read/live/refusal.h"

#include <linux/perf_event.h>

struct ring {
    VEC(int) descriptors; // the first owns the buffer
    size_t watched;       // those before it have no task left
    struct perf_event_mmap_page *page;
    uint64_t head;
};

struct counters {
    struct perf_event_attr attribute; // as far as the kernel took it
    VEC(struct ring) rings;           // by CPU
    size_t mapped_bytes;              // of each
    size_t refused_count;             // processes that were not required
};

// `on_exec` starts sampling at the next exec; else `counters_switch` does. False if stacks can't be copied
// on this machine.
bool counters_init(struct counters *counters, unsigned frequency, bool copies_stacks, bool on_exec);

// Opens them on all threads of the processes, of which the first `required` must succeed. Falls back from
// cycles to the CPU clock, and from all code to the user's.
bool counters_open(struct counters *counters, const id_vec *pids, size_t required, struct refusal *refusal);
void counters_switch(const struct counters *counters, bool on);

// Appends the records that have come. False if there were none.
bool counters_drain(struct counters *counters, byte_vec *out);
void counters_close(struct counters *counters);

#endif
