// Trace-event JSON, as Chrome, clang, node, Hermes, cmake and uftrace write it.
#include "prowl/read/json/formats.h"
#include "prowl/read/json/trace_samples.h"
#include "prowl/read/json/trace_sections.h"
#include "prowl/read/log_levels.h"
#include "prowl/read/sched/ftrace.h"
#include "prowl/read/trace/async_log.h"

#include <inttypes.h>

struct trace_file {
    struct json *json;
    struct trace trace;
    struct trace_event event; // the one being read
    struct trace_threads threads;
    struct trace_samples samples;
    struct async_log async;
    struct text operation;
    struct section_overheads overheads;
    struct sched *sched; // of `systemTraceEvents`
    bool has_costly_slices;
    bool omits_pid, omits_tid;       // as the last whole event did
    uint64_t skipped[UINT8_MAX + 1]; // by phase
};

static struct profile *profile_of(const struct trace_file *file) {
    return file->trace.reader->profile;
}

static struct trace_thread *event_thread(struct trace_file *file) {
    return trace_threads_find(&file->threads, file->event.fields.pid, file->event.fields.tid);
}

static uint32_t event_labels(struct trace_file *file) {
    size_t count = file->event.arguments.count;
    return count ? trace_labels(&file->trace, file->event.arguments.items, count) : 0;
}

static uint32_t event_frame(struct trace_file *file) {
    return trace_frame(&file->trace, file->event.fields.name, file->event.fields.source);
}

static struct span event_name(const struct trace_file *file) {
    return strings_span(&profile_of(file)->strings, file->event.fields.name);
}

static void add_whole(struct trace_file *file) {
    const struct trace_fields *fields = &file->event.fields;
    // clang appends a sum for each name, at time 0 on a thread of its own.
    if (span_starts_with(event_name(file), "Total ") && trace_event_argument(&file->event, "avg ms"))
        return;
    // Chrome gives an unfinished event no `dur`, and a `tdur` of 0.
    int64_t duration = fields->duration;
    if (duration < 0 && fields->thread_duration > 0)
        duration = fields->thread_duration;
    if (!trace_event_extend(&file->event, &file->trace, MAX(duration, 0)))
        return;
    file->has_costly_slices |= duration != 0;
    range_log_whole(&event_thread(file)->ranges, &file->trace, fields->time,
                    duration >= 0 ? fields->time + duration : UNTIL_THE_END, event_frame(file),
                    event_labels(file));
}

static void add_begin(struct trace_file *file) {
    const struct trace_fields *fields = &file->event.fields;
    file->has_costly_slices = true;
    range_log_begin_frame(&event_thread(file)->ranges, &file->trace, fields->time, event_frame(file),
                          event_labels(file), fields->line);
}

static void add_end(struct trace_file *file) {
    const struct trace_fields *fields = &file->event.fields;
    range_log_end(&event_thread(file)->ranges, &file->trace, fields->time, event_labels(file), fields->line);
}

static void add_mark(struct trace_file *file) {
    const struct trace_fields *fields = &file->event.fields;
    struct trace_thread *thread = event_thread(file);
    VEC_PUSH(&thread->marks, (struct slice){fields->time, fields->time, fields->name, event_labels(file)});
}

// From version 19 on, clang writes the time in a header as an async pair, and all pairs with one id. It is
// the thread's own work all the same.
static void add_source_edge(struct trace_file *file) {
    const struct trace_fields *fields = &file->event.fields;
    struct trace_thread *thread = event_thread(file);
    if (fields->phase == 'b') {
        VEC_PUSH(&thread->unfinished, (struct slice){fields->time, 0, event_frame(file), event_labels(file)});
        file->has_costly_slices = true;
    } else if (thread->unfinished.count && VEC_LAST(&thread->unfinished)->start <= fields->time) {
        struct slice begun = thread->unfinished.items[--thread->unfinished.count];
        range_log_whole(&thread->ranges, &file->trace, begun.start, fields->time, begun.label,
                        trace_join_labels(&file->trace, begun.detail, event_labels(file)));
    } else {
        reader_warn(file->trace.reader, fields->line, "a header ends that never began; the end is dropped");
    }
}

