// Streams JSON through yajl, and lets a reader pull it value by value.
//
// At a syntax error or the end of the input the stream stops: every loop over keys or items ends, and
// `stopped` tells that what was being read is not whole. Text from the stream lasts until the next call.
#ifndef PROWL_READ_JSON_JSON_H
#define PROWL_READ_JSON_JSON_H
#include "prowl/read/reader.h"

enum json_kind {
    JSON_STOP,
    JSON_OBJECT, // its opening bracket
    JSON_ARRAY,
    JSON_CLOSE, // of either
    JSON_KEY,
    JSON_STRING,
    JSON_NUMBER, // as written
    JSON_WORD,   // true, false or null
};

struct json_token {
    enum json_kind kind;
    uint32_t length;
    union {
        const char *data;
        uint64_t line; // of an opening bracket
    };
};

struct json {
    struct reader *reader;
    bool stopped;
    bool open_ended; // the outermost array may lack its closing bracket
    uint64_t line;   // where the object or array last entered begins

    VEC(struct json_token) tokens; // of one piece of the input
    size_t next;
    struct json_scanner *scanner;
};

struct json *json_open(struct reader *reader);

// Warns if the document was cut, malformed or followed by something else.
void json_close(struct json *json);

// Closes a stream that was not meant to be read to its end.
void json_abandon(struct json *json);

// After a syntax error within an array of objects, warns and goes on at its next object. The array is the
// document itself, or, if `is_member`, a member of it. False if the stream has not stopped, or cannot go on.
bool json_resume(struct json *json, bool is_member);

// For `json_peek`.
void json_refill(struct json *json);

static inline const struct json_token *json_peek(struct json *json) {
    if (json->next == json->tokens.count)
        json_refill(json);
    return &json->tokens.items[json->next];
}

static inline const struct json_token *json_take(struct json *json) {
    const struct json_token *token = json_peek(json);
    if (token->kind == JSON_STOP)
        json->stopped = true;
    else
        json->next++;
    return token;
}

static inline bool json_opens(enum json_kind kind) {
    return kind == JSON_OBJECT || kind == JSON_ARRAY;
}

// Of a key, string, number or word.
static inline struct span json_token_text(const struct json_token *token) {
    return (struct span){token->data, token->length};
}

// The functions below consume one value, or enter it. A value of another type is skipped.

void json_skip(struct json *json);

// Enters an object or an array.
bool json_enter(struct json *json, enum json_kind kind);

// A string, or a number as written; else empty.
static inline struct span json_text(struct json *json) {
    enum json_kind kind = json_peek(json)->kind;
    if (kind == JSON_STRING || kind == JSON_NUMBER)
        return json_token_text(json_take(json));
    json_skip(json);
    return SPAN("");
}

// A number, quoted or not, times 10^`shift` and rounded. On failure `value` is left alone.
bool json_number(struct json *json, int shift, int64_t *value);

// Whether the object has another member; the caller must then consume its value.
static inline bool json_next_key(struct json *json, struct span *key) {
    const struct json_token *token = json_take(json);
    if (token->kind != JSON_KEY)
        return false;
    *key = json_token_text(token);
    return true;
}

// Whether the array has another item; the caller must then consume it.
static inline bool json_next_item(struct json *json) {
    enum json_kind kind = json_peek(json)->kind;
    if (kind != JSON_CLOSE && kind != JSON_STOP)
        return true;
    json_take(json);
    return false;
}

#endif
