// Writes perf.data's pipe stream, for what no recording on one machine can show.
#ifndef TESTS_SUPPORT_PERF_WRITER_H
#define TESTS_SUPPORT_PERF_WRITER_H

#include "prowl/base/text.h"
#include "prowl/read/perf/records.h"

// Above every real pid. Its code from 0x1000 to 0x4fff is named a, b, c and d, a page each.
enum { JIT_PID = 5000000 };

#define IN_USER ((uint64_t)PERF_CONTEXT_USER)
#define IN_KERNEL ((uint64_t)PERF_CONTEXT_KERNEL)

struct perf_writer {
    struct text bytes;
    bool swapped;
    size_t record; // where the open one starts
    uint64_t id;   // of the event that records belong to
};

struct written_event {
    uint32_t type;
    uint64_t config;
    uint64_t fields; // beside the identifier, ip, thread, time, period and chain
    uint64_t read_format, branch_type, registers;
    bool records_switches;
};

#define CPU_CLOCK_EVENT .type = PERF_TYPE_SOFTWARE, .config = PERF_COUNT_SW_CPU_CLOCK

// Starts a stream with one event, whose id is 1, and with the JIT's code mapped.
struct perf_writer perf_writer_start(struct written_event event, bool swapped);
void perf_writer_event(struct perf_writer *writer, uint64_t id, struct written_event event);

// `sizes` has a digit for each value: its number of bytes.
void perf_writer_put(struct perf_writer *writer, const char *sizes, const uint64_t *values);
#define PUT(writer, sizes, ...) perf_writer_put(writer, sizes, (const uint64_t[]){__VA_ARGS__})
// With its NUL.
void perf_writer_string(struct perf_writer *writer, const char *string);

void perf_writer_begin(struct perf_writer *writer, uint32_t type, unsigned misc);
void perf_writer_end(struct perf_writer *writer);
// Ends one of the kernel's records other than a sample.
void perf_writer_end_at(struct perf_writer *writer, uint32_t pid, uint64_t time);

void perf_writer_map(struct perf_writer *writer, uint32_t pid, uint64_t time, uint64_t start, uint64_t size,
                     const char *path);
// With a pid of -1, and for the kernel itself the offset of its symbol.
void perf_writer_kernel_map(struct perf_writer *writer, uint64_t start, uint64_t size, const char *path);

// Writes as far as the period; the caller adds the chain and the rest, and ends the record.
void perf_writer_begin_sample(struct perf_writer *writer, uint32_t pid, uint64_t time, uint64_t period,
                              uint64_t ip);
// `chain` starts with a marker and the ip, and ends with 0.
void perf_writer_sample(struct perf_writer *writer, uint32_t pid, uint64_t time, uint64_t period,
                        const uint64_t *chain);
#define SAMPLE(writer, pid, time, period, ...)                                                               \
    perf_writer_sample(writer, pid, time, period, (const uint64_t[]){__VA_ARGS__, 0})

// Writes the stream and the JIT's names to the scratch directory, and frees the writer. Returns the path.
const char *perf_writer_finish(struct perf_writer *writer);

#endif
