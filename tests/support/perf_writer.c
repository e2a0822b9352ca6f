#include "support/perf_writer.h"

#include "support/run.h"

static bool is_big_endian(const struct perf_writer *writer) {
    return writer->swapped != (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__);
}

static void store(const struct perf_writer *writer, char *place, uint64_t value, size_t size) {
    for (size_t i = 0; i < size; i++)
        place[is_big_endian(writer) ? size - 1 - i : i] = (char)(value >> 8 * i);
}

void perf_writer_put(struct perf_writer *writer, const char *sizes, const uint64_t *values) {
    for (size_t i = 0; sizes[i]; i++) {
        char bytes[sizeof *values];
        size_t size = (size_t)(sizes[i] - '0');
        store(writer, bytes, values[i], size);
        text_add_span(&writer->bytes, (struct span){bytes, size});
    }
}

void perf_writer_string(struct perf_writer *writer, const char *string) {
    text_add_span(&writer->bytes, (struct span){string, strlen(string) + 1});
}

void perf_writer_begin(struct perf_writer *writer, uint32_t type, unsigned misc) {
    writer->record = writer->bytes.length;
    PUT(writer, "422", type, misc, 0);
}

void perf_writer_end(struct perf_writer *writer) {
    store(writer, writer->bytes.data + writer->record + offsetof(struct perf_event_header, size),
          writer->bytes.length - writer->record, sizeof(uint16_t));
}

void perf_writer_end_at(struct perf_writer *writer, uint32_t pid, uint64_t time) {
    PUT(writer, "4488", pid, pid, time, writer->id);
    perf_writer_end(writer);
}

void perf_writer_event(struct perf_writer *writer, uint64_t id, struct written_event event) {
    enum { SAMPLE_ID_ALL = 18, CONTEXT_SWITCH = 26 };
    uint64_t fields = PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME |
                      PERF_SAMPLE_PERIOD | PERF_SAMPLE_CALLCHAIN | event.fields;
    uint64_t flags = UINT64_C(1) << (is_big_endian(writer) ? 63 - SAMPLE_ID_ALL : SAMPLE_ID_ALL) |
                     (uint64_t)event.records_switches
                         << (is_big_endian(writer) ? 63 - CONTEXT_SWITCH : CONTEXT_SWITCH);
    perf_writer_begin(writer, RECORD_ATTRIBUTE, 0);
    PUT(writer, "4488888", event.type, PERF_ATTR_SIZE_VER3, event.config, 1, fields, event.read_format,
        flags);
    PUT(writer, "8888888", 0, 0, 0, event.branch_type, event.registers, 0, id);
    perf_writer_end(writer);
}

struct perf_writer perf_writer_start(struct written_event event, bool swapped) {
    struct perf_writer writer = {.swapped = swapped, .id = 1};
    PUT(&writer, "88", PERF_MAGIC, PIPE_HEADER_BYTES);
    perf_writer_event(&writer, writer.id, event);
    perf_writer_map(&writer, JIT_PID, 0, 0x1000, 0x4000, "//anon");
    return writer;
}

void perf_writer_map(struct perf_writer *writer, uint32_t pid, uint64_t time, uint64_t start, uint64_t size,
                     const char *path) {
    perf_writer_begin(writer, PERF_RECORD_MMAP, PERF_RECORD_MISC_USER);
    PUT(writer, "44888", pid, pid, start, size, 0);
    perf_writer_string(writer, path);
    perf_writer_end_at(writer, pid, time);
}

void perf_writer_kernel_map(struct perf_writer *writer, uint64_t start, uint64_t size, const char *path) {
    perf_writer_begin(writer, PERF_RECORD_MMAP, PERF_RECORD_MISC_KERNEL);
    PUT(writer, "44888", UINT32_MAX, 0, start, size, start);
    perf_writer_string(writer, path);
    perf_writer_end_at(writer, 0, 0);
}

void perf_writer_begin_sample(struct perf_writer *writer, uint32_t pid, uint64_t time, uint64_t period,
                              uint64_t ip) {
    perf_writer_begin(writer, PERF_RECORD_SAMPLE, ip >> 63 ? PERF_RECORD_MISC_KERNEL : PERF_RECORD_MISC_USER);
    PUT(writer, "884488", writer->id, ip, pid, pid, time, period);
}

void perf_writer_sample(struct perf_writer *writer, uint32_t pid, uint64_t time, uint64_t period,
                        const uint64_t *chain) {
    size_t count = 0;
    while (chain[count])
        count++;
    perf_writer_begin_sample(writer, pid, time, period, chain[1]);
    PUT(writer, "8", count);
    for (size_t i = 0; i < count; i++)
        PUT(writer, "8", chain[i]);
    perf_writer_end(writer);
}

const char *perf_writer_finish(struct perf_writer *writer) {
    scratch_file(formatted("written/perf-%d.map", JIT_PID),
                 "1000 1000 replaced\n2000 1000 b\r\n0x3000 0x1000 c\n1000 1000 a\n4000 1000 d");
    const char *path = scratch_bytes("written/perf.data", text_span(&writer->bytes));
    text_free(&writer->bytes);
    return path;
}
