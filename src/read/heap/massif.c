// Valgrind's massif: snapshots of the heap's size, some with a tree whose root is the allocator.
// In the log, each tree frees the blocks of the one before and allocates one for each of its own stacks.
#include "prowl/base/checked.h"
#include "prowl/read/heap/formats.h"
#include "prowl/read/heap/timed_heap.h"
#include "prowl/read/heap/valgrind_frame.h"
#include "prowl/read/lines.h"

enum { TIME, HEAP, OVERHEAD, STACKS, FIELDS };

static const char *const field_keys[FIELDS] = {"time=", "mem_heap_B=", "mem_heap_extra_B=", "mem_stacks_B="};

// A node whose children are being read.
struct open_node {
    int64_t children, bytes; // that are left
};

struct tree {
    struct index_range kinds;
    int64_t time, bytes;
    bool marked; // as the peak
};

struct massif {
    struct reader *reader;
    struct lines lines;
    struct timed_heap heap;
    int time_digits; // from its unit to nanoseconds
    int64_t end;
    uint64_t frame_count;   // of all stacks
    int64_t fields[FIELDS]; // of the snapshot being read; -1 until given
    uint32_t tracks[FIELDS];
    bool in_snapshot, has_stack_sizes;
    struct tree reading; // its time is -1 until it begins
    struct tree last, peak;
    VEC(struct open_node) open;
    id_vec frames; // of the open nodes, but for the root; innermost first
};

static bool recognise(struct span head) {
    head = span_trim_start(head);
    return span_starts_with(head, "desc:") && span_find(head, "\ncmd:") && span_find(head, "\ntime_unit:");
}

static void read_time_unit(struct massif *file, struct span unit) {
    file->time_digits = span_is(unit, "ms") ? 6 : span_is(unit, "s") ? 9 : 0;
    if (!file->time_digits)
        reader_note(file->reader, "its clock counts %s, each shown as 1 ns; --time-unit=ms records real time",
                    span_is(unit, "B") ? "bytes allocated and freed" : "instructions");
}

// Leaves out the rest of a snapshot, and what was read of its tree.
static void abandon_snapshot(struct massif *file, const char *why) {
    if (file->in_snapshot)
        reader_warn(file->reader, file->lines.number, "the snapshot is %s; it is left out", why);
    file->heap.log->sizes.count = file->heap.nodes.count = file->last.kinds.end;
    file->open.count = file->frames.count = 0;
    file->in_snapshot = false;
}

static void end_snapshot(struct massif *file) {
    for (size_t field = HEAP; field < FIELDS; field++)
        timed_heap_add_point(&file->heap, file->tracks[field], file->fields[TIME],
                             (double)file->fields[field]);
    file->has_stack_sizes |= file->fields[STACKS] > 0;
    file->end = file->fields[TIME];
    file->in_snapshot = false;
}

static void end_tree(struct massif *file) {
    struct tree tree = file->reading;
    struct heap_log *log = file->heap.log;
    tree.kinds = (struct index_range){file->last.kinds.end, log->sizes.count};
    heap_log_set_clock(log, tree.time);
    for (size_t kind = file->last.kinds.first; kind < file->last.kinds.end; kind++)
        heap_log_free(log, (uint32_t)kind);
    for (size_t kind = tree.kinds.first; kind < tree.kinds.end; kind++)
        heap_log_allocate(log, (uint32_t)kind);
    if (tree.marked > file->peak.marked ||
        (tree.marked == file->peak.marked && tree.bytes > file->peak.bytes))
        file->peak = tree;
    file->last = tree;
    end_snapshot(file);
}

static uint32_t frame_of(struct profile *profile, struct span text) {
    struct valgrind_frame place;
    if (!valgrind_frame_parse(text, &place))
        place.name =
            span_starts_with(text, "in ") && span_find(text, "threshold") ? SPAN("[below threshold]") : text;
    string_id file = profile_intern(profile, place.file);
    uint32_t function = sampling_function(profile, profile_intern(profile, place.name),
                                          profile_intern(profile, place.object), file);
    return stacks_frame(&profile->stacks, (struct frame){function, file, .line = place.line});
}

// "nCHILDREN: BYTES TEXT"
static bool read_node(struct massif *file, struct span line) {
    struct open_node node;
    if (!span_skip(&line, "n") || !span_take_integer(&line, &node.children) || !span_skip(&line, ": ") ||
        !span_take_integer(&line, &node.bytes) || node.children < 0 || node.bytes < 0)
        return false;
    if (file->open.count) {
        struct open_node *parent = VEC_LAST(&file->open);
        parent->children--;
        parent->bytes = saturated_difference(parent->bytes, node.bytes);
        uint32_t frame = frame_of(file->reader->profile, span_trim(line));
        VEC_PUSH(&file->frames, frame);
    } else {
        file->reading.bytes = node.bytes;
    }
    VEC_PUSH(&file->open, node);
    reader_allows_depth(file->reader, file->frames.count, file->lines.number);
    for (; file->open.count && !VEC_LAST(&file->open)->children; file->open.count--) {
        int64_t own = VEC_LAST(&file->open)->bytes;
        if (own < 0)
            return false;
        file->frame_count += own ? file->frames.count : 0;
        if (own && timed_heap_allows_frames(file->reader, file->frame_count, file->lines.number))
            timed_heap_add_kind(&file->heap, own,
                                sampling_stack(&file->heap.sampling, file->frames.items, file->frames.count));
        file->frames.count -= file->frames.count > 0;
    }
    if (!file->open.count)
        end_tree(file);
    return true;
}

