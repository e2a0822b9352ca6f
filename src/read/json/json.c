#include "prowl/read/json/json.h"

#include "prowl/read/json/words.h"
#include "prowl/read/lines.h"

#include <inttypes.h>

// Small enough to stay in the cache.
#define PIECE_BYTES ((size_t)64 << 10)
// How far before its key an object may begin, when reading resumes.
#define RESUME_REACH ((size_t)1 << 20)

static const char zeros[16], escape_letters[] = "\"\\/bfnrt", escape_values[] = "\"\\/\b\f\n\r\t";

void json_start(struct json *json, struct reader *reader, struct span source) {
    *json = (struct json){.reader = reader, .source = source, .at = zeros, .end = zeros, .line = 1};
}

void json_free(struct json *json) {
    VEC_FREE(&json->buffer);
    text_free(&json->unescaped);
    text_free(&json->skipped);
}

// Pointing at zeros makes every fast path fail without a test of its own.
static struct span stop(struct json *json, const char *error) {
    if (!json->stopped) {
        json->stopped = true;
        json->error = error;
        json->stopped_at = json->at;
        json->bytes_used = json->bytes_read - (size_t)(json->end - json->at);
        json->at = zeros;
    }
    return SPAN("");
}

// Keeps what is unread; false at the end. An unfinished token is scanned anew, so pieces grow with it.
static bool read_more(struct json *json) {
    struct reader *reader = json->reader;
    size_t kept = (size_t)(json->end - json->at);
    if (kept > LIMIT_LINE_BYTES)
        return reader_refuse(reader, json->line, "a JSON value is longer than %zu MiB, which is the limit",
                             LIMIT_LINE_BYTES >> 20);
    size_t size = reader->tuning.piece_bytes ? reader->tuning.piece_bytes : PIECE_BYTES;
    size = reader->refused ? 0 : MIN(MAX(size, kept), LIMIT_LINE_BYTES + 1 - kept);
    if (kept)
        memmove(json->buffer.items, json->at, kept);
    char *piece = (char *)VEC_RESERVE(&json->buffer, kept + size + sizeof zeros) + kept;
    size = reader->input ? input_read(reader->input, piece, size) : MIN(size, json->source.length);
    if (!reader->input) {
        memcpy(piece, json->source.data, size);
        json->source = span_from(json->source, size);
    }
    json->bytes_read += size;
    json->at = json->buffer.items;
    json->end = memset(piece + size, 0, sizeof zeros);
    return size > 0;
}

struct span json_ahead(struct json *json, size_t most) {
    while ((size_t)(json->end - json->at) < most && read_more(json))
        continue;
    return (struct span){json->at, MIN(most, (size_t)(json->end - json->at))};
}

static void advance(struct json *json, const char *place) {
    json->line = line_counter_at(&(struct line_counter){json->at, json->line}, place);
    json->at = place;
}

char json_skip_blanks(struct json *json) {
    while (!json->stopped) {
        for (; is_blank(*json->at); json->at++)
            json->line += *json->at == '\n';
        if ((unsigned char)*json->at > ' ')
            return *json->at;
        if (json->at < json->end)
            stop(json, "a control character");
        else if (!read_more(json))
            stop(json, NULL);
    }
    return 0;
}

static bool follows_string(char byte, bool is_key) {
    return is_key ? byte == ':' : byte == ',' || byte == '}' || byte == ']';
}

// The UTF-16 unit of a \u escape, or -1.
static int unit_at(const char *at) {
    int unit = at[0] == '\\' && at[1] == 'u' ? 0 : -1;
    for (int i = 2; i < 6 && unit >= 0; i++)
        unit = hex_digit(at[i]) < 0 ? -1 : unit << 4 | hex_digit(at[i]);
    return unit;
}

// Appends the character of a \u escape or a pair of them, and returns the length of those.
static size_t add_character(struct text *out, const char *at) {
    int code = unit_at(at), low = unit_at(at + 6);
    bool is_pair = code >> 10 == 0x36 && low >> 10 == 0x37;
    if (code >> 11 == 0x1b)
        code = is_pair ? 0x10000 + ((code & 0x3ff) << 10 | (low & 0x3ff)) : 0xfffd;
    int more = (code >= 0x80) + (code >= 0x800) + is_pair;
    text_add_char(out, (char)(more ? 0xff80 >> more | code >> 6 * more : code));
    while (more--)
        text_add_char(out, (char)(0x80 | (code >> 6 * more & 0x3f)));
    return is_pair ? 12 : 6;
}

