// Every allocation and free of a heap, in order and in four bytes each. There are too many to be samples, so
// a series has one sample for each kind of block, with its total, and a window is replayed from here.
#ifndef PROWL_MODEL_HEAP_LOG_H
#define PROWL_MODEL_HEAP_LOG_H

#include "prowl/model/stacks.h"
#include "prowl/model/track.h"

#include <stdatomic.h>

// An entry is a kind of block times HEAP_STEPS, plus one of these.
enum heap_step {
    STEP_ALLOCATE,
    STEP_FREE,
    STEP_FREE_TEMPORARY, // of the block just allocated, though the clock went on
    STEP_TEMPORARY,      // an allocation and its free, at one time
    HEAP_STEPS,
};

// The entries from `first` on are of this time.
struct heap_tick {
    int64_t time;
    size_t first;
};

// Counted by reference, and unchanged once its file is read.
struct heap_log {
    VEC(int64_t) sizes; // by kind; fewer than LIMIT_IDS
    id_vec entries;
    VEC(struct heap_tick) ticks; // the first is at 0
    bool is_sparse;              // each tick is a look at the whole heap, and nothing is known in between
    atomic_uint references;
};

struct heap_log *heap_log_new(void);
// These two take NULL too.
struct heap_log *heap_log_retain(struct heap_log *log);
void heap_log_release(struct heap_log *log);

// Ignores a time that is not later than the last.
void heap_log_set_clock(struct heap_log *log, int64_t time);

static inline void heap_log_allocate(struct heap_log *log, uint32_t kind) {
    VEC_PUSH(&log->entries, kind * HEAP_STEPS + STEP_ALLOCATE);
}

static inline void heap_log_free(struct heap_log *log, uint32_t kind) {
    uint32_t base = kind * HEAP_STEPS;
    bool temporary = log->entries.count && *VEC_LAST(&log->entries) == base + STEP_ALLOCATE;
    bool replaces = temporary & (log->entries.count > VEC_LAST(&log->ticks)->first);
    // Without a branch, which would often be mispredicted.
    log->entries.count -= replaces;
    VEC_PUSH(&log->entries, base + STEP_FREE + temporary + replaces);
}

struct index_range heap_log_range(const struct heap_log *log, struct window window);

// How often each value of an entry occurs in a range. To be freed.
int64_t *heap_log_count(const struct heap_log *log, struct index_range range);
// What those counts come to for one kind.
int64_t heap_log_weigh(const struct heap_log *log, const int64_t *counts, size_t kind, enum heap_tally tally,
                       bool *overflow);

// Adds to a counter, for each tick, the most that was held during it in the kinds that are `counted`; NULL
// counts all. Returns the entry that first reaches the highest of them, or SIZE_MAX.
size_t heap_log_levels(const struct heap_log *log, const bool *counted, struct track *counter);

#endif
