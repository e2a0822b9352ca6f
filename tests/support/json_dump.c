#include "support/json_dump.h"

#include "prowl/read/json/json.h"

static void add_token(struct text *out, const char *before, struct span token, const char *after) {
    text_add(out, before);
    for (size_t i = 0; i < token.length; i++) {
        if (token.data[i] > ' ' && token.data[i] <= '~' && token.data[i] != '%')
            text_add_char(out, token.data[i]);
        else
            text_addf(out, "%%%02X", (unsigned char)token.data[i]);
    }
    text_add(out, after);
}

static void add_value(struct text *out, struct json *json) {
    enum json_kind kind = json_peek(json);
    if (kind == JSON_ARRAY || kind == JSON_OBJECT) {
        if (json_enter(json, kind))
            text_add(out, kind == JSON_ARRAY ? "[ " : "{ ");
        return;
    }
    struct span text = json_text(json);
    if (!json->stopped)
        add_token(out, kind == JSON_STRING ? "'" : "", text, " ");
}

static void add_rest(struct text *out, struct json *json) {
    while (json->depth && !json->stopped) {
        struct span key;
        const char *closing = json->in_array[json->depth] ? "] " : "} ";
        if (!json_next(json, &key)) {
            text_add(out, json->stopped ? "" : closing);
            continue;
        }
        if (key.data)
            add_token(out, "", key, ": ");
        add_value(out, json);
    }
}

char *json_dump(struct span text, size_t piece_bytes) {
    struct diagnostics said = {0};
    struct reader reader = {.name = "line", .diagnostics = &said, .tuning.piece_bytes = piece_bytes};
    struct text out = {0};
    struct json json;
    json_start(&json, &reader, text);
    if (json_enter(&json, JSON_ARRAY)) {
        do
            add_rest(&out, &json);
        while (json_resume(&json, 1, "\"ph\""));
    }
    json_check_end(&json);
    json_free(&json);
    VEC_EACH (const struct diagnostic, diagnostic, &said.list)
        diagnostic_describe(diagnostic, &out);
    diagnostics_free(&said);
    text_add(&out, "");
    return text_release(&out);
}
