#include "prowl/model/facts.h"

#include <string.h>

static void put_names(struct fact_stream *stream, const struct fact_site *site, uint8_t **out) {
    *out = fact_put_number(*out, stream->last.function = site->function);
    *out = fact_put_number(*out, stream->last.file = site->file);
    *out = fact_put_number(*out, stream->last.target = site->target);
    *out = fact_put_number(*out, stream->last.target_file = site->target_file);
}

// NOLINTBEGIN(misc-no-recursion): writing a total writes no further one
static void write_total(struct fact_writer *writer) {
    if (!writer->total_count)
        return;
    struct fact_site site = {.function = writer->streams[FACT_SELF].last.function};
    facts_write(writer, FACT_TOTAL, &site, writer->totals, writer->total_count);
    memset(writer->totals, 0, writer->total_count * sizeof *writer->totals);
    writer->total_count = 0;
}

uint8_t *facts_put_names(struct fact_writer *writer, enum fact_kind kind, const struct fact_site *site,
                         uint8_t *out) {
    struct fact_stream *stream = &writer->streams[kind];
    if (kind == FACT_SELF && site->function != stream->last.function)
        write_total(writer);
    if (kind != FACT_TOTAL && (!writer->owners.count || *VEC_LAST(&writer->owners) != site->function))
        VEC_PUSH(&writer->owners, site->function);
    put_names(stream, site, &out);
    return out;
}
// NOLINTEND(misc-no-recursion)

struct fact_batch facts_finish(struct fact_writer *writer) {
    if (!writer->owners.count)
        return (struct fact_batch){0};
    write_total(writer);
    struct fact_batch batch = {.owners = writer->owners, .overflowed = writer->overflowed};
    writer->owners = (id_vec){0};
    writer->overflowed = false;
    for (int kind = 0; kind < FACT_KINDS; kind++)
        batch.starts[kind + 1] = batch.starts[kind] + writer->streams[kind].bytes.count;
    batch.bytes = alloc_resize(NULL, batch.starts[FACT_KINDS], 1);
    for (int kind = 0; kind < FACT_KINDS; kind++) {
        struct fact_stream *stream = &writer->streams[kind];
        if (stream->bytes.count)
            memcpy(batch.bytes + batch.starts[kind], stream->bytes.items, stream->bytes.count);
        stream->bytes.count = 0;
        stream->last = (struct fact_site){0};
    }
    return batch;
}

void fact_writer_free(struct fact_writer *writer) {
    for (int kind = 0; kind < FACT_KINDS; kind++)
        VEC_FREE(&writer->streams[kind].bytes);
    VEC_FREE(&writer->owners);
}

void fact_batch_translate(struct fact_batch *batch, const uint32_t *ids, size_t count) {
    batch->ids = memcpy(alloc_resize(NULL, count, sizeof *ids), ids, count * sizeof *ids);
    VEC_EACH (uint32_t, owner, &batch->owners)
        *owner = ids[*owner];
}

bool fact_batch_has(const struct fact_batch *batch, uint32_t function) {
    VEC_EACH (const uint32_t, owner, &batch->owners)
        if (*owner == function)
            return true;
    return false;
}

void fact_batch_free(struct fact_batch *batch) {
    free(batch->bytes);
    free(batch->ids);
    VEC_FREE(&batch->owners);
    *batch = (struct fact_batch){0};
}

void facts_open(struct fact_cursor *cursor, const struct fact_batch *batch, enum fact_kind kind) {
    cursor->next = batch->bytes + batch->starts[kind];
    cursor->end = batch->bytes + batch->starts[kind + 1];
    cursor->ids = batch->ids;
    cursor->site = (struct fact_site){0};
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
    if (in == cursor->end)
        return false;
    struct fact_site *site = &cursor->site;
    uint64_t head = take_number(&in);
    if (head & FACT_NEW_NAMES) {
        site->function = take_name(&in, cursor->ids);
        site->file = take_name(&in, cursor->ids);
        site->target = take_name(&in, cursor->ids);
        site->target_file = take_name(&in, cursor->ids);
    }
    if (head & FACT_NEW_LINE)
        site->line += (uint32_t)take_step(&in);
    site->address += take_step(&in);
    size_t count = cursor->count = (size_t)(head >> FACT_FLAG_BITS);
    for (size_t i = 0; i < count; i++)
        cursor->values[i] = (int64_t)take_number(&in);
    cursor->next = in;
    return true;
}
