// The numbers of perf.data that <linux/perf_event.h> lacks, or has only in its newer versions.
#ifndef PROWL_READ_PERF_RECORDS_H
#define PROWL_READ_PERF_RECORDS_H

#include "prowl/read/perf/cursor.h"

#include <linux/perf_event.h>

// "PERFILE2", in the byte order of the machine that recorded.
#define PERF_MAGIC UINT64_C(0x32454c4946524550)

enum { PIPE_HEADER_BYTES = 16, FILE_HEADER_BYTES = 104, BUILD_ID_BYTES = 20 };

enum record_type {
    RECORD_DEFERRED_CHAIN = 22,
    // From here on, the recorder's own: they have no time.
    RECORD_ATTRIBUTE = 64,
    RECORD_TRACING_DATA = 66,
    RECORD_BUILD_ID = 67,
    RECORD_FINISHED_ROUND = 68,
    RECORD_AUX_TRACE_INFO = 70,
    RECORD_AUX_TRACE = 71,
    RECORD_STAT = 76,
    RECORD_EVENT_UPDATE = 78,
    RECORD_FEATURE = 80,
    RECORD_COMPRESSED = 81,
    RECORD_COMPRESSED_PADDED = 83,
    // From here on, simpleperf's: `misc` is the upper half of the size.
    RECORD_KALLSYMS = 32769,
    RECORD_SPLIT = 32772,
    RECORD_SPLIT_END = 32773,
    RECORD_EVENT_IDS = 32774,
    RECORD_SIMPLEPERF_TRACING_DATA = 32777,
};

enum feature {
    FEATURE_TRACING_DATA = 1,
    FEATURE_BUILD_IDS = 2,
    FEATURE_HOST = 3,
    FEATURE_RELEASE = 4,
    FEATURE_ARCHITECTURE = 6,
    FEATURE_COMMAND = 11,
    FEATURE_EVENT_NAMES = 12,
    FEATURE_DIRECTORY = 24,
    FEATURE_PACKED_SYMBOLS = 128,
    FEATURE_META_INFO = 129,
    FEATURE_PROTOBUF_SYMBOLS = 132,
    FEATURE_INITIAL_MAPS = 134,
    FEATURE_COUNT = 256,
};

enum {
    MISC_MAP_HAS_BUILD_ID = 1 << 14,
    MISC_BUILD_ID_HAS_SIZE = 1 << 15,
    MISC_DROPPED_BY_FILTER = 1 << 15,
    READ_FORMAT_LOST = 1 << 4,
    BRANCHES_HAVE_INDEX = 1 << 17,
    BRANCHES_HAVE_COUNTERS = 1 << 19,
};

// In a call chain: a cookie follows, and the user's part comes in a later record.
#define CONTEXT_DEFERRED ((uint64_t)-640)

struct perf_record {
    uint32_t type;
    uint16_t misc;
    struct cursor body; // all after the header
};

#endif
