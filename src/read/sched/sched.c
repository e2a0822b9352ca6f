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

void sched_expect_any_order(struct sched *sched) {
    sched->trace.is_unordered = true;
}

static string_id intern(struct sched *sched, struct span text) {
    return profile_intern(sched->trace.reader->profile, text);
}

static uint32_t find_thread(struct sched *sched, int64_t tid) {
    if (tid <= 0 || tid > INT32_MAX)
        return IDLE;
    uint32_t id = id_map_intern(&sched->tids, (uint64_t)tid);
    if (id == sched->threads.count)
        VEC_PUSH(&sched->threads, (struct sched_thread){.tid = tid, .pid = -1, .named_at = INT64_MIN});
    return id;
}

static uint32_t payload_thread(struct sched *sched, struct sched_task task, int64_t time) {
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
    event.line = line->number <= UINT32_MAX ? (uint32_t)line->number : 0;
    if (sched->events.count && event.time < VEC_LAST(&sched->events)->time && !sched->trace.is_unordered)
        reader_warn(sched->trace.reader, line->number,
                    "an event is earlier than the one before it; sorted by time");
    VEC_PUSH(&sched->events, event);
}

static uint16_t line_cpu(struct sched *sched, const struct sched_line *line) {
    return line->cpu < 0 || line->cpu >= NO_CPU ? NO_CPU
                                                : (uint16_t)id_map_intern(&sched->cpus, (uint64_t)line->cpu);
}

static int16_t priority_of(struct sched_task task) {
    return (int16_t)(task.priority > NO_PRIORITY && task.priority <= INT16_MAX ? task.priority : NO_PRIORITY);
}

void sched_add_switch(struct sched *sched, const struct sched_line *line, const struct task_switch *change) {
    extent_include(&sched->trace.extent, line->time);
    uint16_t cpu = line_cpu(sched, line);
    if (cpu == NO_CPU) {
        reader_warn(sched->trace.reader, line->number,
                    "a switch names no CPU, so it is not on the timeline; print the cpu field too");
        return;
    }
    struct sched_event event = {.kind = SCHED_SWITCH,
                                .state = change->state,
                                .priority = priority_of(change->next),
                                .previous_priority = priority_of(change->previous)};
    event.cpu = cpu;
    event.previous =
        change->previous.tid == TID_ON_CPU ? ON_CPU : payload_thread(sched, change->previous, line->time);
    event.thread = payload_thread(sched, change->next, line->time);
    event.name = intern(sched, change->next.name);
    if (line->tid == change->previous.tid)
        line_thread(sched, line, -1);
    add_event(sched, line, event);
}

void sched_add_wakeup(struct sched *sched, const struct sched_line *line, struct sched_task woken,
                      bool is_waking) {
    extent_include(&sched->trace.extent, line->time);
    struct sched_event event = {.kind = is_waking ? SCHED_WAKING : SCHED_WAKEUP,
                                .priority = priority_of(woken)};
    event.thread = payload_thread(sched, woken, line->time);
    event.waker = line->in_interrupt ? 0 : line->tid <= INT32_MAX ? (int32_t)MAX(line->tid, -1) : -1;
    if (line->tid == TID_ON_CPU && !line->in_interrupt && (event.cpu = line_cpu(sched, line)) != NO_CPU)
        event.waker = TID_ON_CPU;
    event.name = intern(sched, line->comm);
    if (event.thread != IDLE)
        add_event(sched, line, event);
}

void sched_add_state(struct sched *sched, const struct sched_line *line, enum thread_state state) {
    extent_include(&sched->trace.extent, line->time);
    struct sched_event event = {.kind = SCHED_STATE, .state = state, .priority = NO_PRIORITY};
    event.cpu = line_cpu(sched, line);
    event.thread = line_thread(sched, line, -1);
    event.name = intern(sched, line->comm);
    if (event.thread != IDLE)
        add_event(sched, line, event);
}

void sched_add_power(struct sched *sched, const struct sched_line *line, enum power_kind kind, int64_t cpu,
                     int64_t state) {
    extent_include(&sched->trace.extent, line->time);
    struct sched_event event = {.kind = SCHED_COUNTER};
    event.track = trace_track(&sched->trace, TRACK_COUNTER, "CPU %" PRId64 " %s", cpu,
                              kind == POWER_IDLE ? "idle" : "frequency");
    if (kind == POWER_FREQUENCY)
        sched->trace.reader->profile->tracks.items[event.track].unit = COUNTER_KILOHERTZ;
    event.value = state == IDLE_EXIT ? -1 : (double)state;
    add_event(sched, line, event);
}

// Of "KEY=VALUE;KEY=VALUE".
static uint32_t labels_of(struct sched *sched, struct span arguments) {
    enum { MOST_ARGUMENTS = 8 };
    struct trace_argument labels[MOST_ARGUMENTS];
    size_t count = 0;
    for (; arguments.length && count < MOST_ARGUMENTS; count++) {
        labels[count].value = span_take_until(&arguments, ';');
        labels[count].key = span_take_until(&labels[count].value, '=');
    }
    return count ? trace_labels(&sched->trace, labels, count) : 0;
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
        event.labels = labels_of(sched, marker->arguments);
    }
    if (event.thread != IDLE)
        add_event(sched, line, event);
    else
        reader_warn(sched->trace.reader, line->number, "a begin or an end has no thread; skipped it");
}

