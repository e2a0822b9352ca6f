#include "prowl/read/perfetto/track_events.h"

#include "prowl/read/perfetto/arguments.h"

#include <inttypes.h>
#include <math.h>

enum {
    TRACK_UUID = 1,
    TRACK_NAME = 2,
    TRACK_OF_PROCESS = 3,
    TRACK_OF_THREAD = 4,
    TRACK_PARENT = 5,
    TRACK_OF_COUNTER = 8,
    TRACK_STATIC_NAME = 10,
    TRACK_ATRACE_NAME = 13,
};
enum { TASK_PID = 1, THREAD_TID = 2, THREAD_NAME = 5, PROCESS_NAME = 6 };
enum { VALUES_UNIT = 3, VALUES_MULTIPLIER = 4, VALUES_ARE_INCREMENTAL = 5, UNIT_BYTES = 3 };
enum {
    EVENT_ARGUMENTS = 4,
    EVENT_TASK = 5,
    EVENT_LEGACY = 6,
    EVENT_TYPE = 9,
    EVENT_NAME_ID = 10,
    EVENT_TRACK = 11,
    EVENT_MICROSECONDS = 16,
    EVENT_NAME = 23,
    EVENT_INTEGER = 30,
    EVENT_LOCATION = 33,
    EVENT_LOCATION_ID = 34,
    EVENT_DOUBLE = 44,
};
enum { POSTED_FROM_ID = 1, LOCATION_FILE = 2, LOCATION_LINE = 4 };
enum { LEGACY_PHASE = 2, LEGACY_DURATION = 3, LEGACY_ID = 6, LEGACY_LOCAL_ID = 10, LEGACY_GLOBAL_ID = 11 };

enum event_type { TYPE_NONE, TYPE_BEGIN, TYPE_END, TYPE_INSTANT, TYPE_COUNTER, TYPE_STATE };

struct track_event {
    int64_t time;
    uint32_t clock : 29, type : 3;
    string_id name;
    union {
        struct {
            string_id source;
            uint32_t labels;
        };
        double value;
    };
};

struct event_track {
    string_id name;
    uint64_t parent;
    bool has_pid, has_thread, has_states, is_incremental;
    task_id pid, tid;
    int64_t multiplier;
    enum counter_unit unit;
    VEC(struct track_event) events;
};

// The pointer lasts until another is added.
static struct event_track *find_track(struct track_events *events, uint64_t uuid) {
    uint32_t id = id_map_intern(&events->uuids, uuid);
    if (id == events->tracks.count)
        VEC_PUSH(&events->tracks, (struct event_track){0});
    return &events->tracks.items[id];
}

static void describe_task(struct event_track *track, struct packet *packet, struct span task,
                          bool is_thread) {
    struct wire_message message;
    wire_parse(&message, task, &packet->damaged);
    track->has_pid = true;
    track->has_thread = is_thread;
    track->pid = (int32_t)wire_number(&message, TASK_PID);
    track->tid = MAX((int64_t)wire_number(&message, THREAD_TID), INT32_MIN);
    string_id name = packet_intern(packet, wire_bytes(&message, is_thread ? THREAD_NAME : PROCESS_NAME));
    if (name && is_thread)
        trace_threads_find(packet->threads, track->pid, track->tid)->name = name;
    else if (name)
        task_names_set(&packet->threads->by_pid, track->pid, name);
}

