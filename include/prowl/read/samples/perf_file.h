// Makes a perf.data ready for perf, which needs a whole, seekable file. Only the framing is read here.
#ifndef PROWL_READ_SAMPLES_PERF_FILE_H
#define PROWL_READ_SAMPLES_PERF_FILE_H
#include "prowl/read/reader.h"

struct perf_file {
    int descriptor;
    bool may_trace; // it has tracepoints, or doesn't say
};

bool perf_file_recognise(struct span head);

// Gives the input's own file if perf can read that, else a nameless temporary copy, mended if it is cut.
// The caller closes the descriptor. False after refusing the file.
bool perf_file_open(struct reader *reader, struct perf_file *file);

#endif
