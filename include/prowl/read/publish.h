// Shows a profile while it is still being read, and keeps an endless stream within bounds.
#ifndef PROWL_READ_PUBLISH_H
#define PROWL_READ_PUBLISH_H

#include "prowl/model/summing.h"
#include "prowl/read/extent.h"
#include "prowl/read/reader.h"

// What a reader knows, but puts into the profile only at the end. All of it may be left out.
struct growth {
    struct extent extent;   // for `profile_set_clock`
    uint32_t main_event;    // for `profile_suggest_event`; may be NO_ID
    uint64_t samples, lost; // in this file so far
    // Adds to a copy what the reader holds back until the end: parts, samples, costs and notes, but no
    // stacks. The copy has a profile and diagnostics of its own, and no input.
    void (*complete)(struct reader *copy, void *context);
    // Called after stack nodes were renumbered, as they are in a stream with very many: the reader drops
    // every node id that it remembers. Frames keep theirs. Without it nodes are never dropped.
    void (*forget_stacks)(void *context);
    void *context;
};

// A reader calls this wherever what it has is whole and would not mislead: after each piece or batch, and
// after an empty `input_read_some`. Mostly it returns at once. In a stream it may sum old samples, so keep no
// sample's index across the call.
void reader_publish(struct reader *reader, struct growth growth);
// Whether that would do anything now, for a reader that has work to do before it.
bool reader_is_due(const struct reader *reader, struct growth growth);

// What was read so far. It shares nothing mutable with the load; the ids of functions, frames and events mean
// the same in later ones and at the end.
struct snapshot {
    struct profile *profile; // finished
    struct diagnostics diagnostics;
    uint64_t done, total; // bytes; the total is 0 with a stream
    double rate;          // samples a second, of late, in a stream
    uint64_t lost;        // samples
};

struct listener {
    // Takes over the snapshot, on one of the load's threads. NULL if nobody listens.
    void (*take)(void *context, struct snapshot snapshot);
    void *context;
};

// The load sets the first group; the rest starts as zero.
struct publisher {
    struct listener listener;
    const struct diagnostics *earlier; // about the files before this one
    int64_t started;

    bool in_stream, sums; // of the file being read
    int64_t due, interval;
    struct {
        int64_t when, end;
        uint64_t done, samples;
        bool was_quiet;
    } last;
    uint64_t samples_at_count;
    size_t samples_left, nodes_left; // by the last summing
    enum summing summing;            // the most lossy so far
};

void publisher_begin_file(struct publisher *publisher, bool is_stream, bool sums);

#endif
