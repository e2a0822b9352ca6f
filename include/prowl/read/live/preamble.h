// The records with which a stream of perf.data begins: what is sampled, and all that was so before the
// kernel began to report changes. Each function appends to `out`.
#ifndef PROWL_READ_LIVE_PREAMBLE_H
#define PROWL_READ_LIVE_PREAMBLE_H

#include "prowl/read/live/counters.h"

// The pipe's header, the event, the machine and the command line.
void preamble_add_header(byte_vec *out, const struct perf_event_attr *attribute, struct span command);
// Where the kernel and its modules are.
void preamble_add_kernel(byte_vec *out);
// The names and mappings of the sampled threads. Enable the counters first, so that no change is missed.
void preamble_add_threads(byte_vec *out, const struct counters *counters);

#endif
