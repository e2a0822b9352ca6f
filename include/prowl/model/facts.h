// How graph facts are kept: packed as variable-length differences, about five bytes for an instruction's
// costs, in batches that are written and read front to back. Writing is inline because it is a reader's
// inner loop.
#ifndef PROWL_MODEL_FACTS_H
#define PROWL_MODEL_FACTS_H

#include "prowl/base/checked.h"
#include "prowl/base/limits.h"
#include "prowl/base/vec.h"

// A kind decides what a fact's values are. Missing ones at the end are 0.
enum fact_kind {
    FACT_SELF,  // a cost for each event of the part
    FACT_TOTAL, // the sum of a run of FACT_SELF, so that a function's cost needs none of its lines
    FACT_CALL,  // the count, then the inclusive costs
    FACT_JUMP,  // by enum jump_value
    FACT_KINDS,
};

enum jump_value { JUMP_TAKEN, JUMP_EXECUTED, JUMP_CONDITIONAL, JUMP_LINE, JUMP_DISTANCE, JUMP_VALUES };

#define FACT_MOST_VALUES (LIMIT_EVENTS + 1)

// Where a fact belongs. While a batch is written, functions and files are numbered as its writer likes.
struct fact_site {
    uint32_t function, file;
    uint32_t target, target_file; // the function called; or that jumped to, and the file; else 0
    uint32_t line;
    uint64_t address;
};

struct fact_batch {
    uint8_t *bytes;
    size_t starts[FACT_KINDS + 1]; // of each kind's facts
    id_vec owners;                 // the functions that have facts here; may repeat
    uint32_t *ids;                 // the profile's id for each of the writer's numbers; NULL if they agree
    bool overflowed;
};

struct fact_stream {
    VEC(uint8_t) bytes;
    struct fact_site last;
};

// A zeroed writer is empty.
struct fact_writer {
    struct fact_stream streams[FACT_KINDS];
    id_vec owners;
    int64_t totals[LIMIT_EVENTS]; // of the current run of FACT_SELF
    size_t total_count;
    bool overflowed;
};

// A fact starts with its number of values, above these flags.
enum { FACT_NEW_NAMES = 1, FACT_NEW_LINE = 2, FACT_FLAG_BITS = 2 };
// Ten bytes hold any number.
enum { FACT_MOST_BYTES = 10 * (FACT_MOST_VALUES + 7) };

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

// Only for `facts_write`.
uint8_t *facts_put_names(struct fact_writer *writer, enum fact_kind kind, const struct fact_site *site,
                         uint8_t *out);

ALWAYS_INLINE void facts_write(struct fact_writer *writer, enum fact_kind kind, const struct fact_site *site,
                               const int64_t *values, size_t count) {
    struct fact_stream *stream = &writer->streams[kind];
    const struct fact_site *last = &stream->last;
    bool new_line = site->line != last->line;
    bool new_names = !stream->bytes.count || site->function != last->function || site->file != last->file ||
                     site->target != last->target || site->target_file != last->target_file;
    VEC_RESERVE(&stream->bytes, stream->bytes.count + FACT_MOST_BYTES);
    uint8_t *out = stream->bytes.items + stream->bytes.count;
    out = fact_put_number(out, count << FACT_FLAG_BITS | (new_line ? FACT_NEW_LINE : 0) |
                                   (new_names ? FACT_NEW_NAMES : 0));
    if (new_names)
        out = facts_put_names(writer, kind, site, out);
    if (new_line)
        out = fact_put_step(out, last->line, site->line);
    out = fact_put_step(out, last->address, site->address);
    for (size_t i = 0; i < count; i++) {
        out = fact_put_number(out, (uint64_t)values[i]);
        if (kind == FACT_SELF)
            checked_add(&writer->totals[i], values[i], &writer->overflowed);
    }
    if (kind == FACT_SELF)
        writer->total_count = MAX(writer->total_count, count);
    stream->last.line = site->line;
    stream->last.address = site->address;
    stream->bytes.count = (size_t)(out - stream->bytes.items);
}

// Takes out all that was written, and leaves the writer empty. `bytes` is NULL if there was nothing.
struct fact_batch facts_finish(struct fact_writer *writer);
void fact_writer_free(struct fact_writer *writer);

// Gives the batch the profile's ids for the `count` numbers that its writer used.
void fact_batch_translate(struct fact_batch *batch, const uint32_t *ids, size_t count);
bool fact_batch_has(const struct fact_batch *batch, uint32_t function);
void fact_batch_free(struct fact_batch *batch);

struct fact_cursor {
    const uint8_t *next, *end;
    const uint32_t *ids;
    struct fact_site site; // in the profile's ids
    size_t count;
    int64_t values[FACT_MOST_VALUES];
};

void facts_open(struct fact_cursor *cursor, const struct fact_batch *batch, enum fact_kind kind);
// Moves to the first or next fact. False at the end.
bool facts_next(struct fact_cursor *cursor);

#endif
