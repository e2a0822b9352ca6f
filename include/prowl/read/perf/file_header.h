// The parts of a perf.data file that lie around its records: the attributes before, and the features after.
#ifndef PROWL_READ_PERF_FILE_HEADER_H
#define PROWL_READ_PERF_FILE_HEADER_H

#include "prowl/read/perf/setup.h"
#include "prowl/symbols/regular_file.h"

struct perf_file {
    struct regular_file file;
    uint64_t start; // of the recording in the file
    bool swapped;
    // What `perf_file_read_header` finds:
    uint64_t data_offset, data_size; // all of the data is in the file
    bool is_cut;                     // or its recorder was killed, or is still running
    bool is_directory;               // the samples are in files beside it
    byte_vec initial_maps;           // records that come before the data
};

// Fills the setup. False after refusing the file.
bool perf_file_read_header(struct perf_file *file, struct perf_setup *setup);

#endif
