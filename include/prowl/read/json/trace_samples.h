// The samples inside a trace-event file: V8's profiles in chunks, and those that point into `stackFrames`.
#ifndef PROWL_READ_JSON_TRACE_SAMPLES_H
#define PROWL_READ_JSON_TRACE_SAMPLES_H
#include "prowl/read/json/trace_event.h"
#include "prowl/read/trace/threads.h"

// Start one with `trace` and `threads`.
struct trace_samples {
    struct trace *trace;
    struct trace_threads *threads;
    VEC(struct chunked_profile) profiles;
    struct id_map identities; // of profiles: a hash of the pid and id
    id_vec latest_profiles;   // beside `identities`
    struct frame_tree frames;
    VEC(struct frame_sample) frame_samples;
    bool is_hermes;
};

// Takes the event if it opens a profile, or holds samples or a part of one. It may empty `event->profile`.
bool trace_samples_take(struct trace_samples *samples, struct trace_event *event);

// Takes an event or an item of `samples` that has a frame.
void trace_samples_add_sample(struct trace_samples *samples, const struct trace_event *event);

// Consumes the value of `stackFrames`.
void trace_samples_read_frames(struct trace_samples *samples, struct json *json);

// Adds all to the threads' parts, which extends the trace, and frees it.
void trace_samples_finish(struct trace_samples *samples);

#endif
