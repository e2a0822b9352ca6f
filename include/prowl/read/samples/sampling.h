// What the readers of sampled stacks share: threads, missing symbols, the count of samples and the clock.
#ifndef PROWL_READ_SAMPLES_SAMPLING_H
#define PROWL_READ_SAMPLES_SAMPLING_H
#include "prowl/base/limits.h"
#include "prowl/read/extent.h"
#include "prowl/read/reader.h"

// Start one as `{.reader = reader}`, and end it with `sampling_finish`.
struct sampling {
    struct reader *reader;
    struct id_map threads;
    id_vec parts;         // by thread
    id_vec nodes;         // the previous stack, outermost first
    struct extent extent; // readers include the time of each sample
    bool counting;        // there is a `count_event`
    uint32_t count_event;
};

// The function of a symbol. One that is missing stands for all such code of its object.
uint32_t sampling_function(struct profile *profile, string_id symbol, string_id object, string_id file);

// A perf or simpleperf event by its printed name. `weighted` says that its samples have periods.
// NO_ID after refusing the file.
uint32_t sampling_event(struct sampling *sampling, struct span printed, bool weighted);

// The thread's part, which takes `pid` unless that is -1 and `name` unless that is empty.
// NO_ID after refusing the file.
uint32_t sampling_thread(struct sampling *sampling, int64_t tid, int64_t pid, struct span name);

// The node of a stack given innermost first. An empty one is a single unknown frame.
uint32_t sampling_stack(struct sampling *sampling, const uint32_t *frames, size_t depth);

// Adds a sample to `event`, which may be NO_ID, and counts it in the event "samples".
void sampling_add(struct sampling *sampling, uint32_t part, uint32_t event, struct sample sample);

// Suggests `main_event`, or the count if that is NO_ID, sets the clock and gives a hint if much of the cost
// lacks symbols. Frees the rest.
void sampling_finish(struct sampling *sampling, uint32_t main_event);

#endif
