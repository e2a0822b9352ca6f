#include "prowl/read/heap/timed_heap.h"

enum { MOST_FRAMES_PER_LINE = 1000 };

bool timed_heap_begin(struct timed_heap *heap, struct reader *reader) {
    *heap =
        (struct timed_heap){{.reader = reader}, .peak_event = reader_event(reader, SPAN("peak"), "bytes")};
    if (reader->refused || (heap->part = sampling_thread(&heap->sampling, -1, -1, SPAN("heap"))) == NO_ID) {
        sampling_finish(&heap->sampling, NO_ID);
        return false;
    }
    heap->log = reader->profile->parts.items[heap->part].heap_log = heap_log_new();
    heap->size_track = timed_heap_add_counter(heap, "Heap size");
    return true;
}

uint32_t timed_heap_add_kind(struct timed_heap *heap, int64_t size, uint32_t node) {
    if (heap->nodes.count >= LIMIT_IDS) {
        reader_refuse(heap->sampling.reader, 0, "has more than %u kinds of block, which is the limit",
                      LIMIT_IDS);
        return NO_ID;
    }
    VEC_PUSH(&heap->log->sizes, size);
    VEC_PUSH(&heap->nodes, node);
    return (uint32_t)heap->nodes.count - 1;
}

bool timed_heap_allows_frames(struct reader *reader, uint64_t frames, uint64_t lines) {
    return frames <= lines * MOST_FRAMES_PER_LINE ||
           reader_refuse(reader, 0, "its stacks hold over %d frames for each line, which is the limit",
                         MOST_FRAMES_PER_LINE);
}

uint32_t timed_heap_add_counter(struct timed_heap *heap, const char *name) {
    struct profile *profile = heap->sampling.reader->profile;
    uint32_t track = profile_add_track(profile, TRACK_COUNTER, span_of(name), heap->part);
    profile->tracks.items[track].unit = COUNTER_BYTES;
    return track;
}

void timed_heap_add_point(struct timed_heap *heap, uint32_t track, int64_t time, double bytes) {
    VEC_PUSH(&heap->sampling.reader->profile->tracks.items[track].points,
             (struct counter_point){time, bytes});
}

void timed_heap_add_event(struct timed_heap *heap, const char *name, enum heap_tally tally,
                          const int64_t *counts) {
    struct reader *reader = heap->sampling.reader;
    uint32_t event = reader_event(reader, span_of(name), tally <= TALLY_BYTES ? "bytes" : "");
    if (event == NO_ID)
        return;
    struct series series = {event, .tally = tally};
    bool overflow = false;
    for (size_t kind = 0; kind < heap->nodes.count; kind++)
        VEC_PUSH(&series.samples,
                 (struct sample){.weight = heap_log_weigh(heap->log, counts, kind, tally, &overflow),
                                 .node = heap->nodes.items[kind]});
    VEC_PUSH(&reader->profile->parts.items[heap->part].series, series);
    if (overflow)
        reader_warn(reader, 0, "a sum of sizes is too large for 64 bits; figures at the limit are wrong");
}

void timed_heap_add_to_peak(struct timed_heap *heap, int64_t time, size_t kind, int64_t bytes) {
    if (bytes)
        profile_add_sample(heap->sampling.reader->profile, heap->part, heap->peak_event,
                           (struct sample){time, bytes, .node = heap->nodes.items[kind]});
}

void timed_heap_finish(struct timed_heap *heap, int64_t end) {
    extent_include(&heap->sampling.extent, 0);
    extent_include(&heap->sampling.extent, end);
    // No hint at missing symbols: every C++ program has a large nameless block in libstdc++.
    heap->sampling.has_stacks = false;
    sampling_finish(&heap->sampling, heap->peak_event);
    VEC_FREE(&heap->nodes);
}
