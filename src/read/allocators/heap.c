// Heap dumps as text. COUNTS is "OBJECTS: BYTES [OBJECTS: BYTES]": what is in use, and all that was
// allocated.
//
//     gperftools                           Go adds               jemalloc
//     heap profile: COUNTS @ KIND/RATE                           heap_v2/RATE
//     COUNTS @ ADDRESSES                   # ADDRESS NAME FILE   @ ADDRESSES
//                                                                  t*: COUNTS, and then those of each thread
#include "prowl/base/checked.h"
#include "prowl/read/allocators/dump.h"
#include "prowl/read/allocators/formats.h"

#include <inttypes.h>
#include <math.h>

enum { INUSE_SPACE, ALLOC_SPACE, INUSE_OBJECTS, ALLOC_OBJECTS };

struct heap_text {
    struct dump dump;
    struct lines lines;
    bool is_jemalloc;
    int64_t rate;               // mean bytes between samples; 0 if every block is counted
    struct dump_costs unlisted; // the header's totals, less the stacks so far
    // The stack being read.
    bool has_stack, has_costs;
    struct dump_costs costs;
    id_vec frames;
};

static bool take_counts(struct span *rest, struct dump_costs *costs) {
    static const struct {
        int event;
        const char *after;
    } fields[] = {{INUSE_OBJECTS, ":"}, {INUSE_SPACE, "["}, {ALLOC_OBJECTS, ":"}, {ALLOC_SPACE, "]"}};
    *rest = span_trim_start(*rest);
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        if (!span_take_integer(rest, &costs->values[fields[i].event]))
            return false;
        *rest = span_trim_start(*rest);
        if (!span_skip(rest, fields[i].after))
            return false;
        *rest = span_trim_start(*rest);
    }
    return true;
}

// A block of S bytes is sampled with the chance 1 - exp(-S / rate). pprof drops the fraction of each
// stack. jeprof keeps it, so the nearest number stands for it.
static void undo_sampling(const struct heap_text *heap, int64_t *objects, int64_t *bytes) {
    if (heap->rate <= !heap->is_jemalloc || *objects <= 0 || *bytes <= 0)
        return;
    double scale = 1 / (1 - exp(-((double)*bytes / (double)*objects) / (double)heap->rate));
    *objects = (int64_t)fmin((double)*objects * scale + heap->is_jemalloc / 2.0, 0x1p62);
    *bytes = (int64_t)fmin((double)*bytes * scale + heap->is_jemalloc / 2.0, 0x1p62);
}

static void end_stack(struct heap_text *heap) {
    int64_t *values = heap->costs.values;
    if (heap->has_stack && heap->has_costs) {
        for (size_t i = 0; i < DUMP_EVENTS; i++)
            heap->unlisted.values[i] = saturated_difference(heap->unlisted.values[i], values[i]);
        undo_sampling(heap, &values[INUSE_OBJECTS], &values[INUSE_SPACE]);
        undo_sampling(heap, &values[ALLOC_OBJECTS], &values[ALLOC_SPACE]);
        if (heap->frames.count)
            dump_add_frames(&heap->dump, heap->frames.items, heap->frames.count, heap->costs);
        else
            dump_end_stack(&heap->dump, heap->costs);
    } else if (heap->has_stack) {
        reader_warn(heap->lines.reader, heap->lines.number, "a stack lacks its counts; skipped it");
    }
    heap->has_stack = heap->has_costs = false;
    heap->frames.count = heap->dump.stack.count = 0;
}

static bool take_stack(struct heap_text *heap, struct span rest) {
    heap->has_stack = span_skip(&rest, "@");
    uint64_t address;
    while ((rest = span_trim_start(rest), span_skip(&rest, "0x")) && span_take_hex(&rest, &address) &&
           dump_add_address(&heap->dump, address))
        continue;
    if (heap->has_stack && (rest.length || heap->lines.unterminated)) {
        reader_warn(heap->lines.reader, heap->lines.number,
                    "a stack is cut or damaged; its cost is shown as [unknown]");
        heap->dump.stack.count = 0;
    }
    return heap->has_stack;
}

// "0xADDRESS NAME+0xOFFSET FILE:LINE", or the address alone. Other comments hold the runtime's statistics.
static void take_go_frame(struct heap_text *heap, struct span rest) {
    struct profile *profile = heap->lines.reader->profile;
    if (!span_starts_with(span_take_word(&rest), "0x"))
        return;
    const char *offset = span_find(rest, "+0x"), *colon = span_find_last(rest, ':');
    struct frame frame = {0};
    string_id name = 0;
    int64_t line;
    if (offset && colon && colon > offset && span_to_integer(span_after(rest, colon), &line)) {
        struct span file = span_between(offset, colon);
        span_take_word(&file);
        name = profile_intern(profile, span_trim(span_between(rest.data, offset)));
        frame = (struct frame){.file = profile_intern(profile, span_trim(file)), .line = known_line(line)};
    }
    frame.function = sampling_function(profile, name, 0, frame.file);
    VEC_PUSH(&heap->frames, stacks_frame(&profile->stacks, frame));
    reader_allows_depth(heap->lines.reader, heap->frames.count, heap->lines.number);
}

