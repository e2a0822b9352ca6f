// heaptrack's files: a line is a letter and hexadecimal fields. Nearly all are allocations and frees.
#include "prowl/read/heap/formats.h"
#include "prowl/read/heap/heaptrack_stacks.h"
#include "prowl/read/heap/timed_heap.h"
#include "prowl/read/pieces.h"

#include <endian.h>
#include <inttypes.h>

enum { OLDEST_FORMAT = 2, SIZED_STRINGS_FORMAT = 3, NEWEST_FORMAT = 3, MILLISECOND = 1000000 };

struct heaptrack {
    struct reader *reader;
    struct timed_heap heap; // its nodes are numbers of traces until the end
    struct heaptrack_stacks stacks;
    uint64_t line, format, page_size;
    uint32_t resident_track;
    bool finished;
};

static bool take_version(struct span fields, uint64_t *format) {
    uint64_t release;
    return heaptrack_take_number(&fields, UINT32_MAX, &release) && release >= 0x10000 &&
           heaptrack_take_number(&fields, UINT8_MAX, format) && !span_trim(fields).length;
}

static bool recognise(struct span head) {
    head = span_trim_start(head);
    uint64_t format;
    return span_skip(&head, "v ") && take_version(span_take_line(&head), &format);
}

static bool read_version(struct heaptrack *file, struct span fields) {
    if (file->format)
        return reader_refuse(file->reader, file->line,
                             "a second recording starts here; give prowl each as a file of its own");
    if (take_version(fields, &file->format) && file->format >= OLDEST_FORMAT && file->format <= NEWEST_FORMAT)
        return true;
    return reader_refuse(file->reader, file->line,
                         "is in heaptrack's format %" PRIu64 ", and prowl reads 2 and 3; use heaptrack_print",
                         file->format);
}

static bool read_string(struct heaptrack *file, struct span text) {
    uint64_t length = text.length;
    bool whole =
        file->format < SIZED_STRINGS_FORMAT || (span_take_hex(&text, &length) && span_skip(&text, " "));
    VEC_PUSH(&file->stacks.strings, profile_intern(file->reader->profile, span_trim_end(text)));
    return whole && length >= span_trim_end(text).length && length <= text.length;
}

static bool read_kind(struct heaptrack *file, struct span fields) {
    uint64_t size, trace;
    bool whole = heaptrack_take_number(&fields, INT64_MAX, &size);
    whole &= heaptrack_take_number(&fields, file->stacks.traces.count, &trace);
    timed_heap_add_kind(&file->heap, (int64_t)size, (uint32_t)trace);
    return whole;
}

ALWAYS_INLINE bool log_step(struct heap_log *log, char sign, uint64_t kind) {
    if (kind >= log->sizes.count)
        return false;
    if (sign == '+')
        heap_log_allocate(log, (uint32_t)kind);
    else
        heap_log_free(log, (uint32_t)kind);
    return true;
}

// A line of one number.
static bool read_event(struct heaptrack *file, char letter, struct span fields) {
    struct heap_log *log = file->heap.log;
    uint64_t number;
    if (!heaptrack_take_number(&fields, LIMIT_TIME / MILLISECOND, &number) || fields.length)
        return false;
    if (letter == 'c')
        heap_log_set_clock(log, (int64_t)number * MILLISECOND);
    else if (letter == 'R')
        timed_heap_add_point(&file->heap, file->resident_track, VEC_LAST(&log->ticks)->time,
                             (double)number * (double)file->page_size);
    else
        return log_step(log, letter, number);
    return true;
}

// False if it is damaged.
static bool read_line(struct heaptrack *file, struct span line) {
    if (!span_trim(line).length)
        return true;
    if (line.length > 1 && line.data[1] != ' ')
        return line.data[0] == '#';
    struct span text = span_from(line, MIN(line.length, 2)), fields = span_trim_end(text);
    switch (line.data[0]) {
    case 'v':
        return read_version(file, fields);
    case 's':
        return read_string(file, text);
    case 'i':
        return heaptrack_add_address(&file->stacks, fields);
    case 't':
        return heaptrack_add_trace(&file->stacks, fields);
    case 'a':
        return read_kind(file, fields);
    case '+':
    case '-':
    case 'c':
    case 'R':
        return read_event(file, line.data[0], fields);
    case 'I':
        return heaptrack_take_number(&fields, UINT32_MAX, &file->page_size);
    case 'X':
        profile_recording(file->reader->profile)->command = profile_intern(file->reader->profile, fields);
        return true;
    case 'A':
        reader_note(file->reader, "heaptrack was attached to a running process, so what that held before is "
                                  "missing, and `leaked` is all that was still in use at the end");
        return true;
    case 'x':
    case 'm':
        return reader_refuse(
            file->reader, file->line,
            "is a raw heaptrack file, without symbols; where its binaries are, run `zstd -dcf "
            "FILE | /usr/lib/heaptrack/libexec/heaptrack_interpret | zstd > OUT`");
    case '#':
        file->finished |= span_starts_with(fields, "ips:");
        return true;
    default:
        return is_letter(line.data[0]);
    }
}