static void add_sized(struct text *key, struct span part) {
    text_add_span(key, (struct span){(const char *)&part.length, sizeof part.length});
    text_add_span(key, part);
}

static void add_async_edge(struct trace_file *file) {
    const struct trace_event *event = &file->event;
    const struct trace_fields *fields = &event->fields;
    bool begins = fields->phase == 'b' || fields->phase == 'S';
    if ((fields->phase == 'b' || fields->phase == 'e') && span_is(event_name(file), "Source") &&
        span_is(text_span(&event->category), "Source")) {
        add_source_edge(file);
        return;
    }
    struct text *key = &file->operation;
    text_clear(key);
    add_sized(key, (struct span){(const char *)&fields->pid, fields->id_is_global ? 0 : sizeof fields->pid});
    add_sized(key, text_span(&event->category));
    add_sized(key, text_span(&event->scope));
    add_sized(key, text_span(&event->id));
    text_add_span(key, (struct span){(const char *)&fields->name, sizeof fields->name});
    async_log_add(&file->async, text_span(key),
                  (struct async_edge){fields->time, fields->line, event_labels(file), begins, fields->name,
                                      fields->name, .pid = fields->pid});
}

static void add_counters(struct trace_file *file) {
    const struct trace_event *event = &file->event;
    struct profile *profile = profile_of(file);
    char digits[24];
    const char *pid = task_id_text(profile, event->fields.pid, digits), *name = event_name(file).data;
    VEC_EACH (const struct trace_argument, argument, &event->arguments) {
        struct counter_point point = {.time = event->fields.time};
        if (!argument->key.length || !trace_counter_value(argument->value, &point.value)) {
            reader_note(file->trace.reader,
                        "a value of the counter \"%.60s\" is no finite number; left it out", name);
            continue;
        }
        int length = (int)argument->key.length;
        uint32_t track = event->id.length
                             ? trace_track(&file->trace, TRACK_COUNTER, "%s[%s] %.*s (%s)", name,
                                           text_string(&event->id), length, argument->key.data, pid)
                             : trace_track(&file->trace, TRACK_COUNTER, "%s %.*s (%s)", name, length,
                                           argument->key.data, pid);
        VEC_PUSH(&profile->tracks.items[track].points, point);
    }
}

static void add_metadata(struct trace_file *file) {
    const struct trace_fields *fields = &file->event.fields;
    const struct span *given = trace_event_argument(&file->event, "name");
    string_id name = given ? profile_intern(profile_of(file), *given) : 0;
    if (span_is(event_name(file), "thread_name")) {
        event_thread(file)->name = name;
        // uftrace names each thread as if it were a process.
        if (!fields->has_pid || !fields->has_tid)
            task_names_set(&file->threads.by_tid, fields->tid, name);
    } else if (span_is(event_name(file), "process_name")) {
        task_names_set(&file->threads.by_pid, fields->pid, name);
    } else if (span_is(event_name(file), "prowl_sections")) {
        section_overheads_add(&file->overheads, file->trace.reader, &file->event);
    }
}

static void skip_event(struct trace_file *file) {
    const struct trace_fields *fields = &file->event.fields;
    // Writers that put a comma after every event end the list with `{}`.
    if (!fields->phase && fields->has_members)
        reader_warn(file->trace.reader, fields->line, "an event has no \"ph\"; skipped it");
    else if (fields->phase == 'P')
        reader_warn(file->trace.reader, fields->line, "a sample is in a layout that isn't read; skipped it");
    else if (fields->phase)
        file->skipped[(uint8_t)fields->phase]++;
}

