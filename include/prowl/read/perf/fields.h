// The fields of the kernel's records, which the attribute selects. Results borrow from the record.
#ifndef PROWL_READ_PERF_FIELDS_H
#define PROWL_READ_PERF_FIELDS_H

#include "prowl/read/perf/attributes.h"

// Where and when a record was made. Any of the kernel's records may have this much.
struct perf_stamp {
    uint32_t attribute;    // NO_ID for a sample whose id is unknown
    int32_t pid, tid, cpu; // -1 if not recorded
    uint64_t time;         // 0 if not recorded, and for what was so before the recording began
};

struct perf_sample {
    struct perf_stamp stamp;
    unsigned mode; // PERF_RECORD_MISC_KERNEL and so on
    bool swapped;
    uint64_t ip;     // 0 if not recorded
    uint64_t period; // likewise
    // Running counts of a group: a value, an id, and perhaps more, in `count_bytes` each.
    struct span counts;
    size_t count_bytes, count_id_offset;
    struct span chain; // 64-bit addresses, innermost first, and markers that say whose they are
    struct span raw;
    struct span calls; // from the last-branch record, if that was kept as a stack
    uint64_t register_abi, register_mask;
    struct span registers, stack; // the user's
};

enum { BRANCH_BYTES = 24 };

// There must be an attribute.
struct perf_stamp perf_stamp_parse(const struct perf_attributes *attributes,
                                   const struct perf_record *record);

// False if the sample is too short, or of an unknown event.
bool perf_sample_parse(const struct perf_attributes *attributes, const struct perf_record *record,
                       struct perf_sample *sample);

// `perf record --off-cpu` may put the real thread, period and chain in the raw data. False if they aren't.
bool perf_sample_unwrap(struct perf_sample *sample);

#endif
