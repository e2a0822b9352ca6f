// How graph facts are kept: packed as variable-length differences, about five bytes for an instruction's
// costs, in batches that are written and read front to back. Writing is inline because it is a reader's
// inner loop.
#ifndef PROWL_MODEL_FACTS_H
#define PROWL_MODEL_FACTS_H

#include "prowl/base/arena.h"
#include "prowl/base/checked.h"
#include "prowl/base/limits.h"
#include "prowl/base/vec.h"

#include <string.h>

// A kind decides what a fact's values are. Missing ones at the end are 0.
enum fact_kind {
    FACT_SELF,  // a cost for each event of the part
    FACT_TOTAL, // the sum of a run of FACT_SELF, so that a function's cost needs none of its lines
    FACT_SUM,   // the sum of all FACT_SELF in the batch
    FACT_CALL,  // the count, then the inclusive costs
    FACT_JUMP,  // by enum jump_value
    FACT_KINDS,
};

enum jump_value { JUMP_TAKEN, JUMP_EXECUTED, JUMP_CONDITIONAL, JUMP_LINE, JUMP_DISTANCE, JUMP_VALUES };

#define FACT_MOST_VALUES (LIMIT_EVENTS + 1)

// While a batch is written, functions and files are numbered as its writer likes.
struct fact_names {
    uint32_t function, file;
    uint32_t target, target_file; // the function called; or that jumped to, and the file; else 0
};

struct position {
    uint64_t address, line;
};

struct fact_batch {
    const uint8_t *starts[FACT_KINDS + 1]; // of each kind's facts
    id_vec owners;                         // the functions that have facts here; may repeat
    id_vec ids; // the profile's id for each of the writer's numbers; none if they agree
};

// Where the next fact goes. A loop keeps a copy in registers, and puts it back.
struct fact_pen {
    uint8_t *out;
    const uint8_t *limit; // there is room for another fact while `out` is below it
    struct position last;
    size_t widest; // the most values in a fact since the last total
};

struct fact_stream {
    uint8_t *bytes;
    size_t capacity;
    struct fact_pen pen;
    struct fact_names names;
};

// What was met in the costs, which their sums don't show.
struct fact_marks {
    bool overflowed;
    uint64_t negative; // by `fact_mark_bit`
};

// Past 64 events the bits are shared, which only errs on the side of caution.
static inline uint64_t fact_mark_bit(size_t position) {
    return UINT64_C(1) << position % 64;
}

static inline void fact_marks_add(struct fact_marks *marks, struct fact_marks more) {
    marks->overflowed |= more.overflowed;
    marks->negative |= more.negative;
}

// A zeroed writer is empty.
struct fact_writer {
    struct fact_stream streams[FACT_KINDS];
    id_vec owners;
    int64_t total[LIMIT_EVENTS], sum[LIMIT_EVENTS]; // the next FACT_TOTAL and FACT_SUM
    struct fact_marks marks;
};

// A fact starts with a head: 1 plus twice its number of values, plus 1 if a new line follows.
// This head is followed by new names instead.
enum { FACT_NEW_NAMES = 0 };

static inline uint8_t *fact_put_number(uint8_t *out, uint64_t number) {
    for (; UNLIKELY(number >= 0x80); number >>= 7)
        *out++ = (uint8_t)(number | 0x80);
    *out++ = (uint8_t)number;
    return out;
}

// The sign goes in the lowest bit, so that small steps either way are short.
static inline uint8_t *fact_put_step(uint8_t *out, uint64_t from, uint64_t to) {
    uint64_t step = to - from;
    return fact_put_number(out, step << 1 ^ -(step >> 63));
}

static inline bool fact_names_equal(struct fact_names a, struct fact_names b) {
    return a.function == b.function && a.file == b.file && a.target == b.target &&
           a.target_file == b.target_file;
}

// Only for `facts_begin`.
void facts_put_names(struct fact_writer *writer, enum fact_kind kind, struct fact_names names);