// Its partner still needs it, unless the thread has nothing open for that to close.
static void guess_edge_time(struct trace_file *file) {
    struct trace_fields *fields = &file->event.fields;
    const struct range_log *log = &event_thread(file)->ranges;
    if (!log->entries.count)
        return;
    reader_warn(file->trace.reader, fields->line,
                "a begin or end has no usable time; it gets that of the one before it");
    fields->time = log->last_edge;
    fields->has_time = true;
}

static void add_event(struct trace_file *file) {
    static void (*const timed[UINT8_MAX + 1])(struct trace_file *) = {
        ['B'] = add_begin,      ['E'] = add_end,        ['i'] = add_mark,
        ['I'] = add_mark,       ['b'] = add_async_edge, ['e'] = add_async_edge,
        ['S'] = add_async_edge, ['F'] = add_async_edge, ['C'] = add_counters,
    };
    uint8_t phase = (uint8_t)file->event.fields.phase;
    if ((phase == 'P' || file->event.fields.has_profile) &&
        trace_samples_take(&file->samples, &file->event) && phase != 'X')
        return;
    if ((phase == 'B' || phase == 'E') &&
        !(file->event.fields.has_time && time_is_within_limit(file->event.fields.time)))
        guess_edge_time(file);
    if (phase == 'X')
        add_whole(file);
    else if (phase == 'M')
        add_metadata(file);
    else if (!timed[phase])
        skip_event(file);
    else if (trace_event_extend(&file->event, &file->trace, 0))
        timed[phase](file);
}

// Without a damaged begin or end, its partner would pair with the wrong slice.
static void add_damaged(struct trace_file *file) {
    const struct trace_fields *fields = &file->event.fields;
    trace_event_salvage(&file->event, file->json);
    if ((fields->has_pid || file->omits_pid) && (fields->has_tid || file->omits_tid) &&
        (fields->phase == 'B' || fields->phase == 'E' || (fields->phase == 'X' && fields->duration >= 0)))
        add_event(file);
}

// Those of the array that the stream is in.
static void read_events(struct trace_file *file) {
    struct json *json = file->json;
    size_t depth = json->depth;
    for (bool more = true; more;) {
        bool is_damaged = false;
        while (json_next_item(json)) {
            // An array that was never closed is followed by the next document.
            if (json->open_ended && json_peek(json) == JSON_ARRAY) {
                json->depth = 0;
                return;
            }
            if (trace_event_read(&file->event, json)) {
                file->omits_pid = !file->event.fields.has_pid;
                file->omits_tid = !file->event.fields.has_tid;
                add_event(file);
            } else if (!json->stopped) {
                reader_warn(json->reader, json->line, "an event is not an object; skipped it");
            }
            is_damaged = json->error;
        }
        more = json_resume(json, depth, "\"ph\"");
        if (is_damaged)
            add_damaged(file);
    }
}

static void read_samples(struct trace_file *file) {
    struct json *json = file->json;
    size_t depth = json->depth;
    do {
        while (json_next_item(json)) {
            if (trace_event_read(&file->event, json) && file->event.fields.has_frame)
                trace_samples_add_sample(&file->samples, &file->event);
            else if (!json->stopped)
                reader_warn(json->reader, json->line, "a sample names no stack frame; skipped it");
        }
    } while (json_resume(json, depth, "\"sf\""));
}

static void read_metadata(struct trace_file *file) {
    struct profile *profile = profile_of(file);
    struct span key;
    for (bool entered = json_enter(file->json, JSON_OBJECT); entered && json_next_key(file->json, &key);) {
        if (span_is(key, "command_line"))
            profile_recording(profile)->command = profile_intern(profile, json_text(file->json));
        else
            json_skip(file->json);
    }
}

