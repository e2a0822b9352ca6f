#include "prowl/model/facts.h"

#include <string.h>

// New names and a fact, at ten bytes a number.
enum { MOST_BYTES = 10 * (FACT_MOST_VALUES + 8) };

static size_t stream_length(const struct fact_stream *stream) {
    return stream->bytes ? (size_t)(stream->pen.out - stream->bytes) : 0;
}

static void make_room(struct fact_stream *stream) {
    size_t length = stream_length(stream);
    stream->bytes = vec_grow(stream->bytes, &stream->capacity, length + 2 * (size_t)MOST_BYTES, 1);
    stream->pen.out = stream->bytes + length;
    stream->pen.limit = stream->bytes + stream->capacity - MOST_BYTES;
}

static inline struct fact_pen *stream_begin(struct fact_stream *stream, struct fact_names names) {
    if (!stream->bytes || stream->pen.out >= stream->pen.limit)
        make_room(stream);
    stream->names = names;
    uint8_t *out = fact_put_number(stream->pen.out, FACT_NEW_NAMES);
    out = fact_put_number(out, names.function);
    out = fact_put_number(out, names.file);
    out = fact_put_number(out, names.target);
    stream->pen.out = fact_put_number(out, names.target_file);
    return &stream->pen;
}

static void write_total(struct fact_writer *writer) {
    struct fact_stream *self = &writer->streams[FACT_SELF];
    size_t count = self->pen.widest;
    if (!count)
        return;
    struct fact_pen *pen =
        stream_begin(&writer->streams[FACT_TOTAL], (struct fact_names){.function = self->names.function});
    facts_put(writer, FACT_TOTAL, pen, (struct position){0}, writer->total, count);
    for (size_t i = 0; i < count; i++) {
        checked_add(&writer->sum[i], writer->total[i], &writer->marks.overflowed);
        writer->total[i] = 0;
    }
    self->pen.widest = 0;
}

void facts_put_names(struct fact_writer *writer, enum fact_kind kind, struct fact_names names) {
    struct fact_stream *stream = &writer->streams[kind];
    if (kind == FACT_SELF && names.function != stream->names.function)
        write_total(writer);
    if (!writer->owners.count || *VEC_LAST(&writer->owners) != names.function)
        VEC_PUSH(&writer->owners, names.function);
    stream_begin(stream, names);
}

void fact_abandon(struct fact_writer *writer, const int64_t *costs, size_t count) {
    for (size_t i = 0; i < count; i++)
        checked_subtract(&writer->total[i], costs[i], &writer->marks.overflowed);
}

void facts_drop_places(struct fact_writer *writer) {
    writer->streams[FACT_SELF].pen.out = writer->streams[FACT_SELF].bytes;
    writer->streams[FACT_JUMP].pen.out = writer->streams[FACT_JUMP].bytes;
}

struct fact_batch facts_finish(struct fact_writer *writer, struct arena *arena, const id_vec *ids) {
    write_total(writer);
    facts_put(writer, FACT_SUM, stream_begin(&writer->streams[FACT_SUM], (struct fact_names){0}),
              (struct position){0}, writer->sum, writer->streams[FACT_TOTAL].pen.widest);
    struct fact_batch batch = {0};
    VEC_APPEND(&batch.owners, writer->owners.items, writer->owners.count);
    if (ids) {
        VEC_APPEND(&batch.ids, ids->items, ids->count);
        VEC_EACH (uint32_t, owner, &batch.owners)
            *owner = ids->items[*owner];
    }
    size_t size = 0;
    for (int kind = 0; kind < FACT_KINDS; kind++)
        size += stream_length(&writer->streams[kind]);
    uint8_t *out = arena_take(arena, size);
    batch.starts[0] = out;
    for (int kind = 0; kind < FACT_KINDS; kind++) {
        size_t length = stream_length(&writer->streams[kind]);
        if (length)
            memcpy(out, writer->streams[kind].bytes, length);
        batch.starts[kind + 1] = out += length;
    }
    return batch;
}

void facts_clear(struct fact_writer *writer) {
    memset(writer->total, 0, writer->streams[FACT_SELF].pen.widest * sizeof *writer->total);
    memset(writer->sum, 0, writer->streams[FACT_TOTAL].pen.widest * sizeof *writer->sum);
    for (struct fact_stream *stream = writer->streams; stream < writer->streams + FACT_KINDS; stream++)
        stream->pen = (struct fact_pen){.out = stream->bytes, .limit = stream->pen.limit};
    writer->owners.count = 0;
    writer->marks = (struct fact_marks){0};
}

void fact_writer_free(struct fact_writer *writer) {
    for (int kind = 0; kind < FACT_KINDS; kind++)
        free(writer->streams[kind].bytes);
    VEC_FREE(&writer->owners);
}

bool fact_batch_has_owner(const struct fact_batch *batch, uint32_t function) {
    return id_vec_contains(&batch->owners, function);
}

bool fact_batch_may_name(const struct fact_batch *batch, uint32_t function) {
    return !batch->ids.count || id_vec_contains(&batch->ids, function);
}

void fact_batch_free(struct fact_batch *batch) {
    VEC_FREE(&batch->ids);
    VEC_FREE(&batch->owners);
}

void facts_open(struct fact_cursor *cursor, const struct fact_batch *batch, enum fact_kind kind) {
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

bool facts_next(struct fact_cursor *cursor) {
    const uint8_t *in = cursor->next;
    uint64_t head = FACT_NEW_NAMES;
    while (in < cursor->end && (head = take_number(&in)) == FACT_NEW_NAMES) {
        cursor->names.function = take_name(&in, cursor->ids);
        cursor->names.file = take_name(&in, cursor->ids);
        cursor->names.target = take_name(&in, cursor->ids);
        cursor->names.target_file = take_name(&in, cursor->ids);
    }
    if (head == FACT_NEW_NAMES)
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