void track_events_describe(struct track_events *events, struct packet *packet, struct span descriptor) {
    struct wire_message message;
    wire_parse(&message, descriptor, &packet->damaged);
    struct event_track *track = find_track(events, wire_number(&message, TRACK_UUID));
    unsigned name = message.has[TRACK_NAME]          ? TRACK_NAME
                    : message.has[TRACK_STATIC_NAME] ? TRACK_STATIC_NAME
                                                     : TRACK_ATRACE_NAME;
    if (message.has[name])
        track->name = packet_intern(packet, wire_bytes(&message, name));
    if (message.has[TRACK_PARENT])
        track->parent = wire_number(&message, TRACK_PARENT);
    if (message.has[TRACK_OF_PROCESS])
        describe_task(track, packet, wire_bytes(&message, TRACK_OF_PROCESS), false);
    if (message.has[TRACK_OF_THREAD])
        describe_task(track, packet, wire_bytes(&message, TRACK_OF_THREAD), true);
    if (message.has[TRACK_OF_COUNTER]) {
        wire_parse(&message, wire_bytes(&message, TRACK_OF_COUNTER), &packet->damaged);
        track->multiplier = (int64_t)wire_number(&message, VALUES_MULTIPLIER);
        track->is_incremental = wire_number(&message, VALUES_ARE_INCREMENTAL);
        track->unit = wire_number(&message, VALUES_UNIT) == UNIT_BYTES ? COUNTER_BYTES : COUNTER_PLAIN;
    }
}

// As FILE:LINE.
static string_id decode_location(struct packet *packet, const struct wire_message *location) {
    struct text *text = &packet->trace->scratch;
    text_clear(text);
    text_add_span(text, wire_bytes(location, LOCATION_FILE));
    if (text->length)
        text_addf(text, ":%" PRIu64, wire_number(location, LOCATION_LINE));
    return packet_intern(packet, text_span(text));
}

static void read_details(struct track_event *event, struct packet *packet,
                         const struct wire_message *message) {
    struct wire_message inner;
    if (message->has[EVENT_LOCATION]) {
        wire_parse(&inner, wire_bytes(message, EVENT_LOCATION), &packet->damaged);
        event->source = decode_location(packet, &inner);
    } else if (message->has[EVENT_LOCATION_ID]) {
        event->source = packet_interned(packet, INTERNED_LOCATION, wire_number(message, EVENT_LOCATION_ID),
                                        decode_location);
    }
    string_id posted_from = 0;
    if (message->has[EVENT_TASK]) {
        wire_parse(&inner, wire_bytes(message, EVENT_TASK), &packet->damaged);
        posted_from =
            packet_interned(packet, INTERNED_LOCATION, wire_number(&inner, POSTED_FROM_ID), decode_location);
    }
    if (posted_from || message->has[EVENT_ARGUMENTS])
        event->labels = arguments_labels(packet, wire_list(message, EVENT_ARGUMENTS), posted_from);
}

static void add_event(struct event_track *track, struct track_event event, uint64_t type) {
    event.type = type & 7;
    track->has_states |= type == TYPE_STATE;
    VEC_PUSH(&track->events, event);
}

static uint64_t legacy_id(const struct wire_message *legacy) {
    return wire_number(legacy, LEGACY_ID) | wire_number(legacy, LEGACY_LOCAL_ID) |
           wire_number(legacy, LEGACY_GLOBAL_ID);
}

// V8 writes its profiles as it does to trace-event JSON, with that text in an argument.
static void add_script_samples(struct track_events *events, struct packet *packet, struct track_event event,
                               const struct wire_message *message, uint64_t id) {
    const struct event_track *own = find_track(events, packet->sequence->default_track);
    struct trace_event chunk = {.fields = {'P', .name = event.name, .pid = own->pid, .tid = own->tid}};
    if (!clocks_convert(packet->clocks, (struct stamp){event.time, event.clock}, packet->trace,
                        &chunk.fields.time))
        return;
    text_addf(&chunk.id, "%" PRIu64, id);
    struct reader of_text = *packet->trace->reader;
    of_text.input = NULL;
    struct json json;
    json_start(&json, &of_text, arguments_json(packet, wire_list(message, EVENT_ARGUMENTS)));
    chunk.fields.has_profile = json_enter(&json, JSON_OBJECT);
    if (chunk.fields.has_profile)
        v8_profile_read_members(&chunk.profile, &json);
    packet->damaged |= json.stopped || !chunk.fields.has_profile;
    packet->trace->reader->refused |= of_text.refused;
    trace_samples_take(&events->scripts, &chunk);
    json_free(&json);
    trace_event_free(&chunk);
}

