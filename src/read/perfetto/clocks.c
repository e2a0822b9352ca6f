#include "prowl/read/perfetto/clocks.h"

#include "prowl/base/checked.h"
#include "prowl/base/sort.h"
#include "prowl/read/wire.h"

#include <inttypes.h>

enum { SNAPSHOT_READINGS = 1, SNAPSHOT_PRIMARY = 2 };
enum { READING_ID = 1, READING_VALUE = 2, READING_IS_INCREMENTAL = 3, READING_UNIT = 4 };

// From `time` on, the clock is behind the trace's by `offset`.
struct link {
    int64_t time, offset;
};

struct clock {
    uint32_t id;
    int64_t unit, last; // nanoseconds
    bool is_incremental;
    struct stamp zero; // where a sequence's clock starts on a shared one; a shared clock names itself
    VEC(struct link) links;
};

static bool belongs_to_sequence(uint32_t id) {
    return id >= 64 && id < 128;
}

static uint32_t base_id(const struct clocks *clocks) {
    return clocks->base ? clocks->base : CLOCK_ID_BOOTTIME;
}

// The pointer lasts until the next call.
static struct clock *find_clock(struct clocks *clocks, uint32_t sequence, uint32_t id) {
    uint32_t index = id_map_intern(&clocks->ids, id_pair(belongs_to_sequence(id) ? sequence : 0, id));
    if (index == clocks->list.count)
        VEC_PUSH(&clocks->list, (struct clock){id, .unit = 1, .zero.clock = index});
    return &clocks->list.items[index];
}

static int64_t nanoseconds(const struct clock *clock, uint64_t value) {
    return checked_multiply((int64_t)value, clock->unit, &(bool){false});
}

// By the latest snapshot that isn't after it, else by the first. False if the clock is in none.
static bool to_base(const struct clocks *clocks, struct stamp stamp, int64_t *time) {
    const struct clock *clock = &clocks->list.items[stamp.clock];
    *time = stamp.time;
    if (!clock->links.count)
        return clock->id == base_id(clocks);
    size_t after = VEC_FIRST_FROM(&clock->links, 1, struct link, time, saturated_sum(stamp.time, 1));
    *time = saturated_sum(stamp.time, clock->links.items[after - 1].offset);
    return true;
}

// The clock's last reading was at `now`. A wall clock that was set back tells nothing for a while.
static void add_link(struct clock *clock, int64_t now) {
    if (!clock->links.count || VEC_LAST(&clock->links)->time <= clock->last)
        VEC_PUSH(&clock->links, (struct link){clock->last, saturated_difference(now, clock->last)});
}

// Takes the clocks' readings, and gives that of the shared one which is nearest to the trace's clock.
static struct stamp read_snapshot(struct clocks *clocks, uint32_t sequence, struct wire_list readings,
                                  bool *damaged) {
    struct stamp pivot = {.clock = NO_ID};
    int best = 0;
    for (struct wire_message reading; wire_next_message(&readings, &reading, damaged);) {
        struct clock *clock = find_clock(clocks, sequence, (uint32_t)wire_number(&reading, READING_ID));
        clock->unit = MAX((int64_t)wire_number(&reading, READING_UNIT), 1);
        clock->is_incremental = wire_number(&reading, READING_IS_INCREMENTAL);
        clock->last = nanoseconds(clock, wire_number(&reading, READING_VALUE));
        int nearness = clock->id == base_id(clocks) ? 3 : clock->links.count ? 2 : 1;
        if (nearness > best && !belongs_to_sequence(clock->id)) {
            pivot = (struct stamp){clock->last, clock->zero.clock};
            best = nearness;
        }
    }
    return pivot;
}

void clocks_add_snapshot(struct clocks *clocks, uint32_t sequence, struct span snapshot, bool *damaged) {
    struct wire_message message;
    wire_parse(&message, snapshot, damaged);
    if (!clocks->primary)
        clocks->primary = (uint32_t)wire_number(&message, SNAPSHOT_PRIMARY);
    if (!clocks->base)
        clocks->base = clocks->primary ? clocks->primary : CLOCK_ID_BOOTTIME;
    struct wire_list readings = wire_list(&message, SNAPSHOT_READINGS);
    struct stamp pivot = read_snapshot(clocks, sequence, readings, damaged);
    if (pivot.clock == NO_ID)
        return;
    int64_t now;
    bool is_linked = to_base(clocks, pivot, &now);
    while (wire_next_message(&readings, &message, damaged)) {
        struct clock *clock = find_clock(clocks, sequence, (uint32_t)wire_number(&message, READING_ID));
        if (belongs_to_sequence(clock->id))
            clock->zero = (struct stamp){saturated_difference(pivot.time, clock->last), pivot.clock};
        else if (is_linked && clock->zero.clock != pivot.clock)
            add_link(clock, now);
    }
}

void clocks_relate(struct clocks *clocks, uint32_t id, uint64_t value, uint64_t boot_time) {
    int64_t now;
    to_base(clocks, clocks_stamp(clocks, 0, CLOCK_ID_BOOTTIME, boot_time), &now);
    uint32_t index = clocks_stamp(clocks, 0, id, value).clock;
    add_link(&clocks->list.items[index], now);
}

struct stamp clocks_stamp(struct clocks *clocks, uint32_t sequence, uint32_t id, uint64_t value) {
    struct clock *clock = find_clock(clocks, sequence,
                                     id                ? id
                                     : clocks->primary ? clocks->primary
                                                       : CLOCK_ID_BOOTTIME);
    clock->last = saturated_sum(clock->is_incremental ? clock->last : 0, nanoseconds(clock, value));
    return (struct stamp){saturated_sum(clock->zero.time, clock->last), clock->zero.clock};
}

bool clocks_convert(struct clocks *clocks, struct stamp stamp, struct trace *trace, int64_t *time) {
    if (!to_base(clocks, stamp, time))
        reader_warn(trace->reader, 0,
                    "no snapshot relates clock %" PRIu32 " to the trace's; an event may be out of place",
                    clocks->list.items[stamp.clock].id);
    if (!time_is_within_limit(*time)) {
        reader_warn(trace->reader, 0, "an event's time is out of range; skipped it");
        return false;
    }
    extent_include(&trace->extent, *time);
    return true;
}

void clocks_free(struct clocks *clocks) {
    VEC_EACH (struct clock, clock, &clocks->list)
        VEC_FREE(&clock->links);
    VEC_FREE(&clocks->list);
    id_map_free(&clocks->ids);
}
