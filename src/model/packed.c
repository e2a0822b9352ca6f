#include "prowl/model/packed.h"

#include <string.h>

// New names and a record, at ten bytes a number.
enum { MOST_BYTES = 10 * (PACKED_MOST_VALUES + 8) };

static size_t stream_length(const struct packed_stream *stream) {
    return stream->bytes ? (size_t)(stream->encoder.out - stream->bytes) : 0;
}

static void make_room(struct packed_stream *stream) {
    size_t length = stream_length(stream);
    stream->bytes = vec_grow(stream->bytes, &stream->capacity, length + 2 * (size_t)MOST_BYTES, 1);
    stream->encoder.out = stream->bytes + length;
    stream->encoder.limit = stream->bytes + stream->capacity - MOST_BYTES;
}

static inline struct packed_encoder *stream_begin(struct packed_stream *stream, struct packed_names names) {
    if (!stream->bytes || stream->encoder.out >= stream->encoder.limit)
        make_room(stream);
    stream->names = names;
    uint8_t *out = packed_put_number(stream->encoder.out, PACKED_NEW_NAMES);
    out = packed_put_number(out, names.function);
    out = packed_put_number(out, names.file);
    out = packed_put_number(out, names.target);
    stream->encoder.out = packed_put_number(out, names.target_file);
    return &stream->encoder;
}

static void write_total(struct packed_writer *writer) {
    struct packed_stream *self = &writer->streams[PACKED_SELF];
    size_t count = self->encoder.widest;
    if (!count)
        return;
    struct packed_encoder *encoder =
        stream_begin(&writer->streams[PACKED_TOTAL], (struct packed_names){.function = self->names.function});
    packed_put(writer, PACKED_TOTAL, encoder, (struct position){0}, writer->total, count);
    for (size_t i = 0; i < count; i++) {
        checked_add(&writer->sum[i], writer->total[i], &writer->marks.overflowed);
        writer->total[i] = 0;
    }
    self->encoder.widest = 0;
}

void packed_put_names(struct packed_writer *writer, enum packed_kind kind, struct packed_names names) {
    struct packed_stream *stream = &writer->streams[kind];
    if (kind == PACKED_SELF && names.function != stream->names.function)
        write_total(writer);
    if (!writer->owners.count || *VEC_LAST(&writer->owners) != names.function)
        VEC_PUSH(&writer->owners, names.function);
    stream_begin(stream, names);
}

void packed_abandon(struct packed_writer *writer, const int64_t *costs, size_t count) {
    for (size_t i = 0; i < count; i++)
        checked_subtract(&writer->total[i], costs[i], &writer->marks.overflowed);
}

void packed_drop_places(struct packed_writer *writer) {
    writer->streams[PACKED_SELF].encoder.out = writer->streams[PACKED_SELF].bytes;
    writer->streams[PACKED_JUMP].encoder.out = writer->streams[PACKED_JUMP].bytes;
}

struct packed_batch packed_finish(struct packed_writer *writer, struct arena *arena, const id_vec *ids) {
    write_total(writer);
    packed_put(writer, PACKED_SUM, stream_begin(&writer->streams[PACKED_SUM], (struct packed_names){0}),
               (struct position){0}, writer->sum, writer->streams[PACKED_TOTAL].encoder.widest);
    struct packed_batch batch = {0};
    VEC_APPEND(&batch.owners, writer->owners.items, writer->owners.count);
    if (ids) {
        VEC_APPEND(&batch.ids, ids->items, ids->count);
        VEC_EACH (uint32_t, owner, &batch.owners)
            *owner = ids->items[*owner];
    }
    size_t size = 0;
    for (int kind = 0; kind < PACKED_KINDS; kind++)
        size += stream_length(&writer->streams[kind]);
    uint8_t *out = arena_take(arena, size);
    batch.starts[0] = out;
    for (int kind = 0; kind < PACKED_KINDS; kind++) {
        size_t length = stream_length(&writer->streams[kind]);
        if (length)
            memcpy(out, writer->streams[kind].bytes, length);
        batch.starts[kind + 1] = out += length;
    }
    return batch;
}

void packed_clear(struct packed_writer *writer) {
    memset(writer->total, 0, writer->streams[PACKED_SELF].encoder.widest * sizeof *writer->total);
    memset(writer->sum, 0, writer->streams[PACKED_TOTAL].encoder.widest * sizeof *writer->sum);
    for (struct packed_stream *stream = writer->streams; stream < writer->streams + PACKED_KINDS; stream++)
        stream->encoder = (struct packed_encoder){.out = stream->bytes, .limit = stream->encoder.limit};
    writer->owners.count = 0;
    writer->marks = (struct packed_marks){0};
}

void packed_writer_free(struct packed_writer *writer) {
    for (int kind = 0; kind < PACKED_KINDS; kind++)
        free(writer->streams[kind].bytes);
    VEC_FREE(&writer->owners);
}

bool packed_batch_has_owner(const struct packed_batch *batch, uint32_t function) {
    return id_vec_contains(&batch->owners, function);
}

bool packed_batch_may_name(const struct packed_batch *batch, uint32_t function) {
    return !batch->ids.count || id_vec_contains(&batch->ids, function);
}

void packed_batch_free(struct packed_batch *batch) {
    VEC_FREE(&batch->ids);
    VEC_FREE(&batch->owners);
}

void packed_open(struct packed_cursor *cursor, const struct packed_batch *batch, enum packed_kind kind) {
    cursor->next = batch->starts[kind];
    cursor->end = batch->starts[kind + 1];
    cursor->ids = batch->ids.items;
    cursor->position = (struct position){0};
}

static inline uint64_t take_number(const uint8_t **in) {
    uint64_t number = 0;
    for (unsigned shift = 0;; shift += 7) {
        uint8_t byte = *(*in)++;
        number |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return number;
    }
}

static inline uint64_t take_step(const uint8_t **in) {
    uint64_t folded = take_number(in);
    return folded >> 1 ^ -(folded & 1);
}

static inline uint32_t take_name(const uint8_t **in, const uint32_t *ids) {
    uint32_t number = (uint32_t)take_number(in);
    return ids ? ids[number] : number;
}

bool packed_next(struct packed_cursor *cursor) {
    const uint8_t *in = cursor->next;
    uint64_t head = PACKED_NEW_NAMES;
    while (in < cursor->end && (head = take_number(&in)) == PACKED_NEW_NAMES) {
        cursor->names.function = take_name(&in, cursor->ids);
        cursor->names.file = take_name(&in, cursor->ids);
        cursor->names.target = take_name(&in, cursor->ids);
        cursor->names.target_file = take_name(&in, cursor->ids);
    }
    if (head == PACKED_NEW_NAMES)
        return false;
    if ((head - 1) % 2)
        cursor->position.line += take_step(&in);
    cursor->position.address += take_step(&in);
    size_t count = cursor->count = (size_t)(head - 1) / 2;
    for (size_t i = 0; i < count; i++)
        cursor->values[i] = (int64_t)take_number(&in);
    cursor->next = in;
    return true;
}