// An async pair of JSON's kind has an id, where others have a track: it gets one, under its thread's.
static struct event_track *legacy_async_track(struct track_events *events, uint64_t parent, string_id name,
                                              const struct wire_message *legacy) {
    uint64_t scope = legacy->has[LEGACY_GLOBAL_ID] ? 0 : (uint64_t)find_track(events, parent)->pid;

    struct event_track *track = find_track(events, hash_mix(hash_mix(scope << 32, name), legacy_id(legacy)));
    track->parent = parent;
    return track;
}

// An event without a type has a phase of trace-event JSON, and is on the thread that wrote it.
static void add_legacy(struct track_events *events, struct packet *packet, struct track_event event,
                       const struct wire_message *message) {
    struct wire_message legacy;
    wire_parse(&legacy, wire_bytes(message, EVENT_LEGACY), &packet->damaged);
    char phase = (char)wire_number(&legacy, LEGACY_PHASE);
    if (!phase || !strchr("BEXiIbenSF", phase)) {
        if (phase == 'P')
            add_script_samples(events, packet, event, message, legacy_id(&legacy));
        else
            events->costless++;
        return;
    }
    uint64_t own = packet->sequence->default_track;
    struct event_track *track = strchr("benSF", phase) ? legacy_async_track(events, own, event.name, &legacy)
                                                       : find_track(events, own);
    read_details(&event, packet, message);
    add_event(track, event,
              strchr("BXbS", phase)  ? TYPE_BEGIN
              : strchr("EeF", phase) ? TYPE_END
                                     : TYPE_INSTANT);
    if (phase == 'X') {
        uint64_t duration = MIN(wire_number(&legacy, LEGACY_DURATION), LIMIT_TIME / 1000) * 1000;
        event.time = MIN(event.time, LIMIT_TIME) + (int64_t)duration;
        add_event(track, event, TYPE_END);
    }
}

void track_events_add(struct track_events *events, struct packet *packet, struct span bytes) {
    struct wire_message message;
    wire_parse(&message, bytes, &packet->damaged);
    struct stamp stamp = packet->stamp;
    if (message.has[EVENT_MICROSECONDS])
        stamp = clocks_stamp(packet->clocks, 0, CLOCK_ID_MONOTONIC,
                             wire_number(&message, EVENT_MICROSECONDS) * 1000);
    if (stamp.clock == NO_ID) {
        events->timeless++;
        return;
    }
    struct track_event event = {stamp.time, .clock = stamp.clock % (1U << 29)};
    if (message.has[EVENT_NAME])
        event.name = packet_intern(packet, wire_bytes(&message, EVENT_NAME));
    else if (message.has[EVENT_NAME_ID])
        event.name = packet_interned_text(packet, INTERNED_EVENT_NAME, wire_number(&message, EVENT_NAME_ID));
    uint64_t type = wire_number(&message, EVENT_TYPE);
    if (type == TYPE_NONE || type > TYPE_STATE) {
        add_legacy(events, packet, event, &message);
        return;
    }
    uint64_t uuid =
        message.has[EVENT_TRACK] ? wire_number(&message, EVENT_TRACK) : packet->sequence->default_track;
    struct event_track *track = find_track(events, uuid);
    if (type == TYPE_COUNTER) {
        event.value = message.has[EVENT_DOUBLE] ? wire_double(&message, EVENT_DOUBLE)
                                                : (double)(int64_t)wire_number(&message, EVENT_INTEGER);
        if (track->is_incremental)
            event.value = sequence_define(packet->sequence, INTERNED_COUNTER, uuid)->sum += event.value;
    } else {
        read_details(&event, packet, &message);
    }
    add_event(track, event, type);
}

