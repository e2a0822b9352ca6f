// How a call graph's costs by line and instruction are kept: as variable-length differences, about five bytes
// for an instruction, in batches that are written and read front to back. Writing is inline because it is a
// reader's inner loop.
#ifndef PROWL_MODEL_PACKED_H
#define PROWL_MODEL_PACKED_H

#include "prowl/base/arena.h"
#include "prowl/base/limits.h"

// A kind decides what a record's values are. Missing ones at the end are 0.
enum packed_kind {
    PACKED_SELF, // a cost for each event of the part
    PACKED_CALL, // the count, then the inclusive costs
    PACKED_JUMP, // by enum jump_value
    PACKED_KINDS,
};

enum jump_value { JUMP_TAKEN, JUMP_EXECUTED, JUMP_CONDITIONAL, JUMP_LINE, JUMP_DISTANCE, JUMP_VALUES };

#define PACKED_MOST_VALUES (LIMIT_EVENTS + 1)

// While a batch is written, functions and files are numbered as its writer likes.
struct packed_names {
    uint32_t function, file;
    uint32_t target, target_file; // the function called; or that jumped to, and the file; else 0
};

struct position {
    uint64_t address, line;
};

struct packed_batch {
    const uint8_t *starts[PACKED_KINDS + 1]; // of each kind's records
    id_vec ids;                              // the profile's id for each of the writer's numbers
};

// Where the next record goes. A loop keeps a copy in registers, and puts it back.
struct packed_encoder {
    uint8_t *out;
    const uint8_t *limit; // there is room for another record while `out` is below it
    struct position last;
};

struct packed_stream {
    uint8_t *bytes;
    size_t capacity;
    struct packed_encoder encoder;
    struct packed_names names;
};

// A zeroed writer is empty.
struct packed_writer {
    struct packed_stream streams[PACKED_KINDS];
};

// A record starts with a head: 1 plus twice its number of values, plus 1 if a new line follows.
// This head is followed by new names instead.
enum { PACKED_NEW_NAMES = 0 };

static inline uint8_t *packed_put_number(uint8_t *out, uint64_t number) {
    for (; UNLIKELY(number >= 0x80); number >>= 7)
        *out++ = (uint8_t)(number | 0x80);
    *out++ = (uint8_t)number;
    return out;
}

// The sign goes in the lowest bit, so that small steps either way are short.
static inline uint8_t *packed_put_step(uint8_t *out, uint64_t from, uint64_t to) {
    uint64_t step = to - from;
    return packed_put_number(out, step << 1 ^ -(step >> 63));
}

static inline bool packed_names_equal(struct packed_names a, struct packed_names b) {
    return a.function == b.function && a.file == b.file && a.target == b.target &&
           a.target_file == b.target_file;
}

// Only for `packed_begin`.
void packed_put_names(struct packed_stream *stream, struct packed_names names);

// Makes room, and sets the names of the next records of a kind. Returns the encoder to put them with.
ALWAYS_INLINE struct packed_encoder *packed_begin(struct packed_writer *writer, enum packed_kind kind,
                                                  struct packed_names names) {
    struct packed_stream *stream = &writer->streams[kind];
    if (stream->encoder.out == stream->bytes || stream->encoder.out >= stream->encoder.limit ||
        !packed_names_equal(names, stream->names))
        packed_put_names(stream, names);
    return &stream->encoder;
}

// A record is put as its position, a number for each value, and `packed_close`. Until that, the encoder
// hasn't moved.
ALWAYS_INLINE uint8_t *packed_put_position(const struct packed_encoder *encoder, struct position position) {
    uint8_t *out = encoder->out + 1;
    if (position.line != encoder->last.line)
        out = packed_put_step(out, encoder->last.line, position.line);
    return packed_put_step(out, encoder->last.address, position.address);
}

ALWAYS_INLINE void packed_close(struct packed_encoder *encoder, struct position position, uint8_t *out,
                                size_t count) {
    size_t head = 1 + 2 * count + (position.line != encoder->last.line);
    // One byte was left for the head; with over 62 values it takes two.
    if (UNLIKELY(head >= 0x80)) {
        memmove(encoder->out + 2, encoder->out + 1, (size_t)(out - encoder->out - 1));
        out++;
    }
    packed_put_number(encoder->out, head);
    encoder->out = out;
    encoder->last = position;
}

// One whole record.
ALWAYS_INLINE void packed_write(struct packed_writer *writer, enum packed_kind kind,
                                struct packed_names names, struct position position, const int64_t *values,
                                size_t count) {
    struct packed_encoder *encoder = packed_begin(writer, kind, names);
    uint8_t *out = packed_put_position(encoder, position);
    for (size_t i = 0; i < count; i++)
        out = packed_put_number(out, (uint64_t)values[i]);
    packed_close(encoder, position, out, count);
}

// Makes a batch of what was written, with its bytes in `arena`. `ids` gives the profile's id for each of the
// writer's numbers.
struct packed_batch packed_finish(const struct packed_writer *writer, struct arena *arena, const id_vec *ids);
struct packed_batch packed_copy(const struct packed_batch *batch, struct arena *arena);
void packed_clear(struct packed_writer *writer);
void packed_writer_free(struct packed_writer *writer);

struct packed_cursor {
    const uint8_t *next, *end;
    const uint32_t *ids;       // NULL gives the writer's own numbers
    struct packed_names names; // in the profile's ids
    struct position position;
    size_t count;
    int64_t values[PACKED_MOST_VALUES];
};

void packed_open(struct packed_cursor *cursor, const struct packed_batch *batch, enum packed_kind kind);
// Moves to the first or next record. False at the end.
bool packed_next(struct packed_cursor *cursor);

#endif