static void read_system_events(struct trace_file *file) {
    if (json_peek(file->json) == JSON_OBJECT || json_peek(file->json) == JSON_ARRAY)
        reader_warn(file->trace.reader, file->json->line, "systemTraceEvents is not ftrace text; skipped it");
    ftrace_add_text(file->sched, json_text(file->json));
}

static void read_members(struct trace_file *file) {
    struct json *json = file->json;
    for (struct span key; json_next_key(json, &key);) {
        if (span_is(key, "traceEvents")) {
            if (json_enter_list(json, "traceEvents"))
                read_events(file);
        } else if (span_is(key, "samples")) {
            if (json_enter_list(json, "samples"))
                read_samples(file);
        } else if (span_is(key, "stackFrames")) {
            trace_samples_read_frames(&file->samples, json);
        } else if (span_is(key, "systemTraceEvents")) {
            read_system_events(file);
        } else if (span_is(key, "metadata")) {
            read_metadata(file);
        } else {
            json_skip(json);
        }
    }
}

static void note_skipped(const struct trace_file *file) {
    struct text counts = {0};
    for (int phase = 0; phase <= UINT8_MAX; phase++)
        if (file->skipped[phase])
            text_addf(&counts, "%s%" PRIu64 " \"%c\"", counts.length ? ", " : "", file->skipped[phase],
                      phase);
    if (counts.length)
        reader_note(file->trace.reader, "left out events of phases that have no cost, such as flows: %s",
                    text_string(&counts));
    text_free(&counts);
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

// clang names its slices for what it does, and says in `detail` to which header or template.
static void suggest_split(const struct trace_file *file) {
    static const char *const names[] = {"ExecuteCompiler", "Source"};
    struct profile *profile = profile_of(file);
    string_id detail = strings_find(&profile->strings, SPAN("detail"));
    for (size_t i = 0; i < COUNT_OF(names) && detail != NO_ID; i++) {
        string_id name = strings_find(&profile->strings, span_of(names[i]));
        if (name < file->trace.frames.count && file->trace.frames.items[name])
            profile_recording(profile)->split_key = detail;
    }
}

static void build(struct trace_file *file) {
    struct reader *reader = file->trace.reader;
    if (file->has_costly_slices)
        profile_suggest_event(reader->profile, reader_event(reader, SPAN("time"), "ns"));
    trace_threads_add_parts(&file->threads, &file->trace);
    trace_samples_finish(&file->samples);
    include_system_events(file);
    trace_threads_add_tracks(&file->threads, &file->trace);
    section_overheads_charge(&file->overheads, reader);
    async_log_pair(&file->async, &file->trace);
    sched_finish(file->sched, file->trace.extent.end);
    profile_set_clock(reader->profile, file->trace.extent.origin, file->trace.extent.end);
    log_levels_from_names(reader->profile);
    suggest_split(file);
    note_skipped(file);
}

void trace_file_read(struct json *json) {
    struct trace_file file = {.json = json, .trace.reader = json->reader, .sched = sched_new(json->reader)};
    file.samples = (struct trace_samples){.trace = &file.trace, .threads = &file.threads};
    if (json->depth || json_peek(json) == JSON_ARRAY) {
        json->open_ended = true;
        if (json->depth || json_enter(json, JSON_ARRAY))
            read_events(&file);
    } else if (json_enter(json, JSON_OBJECT)) {
        read_members(&file);
    }
    build(&file);
    trace_event_free(&file.event);
    trace_threads_free(&file.threads);
    text_free(&file.operation);
    section_overheads_free(&file.overheads);
    trace_free(&file.trace);
}

void trace_lines_read(struct json *json) {
    json->depth = 1;
    trace_file_read(json);
}

static bool recognise(struct span head) {
    enum json_dialect dialect = json_dialect_of(head);
    return dialect == DIALECT_TRACE_EVENT || dialect == DIALECT_TRACE_LINES;
}

const struct format trace_event_format = {"trace-event JSON", .recognise = recognise,
                                          .read = json_read_documents};