static struct span unescape(struct text *out, struct span rest, bool has_stray) {
    text_clear(out);
    for (const char *at; (at = memchr(rest.data, '\\', rest.length));) {
        text_add_span(out, span_between(rest.data, at));
        bool is_escape = !has_stray || (at[1] == '"' && at + 1 < span_end(rest));
        size_t length = 1 + is_escape;
        if (unit_at(at) >= 0)
            length = add_character(out, at);
        else
            text_add_char(out, escape_values[is_escape ? strchr(escape_letters, at[1]) - escape_letters : 1]);
        rest = span_between(at + length, span_end(rest));
    }
    text_add_span(out, rest);
    return text_span(out);
}

// A quote ends a string only if what follows it fits. False if the buffer ends first.
static bool scan_string(struct json *json, bool is_key, struct span *text) {
    bool has_stray = false, has_newline = false;
    for (const char *at = json->at + 1; (at = find_special(at)) < json->end; at++) {
        has_newline |= *at == '\n';
        if (*at == '\\') {
            bool is_short = at[1] && strchr(escape_letters, at[1]);
            has_stray |= !is_short && unit_at(at) < 0;
            // A path that was not escaped may end in a backslash.
            at += is_short && !(has_stray && at[1] == '"');
            continue;
        }
        const char *next = at + 1;
        while (*at == '"' && is_blank(*next))
            next++;
        if (*at != '"' || next == json->end)
            continue;
        if (follows_string(*next, is_key) && !(is_key && has_newline)) {
            *text = unescape(&json->unescaped, span_between(json->at + 1, at), has_stray);
            advance(json, next + is_key);
            return true;
        }
        if (is_key || has_newline || *next == ':') {
            stop(json, "a string is cut, or lacks what must follow it");
            return true;
        }
    }
    return false;
}

__attribute__((noinline)) static struct span take_unusual_string(struct json *json, bool is_key) {
    struct span text = SPAN("");
    while (!scan_string(json, is_key, &text))
        if (!read_more(json))
            return stop(json, NULL);
    return text;
}

// Takes a key's colon too.
ALWAYS_INLINE struct span take_string(struct json *json, bool is_key) {
    const char *start = json->at + 1, *end = find_special(start);
    if (UNLIKELY(*end != '"' || !follows_string(end[1], is_key)))
        return take_unusual_string(json, is_key);
    json->at = end + 1 + is_key;
    return span_between(start, end);
}

static bool is_in_word(char byte) {
    return (unsigned char)byte > ' ' && byte != ',' && byte != '"' && byte != ':' && (byte | 0x20) != '{' &&
           (byte | 0x20) != '}';
}

static struct span take_word(struct json *json) {
    struct span word = {json->at, 0};
    for (; !json->stopped; word.data = json->at) {
        while (is_in_word(word.data[word.length]))
            word.length++;
        if (span_end(word) < json->end) {
            json->at += word.length;
            return word.length ? word : stop(json, "a value is missing");
        }
        if (!read_more(json))
            break;
    }
    return stop(json, NULL);
}

ALWAYS_INLINE bool goes_on(struct json *json, char closing) {
    char next;
    while ((next = json_next_byte(json)) == ',')
        json->at++;
    if (next != closing)
        return next != 0;
    json->at++;
    json->depth--;
    return false;
}

bool json_find_key(struct json *json, struct span *key) {
    if (!goes_on(json, '}'))
        return false;
    *key = *json->at == '"' ? take_string(json, true) : stop(json, "a key is missing");
    return !json->stopped;
}

bool json_next_item(struct json *json) {
    return goes_on(json, ']');
}

bool json_next(struct json *json, struct span *key) {
    *key = (struct span){0};
    return json->in_array[json->depth] ? json_next_item(json) : json_next_key(json, key);
}

