#include "prowl/read/json/json.h"

#include "prowl/base/limits.h"
#include "prowl/read/lines.h"

#include <yajl/yajl_parse.h>

// Small enough for a piece and its tokens to stay in the cache.
#define PIECE_BYTES ((size_t)32 << 10)

struct json_scanner {
    yajl_handle parser;
    VEC(char) piece;
    struct span rest;    // of the piece: not parsed yet, or being parsed
    struct arena copies; // of texts that yajl gave from its own buffers
    size_t token_bytes;  // parsed since the last token ended
    size_t depth;
    bool malformed;
    struct line_counter lines;
};

static size_t bytes_parsed(const struct json_scanner *scanner) {
    size_t count = yajl_get_bytes_consumed(scanner->parser);
    return MIN(count, scanner->rest.length);
}

static int add_token(struct json *json, struct json_token token) {
    VEC_PUSH(&json->tokens, token);
    return true;
}

// A text that had escapes, or began in an earlier piece, lies in a buffer that yajl will use again.
__attribute__((noinline)) static int add_copy(struct json *json, struct json_token token) {
    token.data = arena_copy(&json->scanner->copies, json_token_text(&token));
    return add_token(json, token);
}

// Nearly every token comes this way, so the usual case makes no call.
static inline int add_text(struct json *json, enum json_kind kind, const void *data, size_t length) {
    struct span piece = json->scanner->rest;
    struct json_token token = {kind, (uint32_t)length, .data = data};
    if ((uintptr_t)data - (uintptr_t)piece.data >= piece.length ||
        json->tokens.count == json->tokens.capacity)
        return add_copy(json, token);
    json->tokens.items[json->tokens.count++] = token;
    return true;
}

static int add_opening(struct json *json, enum json_kind kind) {
    struct json_scanner *scanner = json->scanner;
    uint64_t line = line_counter_at(&scanner->lines, scanner->rest.data + bytes_parsed(scanner));
    if (++scanner->depth > LIMIT_SYNTAX_DEPTH)
        return reader_refuse(json->reader, line, "the JSON nests more than %d deep, which is the limit",
                             LIMIT_SYNTAX_DEPTH);
    return add_token(json, (struct json_token){kind, .line = line});
}

static int add_word(struct json *json, const char *word) {
    return add_token(json, (struct json_token){JSON_WORD, (uint32_t)strlen(word), .data = word});
}

static int on_null(void *json) {
    return add_word(json, "null");
}

static int on_boolean(void *json, int value) {
    return add_word(json, value ? "true" : "false");
}

static int on_number(void *json, const char *data, size_t length) {
    return add_text(json, JSON_NUMBER, data, length);
}

static int on_string(void *json, const unsigned char *data, size_t length) {
    return add_text(json, JSON_STRING, data, length);
}

static int on_key(void *json, const unsigned char *data, size_t length) {
    return add_text(json, JSON_KEY, data, length);
}

static int on_object(void *json) {
    return add_opening(json, JSON_OBJECT);
}

static int on_array(void *json) {
    return add_opening(json, JSON_ARRAY);
}

static int on_close(void *context) {
    struct json *json = context;
    json->scanner->depth--;
    return add_token(json, (struct json_token){.kind = JSON_CLOSE});
}

static void *allocate(void *unused, size_t size) {
    (void)unused;
    return alloc_resize(NULL, size, 1);
}

static void *reallocate(void *unused, void *memory, size_t size) {
    (void)unused;
    return alloc_resize(memory, size, 1);
}

static void release(void *unused, void *memory) {
    (void)unused;
    free(memory);
}

static void start_parser(struct json *json) {
    static const yajl_callbacks callbacks = {
        .yajl_null = on_null,
        .yajl_boolean = on_boolean,
        .yajl_number = on_number,
        .yajl_string = on_string,
        .yajl_start_map = on_object,
        .yajl_map_key = on_key,
        .yajl_end_map = on_close,
        .yajl_start_array = on_array,
        .yajl_end_array = on_close,
    };
    // yajl does not check what its own allocator returns.
    yajl_alloc_funcs allocator = {allocate, reallocate, release, NULL};
    json->scanner->parser = yajl_alloc(&callbacks, &allocator, json);
    // Names are cut and copied as bytes by their producers, so bad UTF-8 is common.
    yajl_config(json->scanner->parser, yajl_dont_validate_strings, 1);
}

struct json *json_open(struct reader *reader) {
    struct json *json = NEW(struct json);
    json->reader = reader;
    json->scanner = NEW(struct json_scanner);
    json->scanner->rest = SPAN("");
    json->scanner->lines = (struct line_counter){json->scanner->rest.data, 1};
    start_parser(json);
    return json;
}

// False at the end. yajl scans an unfinished token anew with each piece, so pieces grow with the token.
static bool read_piece(struct json *json) {
    struct json_scanner *scanner = json->scanner;
    uint64_t line = line_counter_at(&scanner->lines, span_end(scanner->rest));
    if (scanner->token_bytes > LIMIT_LINE_BYTES)
        return reader_refuse(json->reader, line, "a JSON value is longer than %zu MiB, which is the limit",
                             LIMIT_LINE_BYTES >> 20);
    size_t size = MAX(PIECE_BYTES, MIN(scanner->token_bytes, LIMIT_LINE_BYTES - scanner->token_bytes));
    VEC_RESERVE(&scanner->piece, size);
    scanner->rest.length = input_read(json->reader->input, scanner->piece.items, size);
    scanner->rest.data = scanner->lines.counted = scanner->piece.items;
    return scanner->rest.length > 0;
}

