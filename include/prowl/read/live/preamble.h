// The records with which a stream of perf.data begins: what is sampled, and all that was so before the
// kernel began to report changes. Each function appends to `out`.
#ifndef PROWL_READ_LIVE_PREAMBLE_H
#define PROWL_READ_LIVE_PREAMBLE_H

#include "prowl/read/input.h"

#include <linux/perf_event.h>

// The pipe's header, the event, the machine and the command line.
void preamble_add_header(byte_vec *out, const struct perf_event_attr *attribute, struct span command);
// What to write over the start of that, once a file of `size` bytes is whole: `perf report` gives no
// inclusive costs for a saved pipe.
void preamble_add_file_header(byte_vec *out, const struct perf_event_attr *attribute, uint64_t size);
// Where the kernel and its modules are.
void preamble_add_kernel(byte_vec *out);
// The names and mappings of these processes, and with `wants_data` of their files' data too. List them once
// the counters are enabled, so that no change is missed.
void preamble_add_processes(byte_vec *out, const id_vec *pids, bool wants_data);

#endif