static bool open_bracket(struct json *json) {
    if (json->depth == LIMIT_SYNTAX_DEPTH) {
        stop(json, NULL);
        return reader_refuse(json->reader, json->line, "the JSON nests more than %d deep, which is the limit",
                             LIMIT_SYNTAX_DEPTH);
    }
    json->in_array[++json->depth] = *json->at++ == '[';
    return true;
}

void json_skip(struct json *json) {
    size_t depth = json->depth;
    do {
        enum json_kind kind = json_peek(json);
        if (kind == JSON_STRING)
            take_string(json, false);
        else if (kind == JSON_WORD)
            take_word(json);
        else
            open_bracket(json);
        for (struct span key; json->depth > depth && !json->stopped && !json_next(json, &key);)
            continue;
    } while (json->depth > depth && !json->stopped);
}

bool json_enter(struct json *json, enum json_kind kind) {
    if (json_peek(json) == kind)
        return open_bracket(json);
    json_skip(json);
    return false;
}

bool json_enter_list(struct json *json, const char *name) {
    if (json_peek(json) == JSON_ARRAY)
        return open_bracket(json);
    if (json_peek(json) == JSON_OBJECT)
        reader_warn(json->reader, json->line, "\"%s\" is an object, not a list; skipped it", name);
    if (json_text(json).length)
        reader_warn(json->reader, json->line, "\"%s\" is not a list; skipped it", name);
    return false;
}

__attribute__((noinline)) static struct span take_text(struct json *json) {
    enum json_kind kind = json_peek(json);
    if (kind == JSON_STRING)
        return take_string(json, false);
    if (kind != JSON_WORD) {
        json_skip(json);
        return SPAN("");
    }
    struct span word = take_word(json);
    return span_is(word, "null") ? SPAN("") : word;
}

struct span json_text(struct json *json) {
    return *json->at == '"' ? take_string(json, false) : take_text(json);
}

bool json_convert_number(struct json *json, int shift, int64_t *value) {
    struct span text = json_text(json);
    int64_t number;
    if (!span_take_scaled(&text, shift, &number) || text.length)
        return false;
    *value = number;
    return true;
}

uint32_t json_position(struct json *json, int first) {
    int64_t position = -1;
    json_number(json, 0, &position);
    return known_line(MIN(position, UINT32_MAX) + 1 - first);
}

// The brace of the object that `key` stands in, if it is unread. Braces in strings are taken to pair.
static const char *find_opening(const struct json *json, const char *key) {
    size_t reach = MIN((size_t)(key - json->at), RESUME_REACH), level = 1;
    for (; reach && level; reach--) {
        level += *--key == '}';
        level -= *key == '{';
    }
    return level ? NULL : key;
}

bool json_resume(struct json *json, size_t depth, const char *key) {
    if (!json->error)
        return false;
    uint64_t line = json->line;
    const char *opening = NULL;
    text_clear(&json->skipped);
    for (json->at = json->stopped_at; !opening;) {
        struct span rest = span_between(json->at, json->end);
        const char *found = span_find(rest, key);
        opening = found ? find_opening(json, found) : NULL;
        const char *out_of_reach = json->end - MIN(rest.length, RESUME_REACH + strlen(key));
        advance(json, opening ? opening : found ? found + 1 : out_of_reach);
        if (json->skipped.length < RESUME_REACH)
            text_add_span(&json->skipped, span_between(rest.data, json->at));
        if (!found && !read_more(json)) {
            text_add_span(&json->skipped, span_between(json->at, json->end));
            json->stopped_at = json->end;
            json->at = zeros;
            json->line = line;
            return false;
        }
    }
    reader_warn(json->reader, line, "malformed JSON (%s); skipped to the next event", json->error);
    json->depth = depth;
    json->stopped = false;
    json->error = NULL;
    return true;
}

void json_check_end(struct json *json) {
    if (json_next_byte(json))
        stop(json, "what follows its end is no profile");
    for (json->at = json->end; json->error && read_more(json);)
        json->at = json->end;
    if (json->reader->refused)
        return;
    if (json->error)
        reader_warn(json->reader, json->line, "malformed JSON (%s); the last %" PRIu64 " bytes are skipped",
                    json->error, json->bytes_read - json->bytes_used);
    else if (json->depth > json->open_ended)
        reader_warn(json->reader, json->line,
                    "the JSON ends too soon, so the file is cut; kept what was whole");
}
