#include "prowl/read/json/trace_event.h"

enum { MICROSECONDS = 3 };

// An argument's key and value lie in a row in `argument_bytes`, which may yet move.
ALWAYS_INLINE void append(struct trace_event *event, struct span *field, struct span text) {
    text.length = MIN(text.length, LABEL_BYTES + 1 - field->length);
    byte_vec *bytes = &event->argument_bytes;
    memcpy((char *)VEC_RESERVE(bytes, bytes->count + text.length) + bytes->count, text.data, text.length);
    bytes->count += text.length;
    field->length += text.length;
}

ALWAYS_INLINE void describe(struct trace_event *event, struct span text) {
    append(event, &VEC_LAST(&event->arguments)->value, text);
}

// The phase and the name may come after `args`, so the keys alone tell a profile.
static bool is_profile_member(const struct trace_event *event, struct span key) {
    return span_is(key, "cpuProfile") || span_is(key, "timeDeltas") ||
           (event->fields.has_profile && span_is(key, "lines"));
}

static void read_profile_member(struct trace_event *event, struct json *json, struct span key) {
    size_t depth = json->depth;
    event->fields.has_profile = true;
    v8_profile_read_member(&event->profile, json, key);
    if (json->depth > depth)
        v8_profile_read_members(&event->profile, json);
    describe(event, SPAN("..."));
}

// Describes a scalar, or the start of an object or array. True if it entered one.
static bool describe_token(struct trace_event *event, struct json *json) {
    enum json_kind kind = json_peek(json);
    if (kind == JSON_ARRAY || kind == JSON_OBJECT) {
        describe(event, kind == JSON_ARRAY ? SPAN("[") : SPAN("{"));
        return json_enter(json, kind);
    }
    struct span text = json_text(json);
    describe(event, text.length || kind == JSON_STRING ? text : SPAN("null"));
    return false;
}

// Consumes a value of any depth, and describes it without quotes.
static void describe_value(struct trace_event *event, struct json *json, bool is_data) {
    size_t depth = json->depth;
    for (bool is_first = describe_token(event, json); json->depth > depth && !json->stopped;) {
        struct span key;
        if (!json_next(json, &key)) {
            describe(event, json->in_array[json->depth + !json->stopped] ? SPAN("]") : SPAN("}"));
            is_first = false;
            continue;
        }
        describe(event, is_first ? SPAN("") : SPAN(", "));
        if (key.data) {
            describe(event, key);
            describe(event, SPAN(": "));
        }
        is_first = false;
        if (is_data && json->depth == depth + 1 && is_profile_member(event, key))
            read_profile_member(event, json, key);
        else
            is_first = describe_token(event, json);
    }
}

static void read_argument(struct trace_event *event, struct json *json, struct span key) {
    bool is_data = span_is(key, "data");
    VEC_PUSH(&event->arguments, (struct trace_argument){0});
    struct trace_argument *argument = VEC_LAST(&event->arguments);
    append(event, &argument->key, key);
    enum json_kind kind = json_peek(json);
    if (kind == JSON_ARRAY || kind == JSON_OBJECT) {
        *argument = (struct trace_argument){.value = argument->key};
        describe(event, SPAN(": "));
    }
    describe_value(event, json, is_data);
}

static void place_arguments(struct trace_event *event) {
    const char *at = event->argument_bytes.items;
    VEC_EACH (struct trace_argument, argument, &event->arguments) {
        argument->key.data = at;
        argument->value.data = span_end(argument->key);
        at = span_end(argument->value);
    }
}

const struct span *trace_event_argument(const struct trace_event *event, const char *key) {
    VEC_EACH (const struct trace_argument, argument, &event->arguments)
        if (span_is(argument->key, key))
            return &argument->value;
    return NULL;
}

int64_t trace_event_id(struct profile *profile, struct span text) {
    struct span rest = text;
    int64_t number;
    if (span_take_integer(&rest, &number) && (!rest.length || span_is(rest, ".0")) &&
        number >= TASK_WORDS_END)
        return number;
    return text.length ? INT64_MIN + profile_intern(profile, text) : 0;
}

ALWAYS_INLINE bool read_id(struct json *json, int64_t *id) {
    if (json_plain_number(json, 0, id))
        return true;
    *id = trace_event_id(json->reader->profile, json_text(json));
    return !json->stopped;
}

static void read_text(struct text *text, struct json *json) {
    text_clear(text);
    text_add_span(text, json_text(json));
}

// Either a plain value, or an object such as {"local": "0x1"}.
static void read_operation_id(struct trace_event *event, struct json *json) {
    if (json_peek(json) != JSON_OBJECT) {
        read_text(&event->id, json);
        return;
    }
    json_enter(json, JSON_OBJECT);
    for (struct span reach; json_next_key(json, &reach);) {
        event->fields.id_is_global = span_is(reach, "global");
        read_text(&event->id, json);
    }
}

