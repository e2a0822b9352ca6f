// Turns the scanned lines of `perf script` text into samples, in file order.
#ifndef PROWL_READ_SAMPLES_PERF_SAMPLES_H
#define PROWL_READ_SAMPLES_PERF_SAMPLES_H
#include "prowl/read/reader.h"
#include "prowl/read/samples/perf_scan.h"

struct perf_samples *perf_samples_new(struct reader *reader, struct perf_layout layout);

// `unterminated` says that the input ends with the scan's last line, which had no newline.
void perf_samples_add(struct perf_samples *samples, const struct perf_scan *scan, bool unterminated);

void perf_samples_publish(struct perf_samples *samples);

// Also frees `samples`.
void perf_samples_finish(struct perf_samples *samples);

#endif
