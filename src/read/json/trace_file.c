// Trace-event JSON, as Chrome, clang, node, cmake and uftrace write it.
#include "prowl/base/limits.h"
#include "prowl/read/json/formats.h"
#include "prowl/read/json/trace_async.h"
#include "prowl/read/json/trace_sections.h"
#include "prowl/read/json/trace_threads.h"
#include "prowl/read/sched/ftrace.h"

struct trace_file {
    struct json *json;
    struct trace trace;
    struct trace_event event; // the one being read
    struct trace_threads threads;
    struct async_log async;
    struct section_overheads overheads;
    struct sched *sched; // of `systemTraceEvents`
};

static struct profile *profile_of(const struct trace_file *file) {
    return file->trace.reader->profile;
}

static struct trace_thread *event_thread(struct trace_file *file) {
    return trace_threads_find(&file->threads, file->event.fields.pid, file->event.fields.tid);
}

static string_id event_detail(struct trace_file *file) {
    return file->event.arguments.length ? trace_detail(&file->trace, text_span(&file->event.arguments)) : 0;
}

static struct span event_name(const struct trace_file *file) {
    return strings_span(&profile_of(file)->strings, file->event.fields.name);
}

// Extends the trace to the event's time, if that is usable.
static bool accept_time(struct trace_file *file, int64_t duration) {
    const struct trace_fields *fields = &file->event.fields;
    if (!fields->has_time || !time_is_within_limit(fields->time) || duration > LIMIT_TIME - fields->time) {
        reader_warn(file->trace.reader, fields->line,
                    "an event's time is missing or out of range; skipped it");
        return false;
    }
    extent_include(&file->trace.extent, fields->time);
    extent_include(&file->trace.extent, fields->time + duration);
    return true;
}

static void add_whole(struct trace_file *file) {
    const struct trace_fields *fields = &file->event.fields;
    // clang appends a sum for each name, at time 0 on a thread of its own.
    if (fields->is_average && span_starts_with(event_name(file), "Total "))
        return;
    int64_t duration = fields->duration >= 0 ? fields->duration : fields->thread_duration;
    if (accept_time(file, MAX(duration, 0)))
        range_log_whole(&event_thread(file)->ranges, &file->trace, fields->time,
                        duration >= 0 ? fields->time + duration : UNTIL_THE_END, fields->name,
                        event_detail(file));
}

static void add_mark(struct trace_file *file) {
    const struct trace_fields *fields = &file->event.fields;
    struct trace_thread *thread = event_thread(file);
    VEC_PUSH(&thread->marks, (struct slice){fields->time, fields->time, fields->name, event_detail(file)});
}

static void add_counters(struct trace_file *file) {
    const struct trace_event *event = &file->event;
    struct profile *profile = profile_of(file);
    char digits[24];
    const char *pid = task_id_text(profile, event->fields.pid, digits), *name = event_name(file).data;
    VEC_EACH (const struct trace_number, number, &event->numbers) {
        const char *key = profile_string(profile, number->key);
        uint32_t track = event->id.length
                             ? trace_track(&file->trace, TRACK_COUNTER, "%s[%s] %s (%s)", name,
                                           text_string(&event->id), key, pid)
                             : trace_track(&file->trace, TRACK_COUNTER, "%s %s (%s)", name, key, pid);
        VEC_PUSH(&profile->tracks.items[track].points,
                 (struct counter_point){event->fields.time, number->value});
    }
}

static void add_metadata(struct trace_file *file) {
    const struct trace_fields *fields = &file->event.fields;
    if (span_is(event_name(file), "thread_name"))
        trace_threads_name_thread(&file->threads, fields->pid, fields->tid, fields->given_name);
    else if (span_is(event_name(file), "process_name"))
        trace_threads_name_process(&file->threads, fields->pid, fields->given_name);
    else if (span_is(event_name(file), "prowl_sections"))
        section_overheads_add(&file->overheads, file->trace.reader, &file->event);
}

