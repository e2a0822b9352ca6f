#include "prowl/read/perf/stream.h"

enum { HEADER_BYTES = 8, UNPACK_STEP_BYTES = 128 << 10 };

static char *make_room(struct record_buffer *buffer, size_t size) {
    byte_vec *bytes = &buffer->bytes;
    bytes->count -= buffer->taken;
    if (buffer->taken)
        memmove(bytes->items, bytes->items + buffer->taken, bytes->count);
    buffer->taken = 0;
    VEC_RESERVE(bytes, bytes->count + size);
    return bytes->items + bytes->count;
}

char *perf_stream_room(struct perf_stream *stream, size_t size) {
    return make_room(&stream->stored, size);
}

void perf_stream_filled(struct perf_stream *stream, size_t size) {
    stream->stored.bytes.count += size;
    stream->stored_count += size;
}

// Consumes a record, and what follows it beyond its stated size. `bytes` fails if they are not all there.
static bool frame_record(struct cursor *bytes, struct perf_record *record) {
    record->type = cursor_u32(bytes);
    record->misc = cursor_u16(bytes);
    uint64_t size = cursor_u16(bytes);
    if (bytes->failed)
        return true;
    if (record->type >= RECORD_KALLSYMS)
        size |= (uint64_t)record->misc << 16;
    if (size < HEADER_BYTES || size > LIMIT_LINE_BYTES)
        return false;
    record->body = cursor_over(bytes, cursor_bytes(bytes, size - HEADER_BYTES));
    if (record->type == RECORD_TRACING_DATA || record->type == RECORD_SIMPLEPERF_TRACING_DATA) {
        uint32_t length = cursor_u32(&record->body);
        if (length > record->body.rest.length) // simpleperf has the data inside the record
            record->body.rest = cursor_bytes(bytes, length);
        return length <= LIMIT_LINE_BYTES;
    }
    return true;
}

static bool take_record(struct perf_stream *stream, struct record_buffer *buffer,
                        struct perf_record *record) {
    size_t skipped = (size_t)MIN(buffer->to_skip, buffer->bytes.count - buffer->taken);
    buffer->taken += skipped;
    buffer->to_skip -= skipped;
    if (buffer->taken == buffer->bytes.count)
        return false;
    struct cursor bytes = {.rest = {buffer->bytes.items + buffer->taken, buffer->bytes.count - buffer->taken},
                           .swapped = stream->swapped};
    stream->damaged = !frame_record(&bytes, record);
    if (stream->damaged || bytes.failed)
        return false;
    buffer->taken = buffer->bytes.count - bytes.rest.length;
    if (record->type == RECORD_AUX_TRACE)
        buffer->to_skip = cursor_u64(&record->body);
    return true;
}

static void start_unpacking(struct perf_stream *stream, struct perf_record *record) {
    struct span packed = record->body.rest;
    if (record->type == RECORD_COMPRESSED_PADDED)
        packed = cursor_bytes(&record->body, cursor_u64(&record->body));
    if (!stream->zstd)
        stream->zstd = ZSTD_createDStream();
    stream->packed = (ZSTD_inBuffer){packed.data, packed.length, 0};
    stream->is_unpacking = true;
    stream->damaged = record->body.failed || !stream->zstd;
}

static void unpack_step(struct perf_stream *stream) {
    ZSTD_outBuffer out = {make_room(&stream->unpacked, UNPACK_STEP_BYTES), UNPACK_STEP_BYTES, 0};
    stream->damaged = ZSTD_isError(ZSTD_decompressStream(stream->zstd, &out, &stream->packed));
    stream->unpacked.bytes.count += out.pos;
    stream->unpacked_count += out.pos;
    stream->is_unpacking = stream->packed.pos < stream->packed.size || out.pos == out.size;
    if (stream->unpacked_count > LIMIT_UNPACKED_ALLOWANCE + stream->stored_count * LIMIT_UNPACKED_RATIO) {
        reader_refuse(stream->reader, 0, "unpacks to over %d times its size, which is the limit",
                      LIMIT_UNPACKED_RATIO);
        stream->damaged = true;
    }
}

static bool next_unpacked(struct perf_stream *stream, struct perf_record *record) {
    while (!stream->damaged) {
        if (take_record(stream, &stream->unpacked, record))
            return true;
        if (stream->damaged)
            return false;
        if (stream->is_unpacking)
            unpack_step(stream);
        else if (!take_record(stream, &stream->stored, record))
            return false;
        else if (record->type == RECORD_COMPRESSED || record->type == RECORD_COMPRESSED_PADDED)
            start_unpacking(stream, record);
        else
            return true;
    }
    return false;
}

bool perf_stream_next(struct perf_stream *stream, struct perf_record *record) {
    byte_vec *joined = &stream->joined;
    bool found;
    while ((found = next_unpacked(stream, record)) && record->type == RECORD_SPLIT)
        VEC_APPEND(joined, record->body.rest.data, record->body.rest.length);
    if (!found || record->type != RECORD_SPLIT_END || !joined->count)
        return found;
    struct cursor bytes = {.rest = {joined->items, joined->count}, .swapped = stream->swapped};
    joined->count = 0;
    stream->damaged = !frame_record(&bytes, record) || bytes.failed;
    return !stream->damaged;
}

static bool close_buffer(struct record_buffer *buffer) {
    bool is_empty = buffer->taken == buffer->bytes.count && !buffer->to_skip;
    VEC_FREE(&buffer->bytes);
    return is_empty;
}

bool perf_stream_close(struct perf_stream *stream) {
    bool whole = close_buffer(&stream->stored);
    whole &= close_buffer(&stream->unpacked);
    ZSTD_freeDStream(stream->zstd);
    VEC_FREE(&stream->joined);
    return whole && !stream->damaged;
}
