// Makes a perf.data ready for perf, which needs a whole, seekable file. Only the framing is read here.
#ifndef PROWL_READ_SAMPLES_PERF_FILE_H
#define PROWL_READ_SAMPLES_PERF_FILE_H
#include "prowl/read/reader.h"

bool perf_file_recognise(struct span head);

// Gives the input's own file or directory if perf can read that, else a nameless temporary copy, mended if
// it is cut. The caller closes the descriptor. -1 after refusing the file.
int perf_file_open(struct reader *reader);

#endif
