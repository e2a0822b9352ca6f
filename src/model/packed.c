#include "prowl/model/packed.h"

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

void packed_put_names(struct packed_stream *stream, struct packed_names names) {
    if (!stream->bytes || stream->encoder.out >= stream->encoder.limit)
        make_room(stream);
    stream->names = names;
    uint8_t *out = packed_put_number(stream->encoder.out, PACKED_NEW_NAMES);
    out = packed_put_number(out, names.function);
    out = packed_put_number(out, names.file);
    out = packed_put_number(out, names.target);
    stream->encoder.out = packed_put_number(out, names.target_file);
}

struct packed_batch packed_finish(const struct packed_writer *writer, struct arena *arena,
                                  const id_vec *ids) {
    struct packed_batch batch = {0};
    size_t size = 0;
    for (int kind = 0; kind < PACKED_KINDS; kind++)
        size += stream_length(&writer->streams[kind]);
    if (size)
        VEC_APPEND(&batch.ids, ids->items, ids->count);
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

struct packed_batch packed_copy(const struct packed_batch *batch, struct arena *arena) {
    struct packed_batch copy = {0};
    const uint8_t *old = batch->starts[0],
                  *bytes = arena_duplicate(arena, old, (size_t)(batch->starts[PACKED_KINDS] - old));
    for (size_t kind = 0; kind <= PACKED_KINDS; kind++)
        copy.starts[kind] = bytes + (batch->starts[kind] - old);
    VEC_APPEND(&copy.ids, batch->ids.items, batch->ids.count);
    return copy;
}

void packed_clear(struct packed_writer *writer) {
    for (struct packed_stream *stream = writer->streams; stream < writer->streams + PACKED_KINDS; stream++)
        stream->encoder = (struct packed_encoder){.out = stream->bytes, .limit = stream->encoder.limit};
}

void packed_writer_free(struct packed_writer *writer) {
    for (int kind = 0; kind < PACKED_KINDS; kind++)
        free(writer->streams[kind].bytes);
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
