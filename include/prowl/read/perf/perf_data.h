// perf.data in all its containers: a file, a pipe's stream, or a directory. simpleperf writes one too.
#ifndef PROWL_READ_PERF_PERF_DATA_H
#define PROWL_READ_PERF_PERF_DATA_H

#include "prowl/read/reader.h"

extern const struct format perf_data_format;

#endif