static bool begin_tree(struct massif *file, struct span kind) {
    for (size_t field = 0; field < FIELDS; field++)
        if (file->fields[field] < 0)
            return false;
    file->reading = (struct tree){.time = file->fields[TIME], .marked = span_is(kind, "peak")};
    if (span_is(kind, "empty"))
        end_snapshot(file);
    return span_is(kind, "empty") || span_is(kind, "detailed") || file->reading.marked;
}

// Of a snapshot. False if it is damaged.
static bool read_line(struct massif *file, struct span line) {
    if (file->reading.time >= 0)
        return read_node(file, line);
    // heaptrack_print writes seconds with a fraction.
    if (span_skip(&line, field_keys[TIME]))
        return span_take_scaled(&line, file->time_digits, &file->fields[TIME]) && !line.length &&
               file->fields[TIME] >= file->end && file->fields[TIME] <= LIMIT_TIME;
    for (size_t field = HEAP; field < FIELDS; field++)
        if (span_skip(&line, field_keys[field]))
            return span_to_integer(line, &file->fields[field]);
    return span_skip(&line, "heap_tree=") && begin_tree(file, line);
}

static void read_lines(struct massif *file) {
    struct profile *profile = file->reader->profile;
    bool skipping = false;
    for (struct span line; !file->reader->refused && lines_next(&file->lines, &line);) {
        line = span_trim(line);
        // Only a node's text can be cut without a sign of it.
        if (!line.length || line.data[0] == '#' ||
            (file->lines.unterminated && line.data[0] == 'n' && !span_ends_with(line, ")")))
            continue;
        if (span_starts_with(line, "snapshot=")) {
            abandon_snapshot(file, "incomplete");
            memset(file->fields, -1, sizeof file->fields);
            file->reading.time = -1;
            file->in_snapshot = true;
            skipping = false;
        } else if (file->in_snapshot) {
            skipping = !read_line(file, line);
            if (skipping)
                abandon_snapshot(file, file->lines.unterminated ? "cut" : "damaged");
        } else if (span_skip(&line, "cmd:")) {
            profile_recording(profile)->command = profile_intern(profile, span_trim(line));
        } else if (span_skip(&line, "time_unit:")) {
            read_time_unit(file, span_trim(line));
        } else if (span_starts_with(line, "desc: xtree")) {
            reader_refuse(file->reader, 0,
                          "is an xtree in massif's layout, whose snapshots count different things; record it "
                          "as --xtree-memory-file=NAME.kcg");
        } else if (!skipping && !span_starts_with(line, "desc:")) {
            reader_warn(file->reader, file->lines.number, "the line belongs to no snapshot; it is left out");
        }
    }
    abandon_snapshot(file, "cut");
}

static void add_costs(struct massif *file) {
    struct timed_heap *heap = &file->heap;
    for (size_t kind = file->peak.kinds.first; kind < file->peak.kinds.end; kind++)
        timed_heap_add_to_peak(heap, file->peak.time, kind, heap->log->sizes.items[kind]);
    int64_t *counts = heap_log_count(heap->log, heap_log_range(heap->log, WINDOW_ALL));
    timed_heap_add_event(heap, "live", TALLY_HELD, counts);
    free(counts);
    if (!file->has_stack_sizes)
        file->reader->profile->tracks.items[file->tracks[STACKS]].points.count = 0;
    if (!file->peak.bytes && !diagnostics_have(file->reader->diagnostics, SEVERITY_WARNING))
        reader_warn(file->reader, 0,
                    "no snapshot says what holds the heap; for a program that is linked statically or has an "
                    "allocator of its own, record with --pages-as-heap=yes");
}

static void read_massif(struct reader *reader) {
    struct massif file = {reader, .lines = {.reader = reader}};
    if (!timed_heap_begin(&file.heap, reader))
        return;
    file.heap.log->is_sparse = true;
    file.tracks[HEAP] = file.heap.size_track;
    file.tracks[OVERHEAD] = timed_heap_add_counter(&file.heap, "Heap overhead");
    file.tracks[STACKS] = timed_heap_add_counter(&file.heap, "Stack size");
    read_lines(&file);
    if (!reader->refused)
        add_costs(&file);
    timed_heap_finish(&file.heap, file.end);
    lines_free(&file.lines);
    VEC_FREE(&file.open);
    VEC_FREE(&file.frames);
}

const struct format massif_format = {"massif", recognise, .read = read_massif};