// Makes room, and sets the names of the next facts of a kind. Returns the pen to put them with.
ALWAYS_INLINE struct fact_pen *facts_begin(struct fact_writer *writer, enum fact_kind kind,
                                           struct fact_names names) {
    struct fact_stream *stream = &writer->streams[kind];
    if (stream->pen.out == stream->bytes || stream->pen.out >= stream->pen.limit ||
        !fact_names_equal(names, stream->names))
        facts_put_names(writer, kind, names);
    return &stream->pen;
}

// Putting a fact takes the three steps below; until the last, the pen hasn't moved. `facts_put` takes them
// all.

ALWAYS_INLINE uint8_t *fact_put_position(const struct fact_pen *pen, struct position position) {
    uint8_t *out = pen->out + 1;
    if (position.line != pen->last.line)
        out = fact_put_step(out, pen->last.line, position.line);
    return fact_put_step(out, pen->last.address, position.address);
}

ALWAYS_INLINE uint8_t *fact_put_value(struct fact_writer *writer, enum fact_kind kind, uint8_t *out,
                                      size_t index, int64_t value) {
    if (kind == FACT_SELF && UNLIKELY(value < 0))
        writer->marks.negative |= fact_mark_bit(index);
    if (kind == FACT_SELF)
        checked_add(&writer->total[index], value, &writer->marks.overflowed);
    return fact_put_number(out, (uint64_t)value);
}

ALWAYS_INLINE void fact_close(struct fact_pen *pen, struct position position, uint8_t *out, size_t count) {
    size_t head = 1 + 2 * count + (position.line != pen->last.line);
    // One byte was left for the head; with over 62 values it takes two.
    if (UNLIKELY(head >= 0x80)) {
        memmove(pen->out + 2, pen->out + 1, (size_t)(out - pen->out - 1));
        out++;
    }
    fact_put_number(pen->out, head);
    pen->out = out;
    pen->last = position;
    pen->widest = MAX(pen->widest, count);
}

// Instead of `fact_close`: drops a FACT_SELF whose costs so far were these.
void fact_abandon(struct fact_writer *writer, const int64_t *costs, size_t count);

ALWAYS_INLINE void facts_put(struct fact_writer *writer, enum fact_kind kind, struct fact_pen *pen,
                             struct position position, const int64_t *values, size_t count) {
    uint8_t *out = fact_put_position(pen, position);
    for (size_t i = 0; i < count; i++)
        out = fact_put_value(writer, kind, out, i, values[i]);
    fact_close(pen, position, out, count);
}

// One fact.
ALWAYS_INLINE void facts_write(struct fact_writer *writer, enum fact_kind kind, struct fact_names names,
                               struct position position, const int64_t *values, size_t count) {
    facts_put(writer, kind, facts_begin(writer, kind, names), position, values, count);
}

static inline bool facts_are_written(const struct fact_writer *writer) {
    return writer->owners.count > 0;
}

// Makes a batch of what was written, which must be something, with its bytes in `arena`. Clear it next.
// `ids` gives the profile's id for each of the writer's numbers; NULL if they agree.
struct fact_batch facts_finish(struct fact_writer *writer, struct arena *arena, const id_vec *ids);
// Before `facts_finish`: drops the costs of lines and instructions, and the jumps. Totals and calls stay.
void facts_drop_places(struct fact_writer *writer);
// Drops what was written, and the marks.
void facts_clear(struct fact_writer *writer);
void fact_writer_free(struct fact_writer *writer);

bool fact_batch_has_owner(const struct fact_batch *batch, uint32_t function);
// False only if no fact names the function in any way.
bool fact_batch_may_name(const struct fact_batch *batch, uint32_t function);
void fact_batch_free(struct fact_batch *batch);

struct fact_cursor {
    const uint8_t *next, *end;
    const uint32_t *ids;
    struct fact_names names; // in the profile's ids
    struct position position;
    size_t count;
    int64_t values[FACT_MOST_VALUES];
};

void facts_open(struct fact_cursor *cursor, const struct fact_batch *batch, enum fact_kind kind);
// Moves to the first or next fact. False at the end.
bool facts_next(struct fact_cursor *cursor);

#endif
