// Cuts bytes, as they arrive, into records. Compressed records are unpacked and split ones joined.
#ifndef PROWL_READ_PERF_STREAM_H
#define PROWL_READ_PERF_STREAM_H

#include "prowl/read/perf/records.h"
#include "prowl/read/reader.h"

#include <zstd.h>

struct record_buffer {
    byte_vec bytes;
    size_t taken;
    uint64_t to_skip;
};

// Start one as `{.reader = reader, .swapped = swapped}`.
struct perf_stream {
    struct reader *reader;
    bool swapped;
    bool damaged; // no more records will come
    struct record_buffer stored, unpacked;
    ZSTD_DStream *zstd; // one for all compressed records, which end anywhere
    ZSTD_inBuffer packed;
    bool is_unpacking;
    uint64_t stored_count, unpacked_count;
    byte_vec joined;
};

// Room for `size` more bytes. Only after `perf_stream_next` has said that there is no record.
char *perf_stream_room(struct perf_stream *stream, size_t size);
void perf_stream_filled(struct perf_stream *stream, size_t size);

// The next whole record, which lasts until the next call. Of tracing data, the body is the data alone; of a
// hardware trace, the trace is left out.
bool perf_stream_next(struct perf_stream *stream, struct perf_record *record);

// Frees the stream. False if it was damaged or ended inside a record.
bool perf_stream_close(struct perf_stream *stream);

#endif