// That of the nearest process or thread among the track and its parents, which may form a ring; else 0.
static task_id pid_of(const struct track_events *events, const struct event_track *track) {
    for (int depth = 0; !track->has_pid && track->parent && depth < LIMIT_SYNTAX_DEPTH; depth++) {
        uint32_t parent = id_map_find(&events->uuids, track->parent);
        if (parent == NO_ID)
            break;
        track = &events->tracks.items[parent];
    }
    return track->pid;
}

static void add_to_thread(const struct event_track *track, const struct track_event *event,
                          struct packet *context) {
    struct trace *trace = context->trace;
    struct trace_thread *thread = trace_threads_find(context->threads, track->pid, track->tid);
    if (event->type == TYPE_BEGIN)
        range_log_begin_frame(&thread->ranges, trace, event->time,
                              trace_frame(trace, event->name, event->source), event->labels, 0);
    else if (event->type == TYPE_END)
        range_log_end(&thread->ranges, trace, event->time, event->labels, 0);
    else
        VEC_PUSH(&thread->marks, (struct slice){event->time, event->time, event->name, event->labels});
}

static void add_async(const struct event_track *track, const struct track_event *event,
                      struct async_log *async) {
    struct span operation = {(const char *)&track, sizeof track};
    struct async_edge edge = {event->time,
                              .labels = event->labels,
                              .begins =
                                  event->type == TYPE_STATE ? event->name != 0 : event->type != TYPE_END,
                              event->name,
                              track->name ? track->name : event->name,
                              track->pid,
                              track->has_states};
    async_log_add(async, operation, edge);
    if (event->type == TYPE_INSTANT)
        async_log_add(async, operation, (struct async_edge){.time = event->time});
}

// `*counter` is NO_ID at a track's first value.
static void add_value(const struct event_track *track, const struct track_event *event, struct trace *trace,
                      uint32_t *counter) {
    struct profile *profile = trace->reader->profile;
    const char *name = track->name || event->name
                           ? profile_string(profile, track->name ? track->name : event->name)
                           : "counter";
    if (*counter == NO_ID) {
        *counter = trace_track(trace, TRACK_COUNTER, "%s (%" PRId64 ")", name, track->pid);
        profile->tracks.items[*counter].unit = track->unit;
        if (profile->tracks.items[*counter].points.count)
            reader_note(trace->reader, "counters of a process that share a name, as \"%.60s\", share a track",
                        name);
    }
    double value = event->value * (double)(track->multiplier ? track->multiplier : 1);
    if (isfinite(value))
        VEC_PUSH(&profile->tracks.items[*counter].points, (struct counter_point){event->time, value});
    else
        reader_note(trace->reader, "a value of the counter \"%.60s\" is no finite number; left it out", name);
}

static void report_left_out(const struct track_events *events, struct reader *reader) {
    if (events->timeless)
        reader_warn(reader, 0,
                    "left out %" PRIu64 " events without a time in their packet, as Chromium wrote "
                    "them before 2020; convert the trace with `traceconv json`",
                    events->timeless);
    if (events->costless)
        reader_note(reader, "left out %" PRIu64 " events of kinds that have no cost, such as flows",
                    events->costless);
}

void track_events_finish(struct track_events *events, struct packet *context, struct async_log *async) {
    VEC_EACH (struct event_track, track, &events->tracks) {
        track->pid = pid_of(events, track);
        uint32_t counter = NO_ID;
        VEC_EACH (struct track_event, event, &track->events) {
            if (!clocks_convert(context->clocks, (struct stamp){event->time, event->clock}, context->trace,
                                &event->time))
                continue;
            if (event->type == TYPE_COUNTER)
                add_value(track, event, context->trace, &counter);
            else if (track->has_thread && event->type != TYPE_STATE)
                add_to_thread(track, event, context);
            else
                add_async(track, event, async);
        }
        VEC_FREE(&track->events);
    }
    report_left_out(events, context->trace->reader);
    VEC_FREE(&events->tracks);
    id_map_free(&events->uuids);
}