static void add_event(struct trace_file *file) {
    const struct trace_fields *fields = &file->event.fields;
    switch (fields->phase) {
    case 'B':
        if (accept_time(file, 0))
            range_log_begin(&event_thread(file)->ranges, &file->trace, fields->time, fields->name,
                            event_detail(file), fields->line);
        break;
    case 'E':
        if (accept_time(file, 0))
            range_log_end(&event_thread(file)->ranges, &file->trace, fields->time, event_detail(file),
                          fields->line);
        break;
    case 'X':
        add_whole(file);
        break;
    case 'i':
    case 'I':
        if (accept_time(file, 0))
            add_mark(file);
        break;
    case 'b':
    case 'S':
    case 'e':
    case 'F':
        if (accept_time(file, 0))
            async_log_add(&file->async, &file->trace, &file->event,
                          fields->phase == 'b' || fields->phase == 'S');
        break;
    case 'C':
        if (accept_time(file, 0))
            add_counters(file);
        break;
    case 'M':
        add_metadata(file);
        break;
    default:
        // Writers that put a comma after every event end the list with `{}`.
        if (!fields->phase && (fields->has_time || fields->name))
            reader_warn(file->trace.reader, fields->line, "an event has no \"ph\"; skipped it");
    }
}

static void read_events(struct trace_file *file) {
    struct json *json = file->json;
    if (!json_enter(json, JSON_ARRAY))
        return;
    size_t depth = json->depth;
    do {
        while (json_next_item(json)) {
            if (trace_event_read(&file->event, json))
                add_event(file);
            else if (!json->stopped)
                reader_warn(json->reader, json->line, "an event is not an object; skipped it");
        }
    } while (json_resume(json, depth, "\"ph\""));
}

static void read_metadata(struct trace_file *file) {
    struct profile *profile = profile_of(file);
    struct span key;
    if (!json_enter(file->json, JSON_OBJECT))
        return;
    while (json_next_key(file->json, &key)) {
        if (span_is(key, "command_line"))
            profile_recording(profile)->command = profile_intern(profile, json_text(file->json));
        else
            json_skip(file->json);
    }
}

static void read_members(struct trace_file *file) {
    struct span key;
    json_enter(file->json, JSON_OBJECT);
    while (json_next_key(file->json, &key)) {
        if (span_is(key, "traceEvents"))
            read_events(file);
        else if (span_is(key, "systemTraceEvents"))
            ftrace_add_text(file->sched, json_text(file->json));
        else if (span_is(key, "metadata"))
            read_metadata(file);
        else
            json_skip(file->json);
    }
}

// The kernel's events join those of the program, on the program's clock.
static void include_system_events(struct trace_file *file) {
    if (file->trace.extent.known)
        sched_adopt_parent_clock(file->sched);
    struct extent system = sched_extent(file->sched);
    if (system.known) {
        extent_include(&file->trace.extent, system.origin);
        extent_include(&file->trace.extent, system.end);
    }
}

static void read_trace_file(struct reader *reader) {
    struct json json;
    json_start(&json, reader, SPAN(""));
    struct trace_file file = {.json = &json, .trace = {.reader = reader}, .sched = sched_new(reader)};
    file.json->open_ended = json_peek(file.json) == JSON_ARRAY;
    if (file.json->open_ended)
        read_events(&file);
    else
        read_members(&file);
    json_check_end(&json);
    json_free(&json);

    include_system_events(&file);
    trace_threads_build(&file.threads, &file.trace);
    section_overheads_charge(&file.overheads, reader);
    async_log_pair(&file.async, &file.trace);
    sched_finish(file.sched, file.trace.extent.end);
    profile_set_clock(reader->profile, file.trace.extent.origin, file.trace.extent.end);

    trace_event_free(&file.event);
    trace_threads_free(&file.threads);
    section_overheads_free(&file.overheads);
    trace_free(&file.trace);
}

static bool recognise(struct span head) {
    return json_dialect_of(head) == DIALECT_TRACE_EVENT;
}

const struct format trace_event_format = {"trace-event JSON", .recognise = recognise,
                                          .read = read_trace_file};
