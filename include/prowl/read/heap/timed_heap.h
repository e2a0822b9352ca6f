// What the readers of a heap over time share: one part with a log, its counters and its events.
#ifndef PROWL_READ_HEAP_TIMED_HEAP_H
#define PROWL_READ_HEAP_TIMED_HEAP_H
#include "prowl/model/heap_log.h"
#include "prowl/read/samples/sampling.h"

struct timed_heap {
    struct sampling sampling;
    uint32_t part, peak_event;
    uint32_t size_track;
    struct heap_log *log; // the part's
    id_vec nodes;         // by kind of block
};

// False after refusing the file; there is then nothing to finish.
bool timed_heap_begin(struct timed_heap *heap, struct reader *reader);

// The id of a new kind of block; NO_ID after refusing the file.
uint32_t timed_heap_add_kind(struct timed_heap *heap, int64_t size, uint32_t node);

// Whether stacks may have so many frames in all, after so many lines; refuses the file if not. A short line
// can stand for a long run of them.
bool timed_heap_allows_frames(struct reader *reader, uint64_t frames, uint64_t lines);

// A counter of bytes, and a point on one.
uint32_t timed_heap_add_counter(struct timed_heap *heap, const char *name);
void timed_heap_add_point(struct timed_heap *heap, uint32_t track, int64_t time, double bytes);

// Once the log is whole, adds an event that it gives. `counts` are those of all of it.
void timed_heap_add_event(struct timed_heap *heap, const char *name, enum heap_tally tally,
                          const int64_t *counts);

void timed_heap_add_to_peak(struct timed_heap *heap, int64_t time, size_t kind, int64_t bytes);

void timed_heap_finish(struct timed_heap *heap, int64_t end);

#endif
