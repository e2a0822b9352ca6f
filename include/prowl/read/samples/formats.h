// The formats of sampled stacks, for the table of formats.
#ifndef PROWL_READ_SAMPLES_FORMATS_H
#define PROWL_READ_SAMPLES_FORMATS_H
#include "prowl/read/reader.h"

extern const struct format perf_script_format;
extern const struct format simpleperf_binary_format;
extern const struct format simpleperf_text_format;
// These two have no signature.
extern const struct format pprof_format;
extern const struct format folded_format;

#endif