static void parse_rest(struct json *json) {
    struct json_scanner *scanner = json->scanner;
    struct span rest = scanner->rest;
    scanner->malformed =
        yajl_parse(scanner->parser, (const unsigned char *)rest.data, rest.length) != yajl_status_ok;
    scanner->token_bytes = json->tokens.count ? 0 : scanner->token_bytes + rest.length;
    scanner->rest = span_from(rest, scanner->malformed ? bytes_parsed(scanner) : rest.length);
}

void json_refill(struct json *json) {
    struct json_scanner *scanner = json->scanner;
    json->tokens.count = json->next = 0;
    arena_free(&scanner->copies);
    while (!json->tokens.count) {
        if (scanner->malformed || json->reader->refused || (!scanner->rest.length && !read_piece(json)))
            add_token(json, (struct json_token){.kind = JSON_STOP});
        else
            parse_rest(json);
    }
}

// yajl's own description of the error, to be freed.
static char *syntax_error(const struct json_scanner *scanner) {
    unsigned char *message = yajl_get_error(scanner->parser, false, NULL, 0);
    struct span cause = span_trim(span_of((const char *)message));
    span_take_until(&cause, ':');
    span_drop_suffix(&cause, ".");
    char *copy = span_copy(span_trim(cause));
    yajl_free_error(scanner->parser, message);
    return copy;
}

// Moves to the next brace that follows a comma or another object.
static void find_next_object(struct json *json) {
    struct span *rest = &json->scanner->rest;
    json->scanner->token_bytes = 0;
    for (char previous = ','; rest->length || read_piece(json); *rest = span_from(*rest, 1)) {
        if (rest->data[0] == '{' && (previous == ',' || previous == '}'))
            return;
        if (!is_blank(rest->data[0]))
            previous = rest->data[0];
    }
}

// Starts a new parser, and leads it to where `opening` ends.
static void restart_parser(struct json *json, const char *opening) {
    struct json_scanner *scanner = json->scanner;
    struct span rest = scanner->rest;
    yajl_free(scanner->parser);
    start_parser(json);
    scanner->depth = scanner->rest.length = 0;
    yajl_parse(scanner->parser, (const unsigned char *)opening, strlen(opening));
    scanner->rest = rest;
    scanner->malformed = json->stopped = false;
    json->tokens.count = json->next = 0;
}

bool json_resume(struct json *json, bool is_member) {
    struct json_scanner *scanner = json->scanner;
    if (!json->stopped || !scanner->malformed || json->reader->refused)
        return false;
    // A bracket that is refused between items means a comma too many or too few, and nothing is lost.
    bool between_items = scanner->depth == 1U + is_member && scanner->rest.data > scanner->piece.items;
    if (between_items && (scanner->rest.data[-1] == ']' || scanner->rest.data[-1] == '{')) {
        scanner->rest = span_between(scanner->rest.data - 1, span_end(scanner->rest));
    } else {
        char *cause = syntax_error(scanner);
        reader_warn(json->reader, line_counter_at(&scanner->lines, scanner->rest.data),
                    "malformed JSON (%s); skipped to the next event", cause);
        free(cause);
        find_next_object(json);
    }
    restart_parser(json, is_member ? "{\"\":[" : "[");
    return true;
}

static void explain_stop(struct json *json) {
    struct json_scanner *scanner = json->scanner;
    uint64_t line = line_counter_at(&scanner->lines, scanner->rest.data);
    if (scanner->malformed) {
        char *cause = syntax_error(scanner);
        reader_warn(json->reader, line, "malformed JSON (%s); the rest of the file is skipped", cause);
        free(cause);
    } else if (scanner->depth > (json->open_ended ? 1 : 0)) {
        reader_warn(json->reader, line, "the JSON ends too soon, so the file is cut; kept what was whole");
    }
}

void json_close(struct json *json) {
    while (!json->stopped)
        json_take(json);
    if (!json->reader->refused)
        explain_stop(json);
    json_abandon(json);
}

void json_abandon(struct json *json) {
    yajl_free(json->scanner->parser);
    VEC_FREE(&json->scanner->piece);
    arena_free(&json->scanner->copies);
    free(json->scanner);
    VEC_FREE(&json->tokens);
    free(json);
}

void json_skip(struct json *json) {
    size_t depth = 0;
    do {
        enum json_kind kind = json_take(json)->kind;
        depth += json_opens(kind);
        depth -= kind == JSON_CLOSE;
    } while (depth && !json->stopped);
}

bool json_enter(struct json *json, enum json_kind kind) {
    if (json_peek(json)->kind != kind) {
        json_skip(json);
        return false;
    }
    json->line = json_take(json)->line;
    return true;
}

bool json_number(struct json *json, int shift, int64_t *value) {
    struct span text = json_text(json);
    int64_t number;
    if (!span_take_scaled(&text, shift, &number) || text.length)
        return false;
    *value = number;
    return true;
}
