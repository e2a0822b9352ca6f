#include "prowl/read/sched/sched.h"

#include "prowl/base/limits.h"
#include "prowl/read/sched/log.h"

#include <inttypes.h>

// `cpu_idle` reports the end of an idle period as an unsigned -1.
#define IDLE_EXIT INT64_C(4294967295)

struct sched *sched_new(struct reader *reader) {
    struct sched *sched = NEW(struct sched);
    sched->trace.reader = reader;
    return sched;
}

static string_id intern(struct sched *sched, struct span text) {
    return profile_intern(sched->trace.reader->profile, text);
}

static uint32_t find_thread(struct sched *sched, int64_t tid) {
    if (tid <= 0)
        return IDLE;
    uint32_t id = id_map_intern(&sched->tids, (uint64_t)tid);
    if (id == sched->threads.count)
        VEC_PUSH(&sched->threads, (struct sched_thread){.tid = tid, .pid = -1, .named_at = INT64_MIN});
    return id;
}

static uint32_t payload_thread(struct sched *sched, struct task task, int64_t time) {
    uint32_t id = find_thread(sched, task.tid);
    if (id != IDLE && time >= sched->threads.items[id].named_at) {
        sched->threads.items[id].name = intern(sched, task.name);
        sched->threads.items[id].named_at = time;
    }
    return id;
}

// The name at the start of a line comes from a cache in the kernel, and may be stale or "<...>".
static uint32_t line_thread(struct sched *sched, const struct sched_line *line, int64_t pid) {
    uint32_t id = find_thread(sched, line->tid);
    if (id == IDLE)
        return id;
    struct sched_thread *thread = &sched->threads.items[id];
    if (thread->named_at == INT64_MIN && (!thread->name || !span_is(line->comm, "<...>")))
        thread->name = intern(sched, line->comm);
    if (line->pid > 0 || pid > 0)
        thread->pid = line->pid > 0 ? line->pid : pid;
    return id;
}

static void add_event(struct sched *sched, const struct sched_line *line, struct sched_event event) {
    event.time = line->time;
    event.line = line->number;
    if (sched->events.count && event.time < VEC_LAST(&sched->events)->time)
        reader_warn(sched->trace.reader, line->number,
                    "an event is earlier than the one before it; sorted by time");
    VEC_PUSH(&sched->events, event);
}

static bool add_switch(struct sched *sched, const struct sched_line *line) {
    struct task_switch parsed;
    if (!payload_switch(line->payload, &parsed))
        return false;
    if (line->cpu < 0) {
        reader_warn(sched->trace.reader, line->number,
                    "a switch names no CPU, so it is not on the timeline; print the cpu field too");
        return true;
    }
    struct sched_event event = {.kind = SCHED_SWITCH, .state = parsed.state};
    event.cpu = id_map_intern(&sched->cpus, (uint64_t)line->cpu);
    event.previous = payload_thread(sched, parsed.previous, line->time);
    event.thread = payload_thread(sched, parsed.next, line->time);
    event.name = intern(sched, parsed.next.name);
    if (line->tid == parsed.previous.tid)
        line_thread(sched, line, -1);
    add_event(sched, line, event);
    return true;
}

static bool add_wakeup(struct sched *sched, const struct sched_line *line) {
    struct task woken;
    if (!payload_wakeup(line->payload, &woken))
        return false;
    uint32_t thread = payload_thread(sched, woken, line->time);
    if (thread != IDLE)
        add_event(sched, line, (struct sched_event){.kind = SCHED_WAKEUP, .thread = thread});
    return true;
}

static bool add_power(struct sched *sched, const struct sched_line *line, const char *what) {
    int64_t cpu, state;
    if (!payload_power(line->payload, &cpu, &state))
        return false;
    struct sched_event event = {.kind = SCHED_COUNTER};
    event.track = trace_track(&sched->trace, TRACK_COUNTER, "CPU %" PRId64 " %s", cpu, what);
    event.value = state == IDLE_EXIT ? -1 : (double)state;
    add_event(sched, line, event);
    return true;
}

static void add_marker(struct sched *sched, const struct sched_line *line, const struct marker *marker) {
    struct sched_event event = {.kind = marker->kind == MARKER_BEGIN ? SCHED_BEGIN : SCHED_END};
    if (marker->kind == MARKER_COUNTER) {
        event.kind = SCHED_COUNTER;
        event.track = trace_track(&sched->trace, TRACK_COUNTER, "%.*s (%" PRId64 ")",
                                  (int)marker->name.length, marker->name.data, marker->pid);
        event.value = marker->value;
    } else {
        event.thread = line_thread(sched, line, marker->pid);
        event.name = intern(sched, marker->name);
    }
    if (event.thread != IDLE)
        add_event(sched, line, event);
}

static bool read_marker(struct sched *sched, const struct sched_line *line, struct span text) {
    struct marker marker;
    bool readable = payload_marker(span_trim(text), &marker);
    if (marker.kind == MARKER_CLOCK) {
        if (marker.parent_time > 0 && marker.parent_time <= LIMIT_TIME)
            sched->parent_offset = marker.parent_time - line->time;
        return true;
    }
    extent_include(&sched->trace.extent, line->time);
    if (readable && marker.kind != MARKER_TEXT)
        add_marker(sched, line, &marker);
    return readable;
}

// False if the event is of a known kind and its payload is not understood.
static bool read_event(struct sched *sched, const struct sched_line *line, struct span event) {
    struct span payload = line->payload;
    if (span_is(event, "tracing_mark_write") || span_is(event, "0"))
        return read_marker(sched, line, payload);
    if (span_is(event, "print")) {
        span_take_word(&payload);
        return read_marker(sched, line, payload);
    }
    extent_include(&sched->trace.extent, line->time);
    if (span_is(event, "sched_switch"))
        return add_switch(sched, line);
    if (span_is(event, "sched_waking") || span_is(event, "sched_wakeup") ||
        span_is(event, "sched_wakeup_new"))
        return add_wakeup(sched, line);
    if (span_is(event, "cpu_frequency"))
        return add_power(sched, line, "frequency");
    return !span_is(event, "cpu_idle") || add_power(sched, line, "idle");
}

void sched_add(struct sched *sched, const struct sched_line *line) {
    const char *colon = span_find_last(line->event, ':');
    struct span event = colon ? span_after(line->event, colon) : line->event;
    struct sched_line trimmed = *line;
    trimmed.payload = span_trim_start(line->payload);
    // Samplers print these events without their fields.
    if (!read_event(sched, &trimmed, event) && trimmed.payload.length)
        reader_warn(sched->trace.reader, line->number, "cannot read the fields of a %.*s event; skipped it",
                    SPAN_QUOTE(event));
}

void sched_adopt_parent_clock(struct sched *sched) {
    struct extent *extent = &sched->trace.extent;
    int64_t offset = sched->parent_offset;
    if (!time_is_within_limit(extent->origin + offset) || !time_is_within_limit(extent->end + offset))
        return;
    extent->origin += offset;
    extent->end += offset;
    VEC_EACH (struct sched_event, event, &sched->events)
        event->time += offset;
}

struct extent sched_extent(const struct sched *sched) {
    return sched->trace.extent;
}

void sched_finish(struct sched *sched, int64_t end) {
    extent_include(&sched->trace.extent, end);
    if (sched->events.count && !sched->trace.reader->refused)
        sched_replay(sched);
    trace_free(&sched->trace);
    VEC_FREE(&sched->events);
    id_map_free(&sched->cpus);
    id_map_free(&sched->tids);
    VEC_FREE(&sched->threads);
    free(sched);
}
