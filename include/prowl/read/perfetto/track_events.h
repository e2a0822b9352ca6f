// The slices, instants and counters that programs write to a Perfetto trace. What they are depends on their
// track, which may be described after them, so they wait until the end.
#ifndef PROWL_READ_PERFETTO_TRACK_EVENTS_H
#define PROWL_READ_PERFETTO_TRACK_EVENTS_H
#include "prowl/read/json/trace_samples.h"
#include "prowl/read/perfetto/packet.h"
#include "prowl/read/trace/async_log.h"

struct track_events {
    struct id_map uuids;
    VEC(struct event_track) tracks; // beside `uuids`
    struct trace_samples scripts;   // the caller starts and finishes it
    uint64_t timeless, costless;    // events that were left out
};

void track_events_describe(struct track_events *events, struct packet *packet, struct span descriptor);
void track_events_add(struct track_events *events, struct packet *packet, struct span bytes);

// Hands the slices to the threads and to `async`, adds the counters, and frees the rest.
void track_events_finish(struct track_events *events, struct packet *context, struct async_log *async);

#endif
