// The clocks of a Perfetto trace, and the snapshots that relate them.
#ifndef PROWL_READ_PERFETTO_CLOCKS_H
#define PROWL_READ_PERFETTO_CLOCKS_H
#include "prowl/read/trace/trace.h"

// Perfetto's ids, and one for whichever clock ftrace has on a kernel that lacks the boot clock.
enum {
    CLOCK_ID_MONOTONIC = 3,
    CLOCK_ID_MONOTONIC_RAW = 5,
    CLOCK_ID_BOOTTIME = 6,
    CLOCK_ID_FTRACE = INT32_MAX
};

// A time on a clock that all sequences share. It is converted late, as a snapshot may follow it in the file.
struct stamp {
    int64_t time;
    uint32_t clock;
};

// A zeroed table is empty.
struct clocks {
    struct id_map ids;
    VEC(struct clock) list; // beside `ids`
    uint32_t primary;       // the id of the clock that a packet without one has; 0 until it is named
    uint32_t base;          // the id of the clock that all are converted to; 0 until the first snapshot
};

void clocks_add_snapshot(struct clocks *clocks, uint32_t sequence, struct span snapshot, bool *damaged);
// A snapshot of one shared clock and the boot clock.
void clocks_relate(struct clocks *clocks, uint32_t id, uint64_t value, uint64_t boot_time);

// Of a time as written, on the clock `id`, or on the trace's if that is 0. It advances an incremental clock.
struct stamp clocks_stamp(struct clocks *clocks, uint32_t sequence, uint32_t id, uint64_t value);

// The time on the trace's clock, which `trace` then includes. False, with a warning, if it is out of range.
bool clocks_convert(struct clocks *clocks, struct stamp stamp, struct trace *trace, int64_t *time);

void clocks_free(struct clocks *clocks);

#endif