static bool read_marker(struct sched *sched, const struct sched_line *line) {
    struct span text = line->payload;
    if (span_is(line->event, "print"))
        span_take_word(&text);
    struct marker marker;
    bool readable = payload_marker(span_trim(text), &marker);
    if (marker.kind == MARKER_CLOCK) {
        if (marker.parent_time > 0 && marker.parent_time <= LIMIT_TIME)
            sched->parent_offset = marker.parent_time - line->time;
        return true;
    }
    extent_include(&sched->trace.extent, line->time);
    if (marker.kind == MARKER_UNSHOWN)
        sched->unshown_markers++;
    else if (readable && marker.kind != MARKER_TEXT)
        add_marker(sched, line, &marker);
    return readable;
}

static bool read_switch(struct sched *sched, const struct sched_line *line) {
    struct task_switch change;
    bool readable = payload_switch(line->payload, &change);
    if (readable)
        sched_add_switch(sched, line, &change);
    return readable;
}

static bool read_wakeup(struct sched *sched, const struct sched_line *line) {
    struct sched_task woken;
    bool readable = payload_wakeup(line->payload, &woken);
    if (readable)
        sched_add_wakeup(sched, line, woken, span_is(line->event, "sched_waking"));
    return readable;
}

static bool read_power(struct sched *sched, const struct sched_line *line) {
    int64_t cpu, state;
    bool readable = payload_power(line->payload, &cpu, &state);
    if (readable)
        sched_add_power(sched, line, span_is(line->event, "cpu_idle") ? POWER_IDLE : POWER_FREQUENCY, cpu,
                        state);
    return readable;
}

// Each reader is false if it can't understand the payload.
static const struct {
    const char *name;
    bool (*read)(struct sched *sched, const struct sched_line *line);
} known_events[] = {
    {"sched_switch", read_switch},
    {"sched_waking", read_wakeup},
    {"sched_wakeup", read_wakeup},
    {"sched_wakeup_new", read_wakeup},
    {"cpu_frequency", read_power},
    {"cpu_idle", read_power},
    {"tracing_mark_write", read_marker},
    {"0", read_marker},
    {"print", read_marker},
};

bool sched_add(struct sched *sched, const struct sched_line *line) {
    const char *colon = span_find_last(line->event, ':');
    struct sched_line trimmed = *line;
    trimmed.event = colon ? span_after(line->event, colon) : line->event;
    trimmed.payload = span_trim_start(line->payload);
    size_t kind = 0;
    while (kind < COUNT_OF(known_events) && !span_is(trimmed.event, known_events[kind].name))
        kind++;
    if (kind < COUNT_OF(known_events) && known_events[kind].read(sched, &trimmed))
        return true;
    extent_include(&sched->trace.extent, line->time);
    // Samplers print these events without their fields.
    if (kind == COUNT_OF(known_events) || !trimmed.payload.length)
        return false;
    reader_warn(sched->trace.reader, line->number, "cannot read the fields of a %.*s event; skipped it",
                SPAN_QUOTE(trimmed.event));
    return true;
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

void sched_share_names(struct sched *sched, struct trace_threads *threads) {
    VEC_EACH (struct sched_thread, logged, &sched->threads) {
        if (logged->name)
            task_names_set(&threads->by_tid, logged->tid, logged->name);
        string_id name = task_names_find(&threads->by_tid, logged->tid);
        logged->name = name ? name : intern(sched, SPAN("thread"));
    }
    VEC_EACH (const struct trace_thread, thread, &threads->list) {
        uint32_t id = id_map_find(&sched->tids, (uint64_t)thread->tid);
        if (id != NO_ID && thread->name)
            sched->threads.items[id].name = thread->name;
        if (id != NO_ID && thread->pid > 0)
            sched->threads.items[id].pid = thread->pid;
    }
}

struct extent sched_extent(const struct sched *sched) {
    return sched->trace.extent;
}

void sched_finish(struct sched *sched, int64_t end) {
    extent_include(&sched->trace.extent, end);
    struct reader *reader = sched->trace.reader;
    if (sched->events.count && !reader->refused)
        sched_replay(sched);
    if (sched->other_events && sched->events.count)
        reader_note(reader,
                    "left out %" PRIu64 " of the events, whose kinds prowl doesn't show, such as %.60s",
                    sched->other_events, text_string(&sched->first_other_event));
    if (sched->unshown_markers)
        reader_note(reader,
                    "left out %" PRIu64 " of the markers, which are asynchronous or instant and cost nothing",
                    sched->unshown_markers);
    text_free(&sched->first_other_event);
    trace_free(&sched->trace);
    VEC_FREE(&sched->events);
    id_map_free(&sched->cpus);
    id_map_free(&sched->tids);
    VEC_FREE(&sched->threads);
    free(sched);
}
