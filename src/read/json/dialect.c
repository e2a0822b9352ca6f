#include "prowl/read/json/formats.h"

// The first key mostly tells.
enum { PIECE_BYTES = 1024 };

// Whether the next value is an object with that key. If so, the stream is left inside it.
static bool is_object_with(struct json *json, const char *wanted) {
    struct span key;
    for (bool entered = json_enter(json, JSON_OBJECT); entered && json_next_key(json, &key); json_skip(json))
        if (span_is(key, wanted))
            return true;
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

static bool is_list_with(struct json *json, const char *key) {
    return json_enter(json, JSON_ARRAY) && has_item_with(json, key);
}

static enum json_dialect provided(bool condition, enum json_dialect dialect) {
    return condition ? dialect : DIALECT_NONE;
}

// For a value so long that it hides the rest of the head.
static enum json_dialect guess_by_key(struct span key) {
    if (span_is(key, "profiles"))
        return DIALECT_SPEEDSCOPE;
    if (span_is(key, "samples"))
        return DIALECT_CPUPROFILE;
    return provided(span_is(key, "metadata") || span_is(key, "otherData") || span_is(key, "stackFrames"),
                    DIALECT_TRACE_EVENT);
}

// By the first count in it, as a function may be named like the other.
static enum json_dialect dialect_of_tree(struct json *json) {
    struct span ahead = json_ahead(json, INPUT_HEAD_BYTES);
    const char *hits = span_find(ahead, "\"hitCount\""), *size = span_find(ahead, "\"selfSize\"");
    return size && (!hits || size < hits) ? DIALECT_HEAPPROFILE : provided(hits, DIALECT_CPUPROFILE);
}

// Unless it tells the dialect, the member's value is consumed or entered.
static enum json_dialect dialect_of_member(struct json *json, struct span key) {
    if (span_is(key, "traceEvents") || span_is(key, "systemTraceEvents"))
        return DIALECT_TRACE_EVENT;
    if (span_is(key, "ph") && json->depth == 1)
        return provided(json_text(json).length == 1, DIALECT_TRACE_LINES);
    if (span_is(key, "samples"))
        return provided(is_list_with(json, "sf"), DIALECT_TRACE_EVENT);
    if (span_is(key, "nodes"))
        return provided(is_list_with(json, "callFrame"), DIALECT_CPUPROFILE);
    if (span_is(key, "$schema"))
        return provided(span_find(json_text(json), "speedscope"), DIALECT_SPEEDSCOPE);
    if (span_is(key, "shared"))
        return provided(is_object_with(json, "frames"), DIALECT_SPEEDSCOPE);
    if (span_is(key, "dhatFileVersion") && json->depth == 1)
        return DIALECT_DHAT;
    if (span_is(key, "head") && dialect_of_tree(json) != DIALECT_NONE)
        return dialect_of_tree(json);
    // The inspector's reply to Profiler.stop holds a profile in these.
    if (span_is(key, "result") || span_is(key, "profile"))
        json_enter(json, JSON_OBJECT);
    else if (span_is(key, "timeDeltas"))
        return DIALECT_CPUPROFILE;
    else
        json_skip(json);
    return DIALECT_NONE;
}

static enum json_dialect dialect_of_object(struct json *json, bool head_is_all) {
    enum json_dialect dialect = DIALECT_NONE, guess = DIALECT_NONE;
    struct span key;
    json_enter(json, JSON_OBJECT);
    while (dialect == DIALECT_NONE && json->depth && !json->stopped) {
        if (json_next_key(json, &key)) {
            guess = guess_by_key(key);
            dialect = dialect_of_member(json, key);
        }
    }
    return dialect == DIALECT_NONE && json->stopped && !head_is_all ? guess : dialect;
}

enum json_dialect json_dialect_of(struct span head) {
    struct span text = span_trim_start(head);
    bool is_array = span_starts_with(text, "[");
    if (!is_array && !span_starts_with(text, "{"))
        return DIALECT_NONE;
    struct diagnostics ignored = {0};
    struct json json;
    json_start(&json,
               &(struct reader){.name = "", .diagnostics = &ignored, .tuning.piece_bytes = PIECE_BYTES},
               text);
    enum json_dialect dialect = DIALECT_NONE;
    if (!is_array)
        dialect = dialect_of_object(&json, head.length < INPUT_HEAD_BYTES);
    else if (is_event_list(&json))
        dialect = DIALECT_TRACE_EVENT;
    json_free(&json);
    diagnostics_free(&ignored);
    return dialect;
}