static char read_phase(struct json *json) {
    struct span text = json_text(json);
    if (text.length != 1 || !text.data[0])
        return '?';
    return text.data[0];
}

static void read_name(struct trace_fields *fields, struct json *json) {
    struct span name = json_text(json);
    if (fields->phase != 'E')
        fields->name = profile_intern(json->reader->profile, name);
}

__attribute__((noinline)) static void read_rare_member(struct trace_event *event, struct json *json,
                                                       struct span key) {
    if (span_is(key, "args"))
        for (bool entered = json_enter(json, JSON_OBJECT); entered && json_next_key(json, &key);)
            read_argument(event, json, key);
    else if (span_is(key, "id") || span_is(key, "id2"))
        read_operation_id(event, json);
    else if (span_is(key, "src"))
        event->fields.source = profile_intern(json->reader->profile, json_text(json));
    else if (span_is(key, "scope"))
        read_text(&event->scope, json);
    else if (span_is(key, "sf"))
        event->fields.has_frame = read_id(json, &event->fields.frame);
    else if (span_is(key, "weight"))
        json_number(json, 0, &event->fields.weight);
    else
        json_skip(json);
}

static void read_member(struct trace_event *event, struct json *json, struct span key) {
    struct trace_fields *fields = &event->fields;
    if (span_is(key, "ts"))
        fields->has_time = json_number(json, MICROSECONDS, &fields->time);
    else if (span_is(key, "ph"))
        fields->phase = read_phase(json);
    else if (span_is(key, "pid"))
        fields->has_pid = read_id(json, &fields->pid);
    else if (span_is(key, "tid"))
        fields->has_tid = read_id(json, &fields->tid);
    else if (span_is(key, "name"))
        read_name(fields, json);
    else if (span_is(key, "cat"))
        read_text(&event->category, json);
    else if (span_is(key, "dur"))
        json_number(json, MICROSECONDS, &fields->duration);
    else if (span_is(key, "tdur"))
        json_number(json, MICROSECONDS, &fields->thread_duration);
    else
        read_rare_member(event, json, key);
}

bool trace_event_read(struct trace_event *event, struct json *json) {
    if (event->fields.has_profile)
        v8_profile_free(&event->profile);
    event->category.length = event->scope.length = event->id.length = 0;
    event->arguments.count = event->argument_bytes.count = 0;
    bool is_object = json_enter(json, JSON_OBJECT);
    event->fields =
        (struct trace_fields){.duration = -1, .thread_duration = -1, .weight = -1, .line = json->line};
    for (struct span key; is_object && json_next_key(json, &key); event->fields.has_members = true)
        read_member(event, json, key);
    if (!event->fields.has_tid)
        event->fields.tid = event->fields.pid;
    place_arguments(event);
    return is_object && !json->stopped;
}

// A name that was not escaped is what stopped the reading. It reaches up to the next key.
static struct span unescaped_name(struct span skipped) {
    const char *key_end = span_skip(&skipped, "\"") ? span_find(skipped, "\":") : NULL;
    const char *comma = key_end ? span_find_last(span_between(skipped.data, key_end), ',') : NULL;
    struct span name = comma ? span_between(skipped.data, comma) : SPAN("");
    return span_drop_suffix(&name, "\"") ? name : SPAN("[unknown]");
}

void trace_event_salvage(struct trace_event *event, const struct json *damaged) {
    const struct trace_fields *fields = &event->fields;
    const struct {
        const char *key;
        bool is_known;
    } members[] = {{"\"ph\":", fields->phase},          {"\"ts\":", fields->has_time},
                   {"\"dur\":", fields->duration >= 0}, {"\"pid\":", fields->has_pid},
                   {"\"tid\":", fields->has_tid},       {"\"name\":", fields->name}};
    struct reader reader = {damaged->reader->profile, .name = "",
                            .diagnostics = damaged->reader->diagnostics};
    struct span skipped = text_span(&damaged->skipped), key;
    for (size_t i = 0; i < COUNT_OF(members); i++) {
        const char *found = members[i].is_known ? NULL : span_find(skipped, members[i].key);
        if (!found)
            continue;
        struct json json;
        json_start(&json, &reader, span_between(found, span_end(skipped)));
        if (json_next_key(&json, &key) && json_peek(&json) != JSON_OBJECT && json_peek(&json) != JSON_ARRAY)
            read_member(event, &json, key);
        json_free(&json);
    }
    if (!fields->has_tid)
        event->fields.tid = fields->pid;
    if (!fields->name)
        event->fields.name = profile_intern(reader.profile, unescaped_name(skipped));
}

void trace_event_free(struct trace_event *event) {
    text_free(&event->category);
    text_free(&event->scope);
    text_free(&event->id);
    VEC_FREE(&event->arguments);
    VEC_FREE(&event->argument_bytes);
    v8_profile_free(&event->profile);
}
