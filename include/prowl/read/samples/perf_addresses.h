// Turns the addresses that `perf script` prints into offsets in object files.
//
// A sample without a call chain has its run-time address. In call chains, some versions of perf print that
// too and others the offset, and nothing says which. The frames themselves show it: a library's address is
// either tiny or huge. Frames that fit both readings wait for one that doesn't.
#ifndef PROWL_READ_SAMPLES_PERF_ADDRESSES_H
#define PROWL_READ_SAMPLES_PERF_ADDRESSES_H
#include "prowl/model/profile.h"
#include "prowl/read/samples/perf_line.h"

enum address_style { ADDRESS_UNKNOWN, ADDRESS_OFFSET, ADDRESS_RUN_TIME };

struct mapped_range {
    uint64_t start, end, offset;
    uint32_t older; // the range before it in its bucket, or NO_ID
};

struct undecided_frame {
    uint32_t frame;
    uint64_t if_offset, if_run_time;
};

// Start one as `{.profile = profile}`, and end it with `perf_addresses_finish`.
struct perf_addresses {
    struct profile *profile;
    enum address_style chain_style;
    VEC(struct mapped_range) ranges;
    struct id_map buckets; // of an object and the high bits of an address
    id_vec newest;         // by bucket: a range
    struct id_map objects;
    VEC(uint64_t) mapped_size; // by object: the end of what is mapped of its file
    VEC(struct undecided_frame) undecided;
};

void perf_addresses_map(struct perf_addresses *addresses, const struct perf_mapping *mapping);

// Adds `frame`, whose address is as printed, with an offset that can be trusted or with none.
uint32_t perf_addresses_frame(struct perf_addresses *addresses, struct frame frame, bool in_chain);

void perf_addresses_finish(struct perf_addresses *addresses);

#endif
