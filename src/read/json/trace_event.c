#include "prowl/read/json/trace_event.h"

#include "prowl/base/limits.h"
#include "prowl/read/trace/trace.h"

#include <inttypes.h>
#include <stdio.h>

enum { MICROSECONDS = 3 };

static void describe(struct trace_event *event, struct span text) {
    if (event->arguments.length <= DETAIL_BYTES)
        text_add_span(&event->arguments, (struct span){text.data, MIN(text.length, DETAIL_BYTES + 1)});
}

// Consumes a value of any depth, and describes it without quotes.
static void describe_value(struct trace_event *event, struct json *json) {
    size_t depth = json->depth;
    do {
        enum json_kind kind = json_peek(json);
        bool opens = kind == JSON_ARRAY || kind == JSON_OBJECT;
        describe(event, !opens ? json_text(json) : kind == JSON_ARRAY ? SPAN("[") : SPAN("{"));
        opens = opens && json_enter(json, kind);
        struct span key = {0};
        for (; json->depth > depth && !json_next(json, &key) && !json->stopped; opens = false)
            describe(event, json->in_array[json->depth + 1] ? SPAN("]") : SPAN("}"));
        if (json->depth > depth && !opens)
            describe(event, SPAN(", "));
        if (key.data) {
            describe(event, key);
            describe(event, SPAN(": "));
        }
    } while (json->depth > depth && !json->stopped);
}

// `ph` may come after `args`.
static bool may_be(const struct trace_event *event, char phase) {
    return !event->fields.phase || event->fields.phase == phase;
}

static void read_argument(struct trace_event *event, struct json *json, struct span key) {
    struct profile *profile = json->reader->profile;
    if (event->arguments.length)
        describe(event, SPAN(", "));
    describe(event, key);
    describe(event, SPAN(": "));
    event->fields.is_average |= span_is(key, "avg ms");
    bool names = may_be(event, 'M') && span_is(key, "name"),
         counts = may_be(event, 'C') || may_be(event, 'M');
    struct trace_number number = {.key = counts ? profile_intern(profile, key) : 0};

    enum json_kind kind = json_peek(json);
    if (kind == JSON_ARRAY || kind == JSON_OBJECT) {
        describe_value(event, json);
        return;
    }
    struct span value = json_text(json);
    describe(event, value);
    if (names && kind == JSON_STRING)
        event->fields.given_name = profile_intern(profile, value);
    if (counts && kind == JSON_WORD && trace_counter_value(value, &number.value))
        VEC_PUSH(&event->numbers, number);
}

static void read_arguments(struct trace_event *event, struct json *json) {
    struct span key;
    if (json_enter(json, JSON_OBJECT))
        while (json_next_key(json, &key))
            read_argument(event, json, key);
}

static task_id read_task_id(struct json *json) {
    struct span text = json_text(json);
    struct span rest = text;
    int64_t number;
    if (span_take_integer(&rest, &number) && (!rest.length || span_is(rest, ".0")) &&
        number >= TASK_WORDS_END)
        return number;
    return text.length ? INT64_MIN + profile_intern(json->reader->profile, text) : 0;
}

const char *task_id_text(const struct profile *profile, task_id id, char digits[static 24]) {
    if (id < TASK_WORDS_END)
        return profile_string(profile, (string_id)(id - INT64_MIN));
    snprintf(digits, 24, "%" PRId64, id);
    return digits;
}

static void read_text(struct text *text, struct json *json) {
    text_clear(text);
    text_add_span(text, json_text(json));
}

// Either a plain value, or an object such as {"local": "0x1"}.
static void read_id(struct trace_event *event, struct json *json) {
    struct span scope;
    if (json_peek(json) != JSON_OBJECT)
        read_text(&event->id, json);
    else if (json_enter(json, JSON_OBJECT))
        while (json_next_key(json, &scope))
            read_text(&event->id, json);
}

static char read_phase(struct json *json) {
    struct span text = json_text(json);
    if (text.length != 1)
        return '?';
    return text.data[0];
}

static void read_member(struct trace_event *event, struct json *json, struct span key) {
    struct trace_fields *fields = &event->fields;
    if (span_is(key, "ts")) {
        fields->has_time = json_number(json, MICROSECONDS, &fields->time);
    } else if (span_is(key, "ph")) {
        fields->phase = read_phase(json);
    } else if (span_is(key, "pid")) {
        fields->pid = read_task_id(json);
    } else if (span_is(key, "tid")) {
        fields->tid = read_task_id(json);
        fields->has_tid = true;
    } else if (span_is(key, "name") && fields->phase != 'E') {
        fields->name = profile_intern(json->reader->profile, json_text(json));
    } else if (span_is(key, "cat")) {
        read_text(&event->category, json);
    } else if (span_is(key, "dur")) {
        json_number(json, MICROSECONDS, &fields->duration);
    } else if (span_is(key, "tdur")) {
        json_number(json, MICROSECONDS, &fields->thread_duration);
    } else if (span_is(key, "args")) {
        read_arguments(event, json);
    } else if (span_is(key, "id") || span_is(key, "id2")) {
        read_id(event, json);
    } else {
        json_skip(json);
    }
}

bool trace_event_read(struct trace_event *event, struct json *json) {
    event->fields = (struct trace_fields){.duration = -1, .thread_duration = -1, .line = json->line};
    event->category.length = event->id.length = event->arguments.length = event->numbers.count = 0;
    if (!json_enter(json, JSON_OBJECT))
        return false;
    event->fields.line = json->line;
    struct span key;
    while (json_next_key(json, &key))
        read_member(event, json, key);
    if (!event->fields.has_tid)
        event->fields.tid = event->fields.pid;
    return !json->stopped;
}

void trace_event_free(struct trace_event *event) {
    text_free(&event->category);
    text_free(&event->id);
    text_free(&event->arguments);
    VEC_FREE(&event->numbers);
}
