// What the readers of sampled stacks share: threads, labels, missing symbols, counts and the clock.
#ifndef PROWL_READ_SAMPLES_SAMPLING_H
#define PROWL_READ_SAMPLES_SAMPLING_H
#include "prowl/base/limits.h"
#include "prowl/read/extent.h"
#include "prowl/read/reader.h"

// The time of a sample that has none among others that have, as the sums of `perf record --off-cpu`. Such
// samples are put at the end of the recording, with a note.
#define SAMPLE_NO_TIME INT64_MIN

struct placed_sample {
    uint32_t part, event;
    struct sample sample;
};

// Start one as `{.reader = reader}`, and end it with `sampling_finish`.
struct sampling {
    struct reader *reader;
    struct id_map threads;
    id_vec parts;         // by thread
    id_vec nodes;         // the previous stack, outermost first
    struct extent extent; // readers include the time of each sample
    bool counting;        // there is a `count_event`
    uint32_t count_event;
    bool has_stacks;              // some sample has a frame, as those of most scheduler traces have not
    struct strings label_sources; // each "string" is a comm, pid and cpu
    id_vec label_sets;            // by id in `label_sources`
    VEC(struct placed_sample) timeless;
    uint64_t skipped_count;
    VEC(int64_t) skipped_weights; // by event
};

// The function of a symbol. One that is missing stands for all such code of its object.
uint32_t sampling_function(struct profile *profile, string_id symbol, string_id object, string_id file);

// A place in a function whose own file the format doesn't give.
struct named_scope {
    string_id name, object, file;
    uint32_t line;
};

// The frame of each, to be freed. A function is a name and an object, with a file if all its scopes agree.
uint32_t *sampling_scope_frames(struct profile *profile, const struct named_scope *scopes, size_t count);

// Whether it is bytes in hexadecimal. Go's own kind of id, for one, is not.
bool sampling_is_build_id(struct span id);

// A perf or simpleperf event by its printed name. `weighted` says that its samples have periods.
// NO_ID after refusing the file.
uint32_t sampling_event(struct sampling *sampling, struct span printed, bool weighted);

// The thread's part, which takes `pid` unless that is -1 and `name` unless that is empty.
// NO_ID after refusing the file.
uint32_t sampling_thread(struct sampling *sampling, int64_t tid, int64_t pid, struct span name);

// A label whose value is a number, as decimal text.
struct label sampling_number_label(struct profile *profile, string_id key, int64_t number);

// The set of the labels comm, pid and cpu, without those that are empty or negative.
uint32_t sampling_labels(struct sampling *sampling, struct span comm, int64_t pid, int64_t cpu);

// The node of a stack given innermost first. An empty one is a single unknown frame.
uint32_t sampling_stack(struct sampling *sampling, const uint32_t *frames, size_t depth);

// Adds a sample to `event`, which may be NO_ID, and counts it in the event "samples".
void sampling_add(struct sampling *sampling, uint32_t part, uint32_t event, struct sample sample);

// Counts samples that the reader leaves out, and their weight in `event` unless that is NO_ID, for one note
// on how much is missing. The reader says why.
void sampling_skip(struct sampling *sampling, uint64_t count, uint32_t event, int64_t weight);

// Gives a hint if much of the event's cost lacks symbols. `reader` may be that of a copy to be published.
void sampling_hint_at_symbols(const struct sampling *sampling, struct reader *reader, uint32_t event);
// Suggests `main_event`, or the count if that is NO_ID, sets the clock and gives that hint. Frees the rest.
void sampling_finish(struct sampling *sampling, uint32_t main_event);

#endif