// The way of nearly every line. Returns the next one, or NULL if this is no plain allocation or free.
// The digits are read as one word, since a loop would mispredict their number.
static const char *read_step(struct heap_log *log, const char *line) {
    const uint64_t ones = UINT64_C(0x0101010101010101);
    uint64_t word;
    memcpy(&word, line + 2, sizeof word);
    word = le64toh(word);
    // Digits and small letters have bit 5, and a newline has not.
    int length = __builtin_ctzll((~word & 0x20 * ones) | UINT64_C(1) << 63) / 8;
    if (!length || line[2 + length] != '\n' || line[1] != ' ' || (line[0] != '+' && line[0] != '-'))
        return NULL;
    uint64_t digits = ((word & 0x0f * ones) + 9 * (word >> 6 & ones)) & 0x0f * ones;
    uint64_t spelled = digits + '0' * ones + ('a' - '0' - 10) * ((digits + 6 * ones) >> 4 & ones);
    if ((spelled ^ word) << (64 - 8 * length))
        return NULL;
    digits = __builtin_bswap64(digits << (64 - 8 * length));
    digits = (digits | digits >> 4) & UINT64_C(0x00ff00ff00ff00ff);
    digits = (digits | digits >> 8) & UINT64_C(0x0000ffff0000ffff);
    return log_step(log, line[0], (uint32_t)(digits | digits >> 16)) ? line + length + 3 : NULL;
}

// Every line depends on those before, so all is done in turn, while the next piece is unpacked.
static void merge(void *worker, struct piece *piece) {
    struct heaptrack *file = worker;
    struct span rest = piece->text;
    if (piece->unterminated) {
        const char *newline = span_find_last((struct span){rest.data, rest.length - 1}, '\n');
        struct span last = newline ? span_after(rest, newline) : rest;
        rest.length -= last.data[0] == '#' ? 0 : last.length;
    }
    while (rest.length && !file->reader->refused) {
        file->line++;
        const char *next = read_step(file->heap.log, rest.data);
        if (next)
            rest = span_between(next, span_end(rest));
        else if (!read_line(file, span_take_line(&rest)) && !file->reader->refused)
            reader_warn(file->reader, file->line, "the line is damaged; what it says is left out");
    }
    piece->line_count = file->line - piece->lines_before;
}

static void *share_file(void *file) {
    return file;
}

static void parse_nothing(void *file, struct piece *piece) {
    (void)file;
    (void)piece;
}

static void keep_file(void *file) {
    (void)file;
}

static void add_peak(struct timed_heap *heap, size_t entry) {
    const struct heap_log *log = heap->log;
    size_t tick = log->ticks.count - 1;
    while (log->ticks.items[tick].first > entry)
        tick--;
    int64_t *counts = heap_log_count(log, (struct index_range){0, entry});
    counts[log->entries.items[entry] / HEAP_STEPS * HEAP_STEPS + STEP_ALLOCATE]++;
    bool overflow = false; // then `allocated` overflows too
    for (size_t kind = 0; kind < log->sizes.count; kind++)
        timed_heap_add_to_peak(heap, log->ticks.items[tick].time, kind,
                               heap_log_weigh(log, counts, kind, TALLY_HELD, &overflow));
    free(counts);
}

static void add_costs(struct heaptrack *file) {
    struct timed_heap *heap = &file->heap;
    size_t peak = heap_log_levels(heap->log, NULL, &file->reader->profile->tracks.items[heap->size_track]);
    if (peak != SIZE_MAX)
        add_peak(heap, peak);
    int64_t *counts = heap_log_count(heap->log, heap_log_range(heap->log, WINDOW_ALL));
    timed_heap_add_event(heap, "leaked", TALLY_HELD, counts);
    timed_heap_add_event(heap, "allocated", TALLY_BYTES, counts);
    timed_heap_add_event(heap, "allocations", TALLY_BLOCKS, counts);
    timed_heap_add_event(heap, "temporary", TALLY_TEMPORARY, counts);
    free(counts);
    if (!file->finished)
        reader_warn(file->reader, file->line,
                    "the recording is cut, or still being written; `leaked` is all that was in use here");
    else if (!heap->log->entries.count)
        reader_warn(file->reader, 0,
                    "has no allocations; heaptrack sees none in a program that is linked statically or has "
                    "an allocator of its own");
}

static void read_heaptrack(struct reader *reader) {
    struct heaptrack file = {reader, .stacks = {.sampling = &file.heap.sampling}};
    if (!timed_heap_begin(&file.heap, reader))
        return;
    file.resident_track = timed_heap_add_counter(&file.heap, "RSS");
    pieces_read(reader, &(struct piece_format){NULL, share_file, parse_nothing, merge, keep_file}, &file);
    heaptrack_stacks_finish(&file.stacks, &file.heap.nodes);
    if (!reader->refused)
        add_costs(&file);
    timed_heap_finish(&file.heap, VEC_LAST(&file.heap.log->ticks)->time);
}

const struct format heaptrack_format = {"heaptrack", recognise, .read = read_heaptrack};
