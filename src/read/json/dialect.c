#include "prowl/read/json/formats.h"
#include "prowl/read/json/json.h"

// Whether the next value is an object with that key. If so, the stream is left inside it.
static bool is_object_with(struct json *json, const char *wanted) {
    struct span key;
    if (!json_enter(json, JSON_OBJECT))
        return false;
    while (json_next_key(json, &key)) {
        if (span_is(key, wanted))
            return true;
        json_skip(json);
    }
    return false;
}

// Likewise for any item of the array that the stream is in.
static bool has_item_with(struct json *json, const char *key) {
    while (json_next_item(json))
        if (is_object_with(json, key))
            return true;
    return false;
}

static bool is_event_list(struct json *json) {
    json_enter(json, JSON_ARRAY);
    do {
        if (has_item_with(json, "ph"))
            return true;
    } while (json_resume(json, 1, "\"ph\""));
    return false;
}

// Consumes a member's value. `guess` is for a value so long that it hides the rest of the head.
static enum json_dialect dialect_of_member(struct json *json, struct span key, enum json_dialect *guess) {
    *guess = DIALECT_NONE;
    if (span_is(key, "traceEvents") || span_is(key, "systemTraceEvents"))
        return DIALECT_TRACE_EVENT;
    if (span_is(key, "timeDeltas"))
        return DIALECT_CPUPROFILE;
    if (span_is(key, "nodes"))
        return json_enter(json, JSON_ARRAY) && has_item_with(json, "callFrame") ? DIALECT_CPUPROFILE
                                                                                : DIALECT_NONE;
    if (span_is(key, "$schema"))
        return span_find(json_text(json), "speedscope") ? DIALECT_SPEEDSCOPE : DIALECT_NONE;
    if (span_is(key, "shared"))
        return is_object_with(json, "frames") ? DIALECT_SPEEDSCOPE : DIALECT_NONE;

    if (span_is(key, "profiles"))
        *guess = DIALECT_SPEEDSCOPE;
    else if (span_is(key, "samples"))
        *guess = DIALECT_CPUPROFILE;
    else if (span_is(key, "metadata") || span_is(key, "otherData") || span_is(key, "stackFrames"))
        *guess = DIALECT_TRACE_EVENT;
    json_skip(json);
    return DIALECT_NONE;
}

static enum json_dialect dialect_of_object(struct json *json, bool head_is_all) {
    enum json_dialect dialect = DIALECT_NONE, guess = DIALECT_NONE;
    struct span key;
    json_enter(json, JSON_OBJECT);
    while (dialect == DIALECT_NONE && json_next_key(json, &key))
        dialect = dialect_of_member(json, key, &guess);
    return dialect == DIALECT_NONE && json->stopped && !head_is_all ? guess : dialect;
}

enum json_dialect json_dialect_of(struct span head) {
    struct span text = span_trim_start(head);
    bool is_array = span_starts_with(text, "[");
    if (!is_array && !span_starts_with(text, "{"))
        return DIALECT_NONE;
    struct diagnostics ignored = {0};
    struct json json;
    json_start(&json, &(struct reader){.name = "", .diagnostics = &ignored}, text);
    enum json_dialect dialect = DIALECT_NONE;
    if (!is_array)
        dialect = dialect_of_object(&json, head.length < INPUT_HEAD_BYTES);
    else if (is_event_list(&json))
        dialect = DIALECT_TRACE_EVENT;
    json_free(&json);
    diagnostics_free(&ignored);
    return dialect;
}
