// Scans a stream of JSON, and lets a reader pull it value by value.
//
// It takes what tracers write: commas too many or too few, any bare word for a number (NaN, inf), and
// control characters or bare quotes in a string. A string with a stray backslash was not escaped by its
// writer, so its \n and the like stay as written too.
//
// At a syntax error or the end of the input the stream stops: every loop over keys or items ends, and
// `stopped` tells that what was being read is not whole. Text from the stream lasts until the next call.
#ifndef PROWL_READ_JSON_JSON_H
#define PROWL_READ_JSON_JSON_H
#include "prowl/read/json/words.h"
#include "prowl/read/reader.h"

enum json_kind { JSON_OBJECT, JSON_ARRAY, JSON_STRING, JSON_WORD };

// Start one with `json_start`.
struct json {
    struct reader *reader;
    struct span source;   // what is left of the text, if the reader has no input
    const char *at, *end; // the unread part of `buffer`; zeros follow it
    uint64_t line;
    size_t depth;
    bool stopped;
    bool open_ended;                 // the outermost array may lack its closing bracket
    const char *error, *stopped_at;  // why it stopped, unless the input ended; and where
    uint64_t bytes_read, bytes_used; // the second is set when it stops
    byte_vec buffer;
    struct text unescaped;
    struct text skipped;                   // the start of what the last `json_resume` passed over
    bool in_array[LIMIT_SYNTAX_DEPTH + 1]; // by depth
};

// Reads the reader's input, or `source` if it has none.
void json_start(struct json *json, struct reader *reader, struct span source);

// Warns if the document was cut, malformed or followed by something else, and how much was left unread.
void json_check_end(struct json *json);
void json_free(struct json *json);

// After a syntax error within the array at `depth`, warns and goes on at its next object that has this key,
// given with its quotes. False if there was no error, or there is no such object.
bool json_resume(struct json *json, size_t depth, const char *key);

// The next bytes, not consumed: `most`, unless the stream ends first.
struct span json_ahead(struct json *json, size_t most);

// What the inline functions below do in all but the usual case.
char json_skip_blanks(struct json *json);
bool json_find_key(struct json *json, struct span *key);
bool json_convert_number(struct json *json, int shift, int64_t *value);

// The first byte of the next token; 0 once the stream has stopped.
static inline char json_next_byte(struct json *json) {
    if ((unsigned char)*json->at > ' ')
        return *json->at;
    return json_skip_blanks(json);
}

// Of the next value.
static inline enum json_kind json_peek(struct json *json) {
    char first = json_next_byte(json);
    return first == '"' ? JSON_STRING : first == '{' ? JSON_OBJECT : first == '[' ? JSON_ARRAY : JSON_WORD;
}

// Whether the object has another member, or the array another item. The caller must then consume the value.
static inline bool json_next_key(struct json *json, struct span *key) {
    const char *at = json->at + (*json->at == ',');
    at += *at == ' ';
    const char *end = *at == '"' ? find_special(at + 1) : at;
    if (UNLIKELY(memcmp(end, "\":", 2) != 0))
        return json_find_key(json, key);
    *key = span_between(at + 1, end);
    json->at = end + 2 + (end[2] == ' ');
    return true;
}

bool json_next_item(struct json *json);
// Whichever of the two applies; an item has no key.
bool json_next(struct json *json, struct span *key);

// The functions below consume one value, or enter it. A value of another type is skipped.

void json_skip(struct json *json);

// Enters an object or an array.
bool json_enter(struct json *json, enum json_kind kind);

// Enters an array of costs. A value that is neither that nor null gets a warning.
bool json_enter_list(struct json *json, const char *name);

// A string, or a word as written; else empty, as for null.
struct span json_text(struct json *json);

// Like `json_number`, for a `shift` of 0 to 3, but only takes bare digits that need no rounding. Else it
// consumes nothing.
ALWAYS_INLINE bool json_plain_number(struct json *json, int shift, int64_t *value) {
    const char *at = json->at;
    uint64_t number = 0;
    unsigned whole = append_digits(at, &number), fraction = 0;
    if (whole == 8)
        whole += append_digits(at + 8, &number);
    at += whole;
    if (shift && *at == '.' && (fraction = append_digits(at + 1, &number)))
        at += 1 + fraction;
    if (!whole || fraction > (unsigned)shift || (*at != ',' && *at != '}'))
        return false;
    // 16 digits and 3 more fit in 64 bits, though not always in 63.
    number *= powers_of_ten[(unsigned)shift - fraction];
    if (number > INT64_MAX)
        return false;
    *value = (int64_t)number;
    json->at = at;
    return true;
}

// A number, quoted or not, times 10^`shift` and rounded. On failure `value` is left alone.
static inline bool json_number(struct json *json, int shift, int64_t *value) {
    return (shift <= 3 && json_plain_number(json, shift, value)) || json_convert_number(json, shift, value);
}

// A line or column that the file counts from `first`, as the model has it: from 1, and 0 for none.
uint32_t json_position(struct json *json, int first);

#endif