static bool take_line(struct heap_text *heap, struct span line) {
    if (span_skip(&line, "#")) {
        if (heap->lines.unterminated)
            return false;
        take_go_frame(heap, line);
        return true;
    }
    if (span_skip(&line, "t*:"))
        return heap->has_costs = take_counts(&line, &heap->costs);
    if (!line.length || (line.length > 1 && line.data[0] == 't' && is_digit(line.data[1])))
        return true;
    end_stack(heap);
    return (heap->is_jemalloc || (heap->has_costs = take_counts(&line, &heap->costs))) &&
           take_stack(heap, line);
}

// Sets the rate and the totals, and gives the kind. False if it is the header of neither format.
static bool take_header(struct span line, struct heap_text *heap, struct span *kind) {
    heap->is_jemalloc = !span_skip(&line, "heap profile:");
    if (!heap->is_jemalloc && !take_counts(&line, &heap->unlisted))
        return false;
    span_skip(&line, "@");
    *kind = span_trim(span_take_until(&line, '/'));
    bool has_rate = span_to_integer(line, &heap->rate);
    if (span_is(*kind, "heap"))
        heap->rate /= 2;
    return !heap->is_jemalloc || (span_is(*kind, "heap_v2") && has_rate);
}

static void add_events(struct heap_text *heap, bool has_inuse, bool has_alloc) {
    static const char *const names[] = {"inuse_space", "alloc_space", "inuse_objects", "alloc_objects"};
    for (size_t i = 0; i < DUMP_EVENTS; i++)
        heap->dump.events[i] =
            (i == INUSE_SPACE || i == INUSE_OBJECTS ? has_inuse : has_alloc)
                ? reader_event(heap->lines.reader, span_of(names[i]), i < INUSE_OBJECTS ? "bytes" : "")
                : NO_ID;
}

// jemalloc's second line has the totals of all threads, where nothing is allocated without prof_accum.
static bool jemalloc_accumulates(struct span head) {
    struct dump_costs totals;
    const char *line = span_find(head, "t*:");
    head = line ? span_between(line + strlen("t*:"), span_end(head)) : SPAN("");
    return take_counts(&head, &totals) && totals.values[ALLOC_OBJECTS];
}

static void read_heap(struct reader *reader) {
    struct heap_text heap = {{{.reader = reader}, .is_heap = true}, .lines = {.reader = reader}};
    bool accumulates = jemalloc_accumulates(input_head(reader->input));
    struct span line = SPAN(""), kind = SPAN("");
    while (!line.length && lines_next(&heap.lines, &line))
        line = span_trim(line);
    take_header(line, &heap, &kind);
    // tcmalloc's samples and growth stacks only repeat one pair of counts as the other.
    add_events(&heap, !span_starts_with(kind, "growth"), accumulates || !span_ends_with(kind, "_v2"));
    while (!reader->refused && lines_next(&heap.lines, &line) &&
           !span_starts_with(line = span_trim(line), "MAPPED_LIBRARIES:") &&
           !span_is(line, "--- Memory map: ---"))
        if (!take_line(&heap, line))
            reader_warn(reader, heap.lines.number, "the line is cut or damaged; skipped it");
    end_stack(&heap);
    const int64_t *unlisted = heap.unlisted.values;
    if (!heap.is_jemalloc && (unlisted[INUSE_SPACE] > 0 || unlisted[ALLOC_SPACE] > 0))
        reader_warn(reader, 0,
                    "its header counts %" PRId64 " bytes in use and %" PRId64
                    " allocated%s that no stack has; "
                    "it is cut, or gperftools ran out of room and left out the smallest stacks",
                    unlisted[INUSE_SPACE], unlisted[ALLOC_SPACE], heap.rate ? ", as sampled," : "");
    if (heap.rate > 1)
        reader_note(reader, "the numbers are estimates, from one sample for about %" PRId64 " bytes",
                    heap.rate);
    VEC_FREE(&heap.frames);
    dump_finish(&heap.dump, &heap.lines);
}

static bool starts_with_header(struct span head, bool of_jemalloc) {
    struct heap_text heap = {0};
    head = span_trim_start(head);
    return !lines_end_in_cr(head) &&
           take_header(span_trim(span_take_line(&head)), &heap, &(struct span){0}) &&
           heap.is_jemalloc == of_jemalloc;
}

static bool recognise_gperftools(struct span head) {
    return starts_with_header(head, false);
}

static bool recognise_jemalloc(struct span head) {
    return starts_with_header(head, true);
}

const struct format gperftools_heap_format = {"gperftools heap", .recognise = recognise_gperftools,
                                              .read = read_heap};
const struct format jemalloc_format = {"jemalloc", .recognise = recognise_jemalloc, .read = read_heap};
