// TSV and JSON: exact values for scripts.
#include "prowl/report/writers.h"

#include <inttypes.h>
#include <math.h>
#include <yajl/yajl_gen.h>

// The same in both forms, but for JSON's quotes around an address.
static void add_number(struct text *out, struct cell cell, enum column_type type) {
    if (cell.kind == CELL_REAL) {
        // The shortest form that reads back the same.
        size_t start = out->length;
        for (int digits = 15;
             digits <= 17 && (out->length == start || strtod(out->data + start, NULL) != cell.real);
             digits++) {
            text_truncate(out, start);
            text_addf(out, "%.*g", digits, cell.real);
        }
    } else if (type == COLUMN_FLAG) {
        text_add(out, cell.integer ? "true" : "false");
    } else if (type == COLUMN_ADDRESS) {
        text_addf(out, "0x%" PRIx64, (uint64_t)cell.integer);
    } else {
        text_addf(out, "%" PRId64, cell.integer);
    }
}

static void add_tsv_cell(struct text *line, struct cell cell, enum column_type type) {
    if (cell.kind == CELL_TEXT) {
        // A spreadsheet takes these for a formula, and removes quotes before it looks.
        char first = cell.text[strspn(cell.text, " ")];
        text_add(line, first && strchr("=+-@\"", first) ? "'" : "");
        visible_add(line, span_of(cell.text), CHARSET_UTF8);
    } else if (cell.kind != CELL_NONE) {
        add_number(line, cell, type);
    }
}

void write_tsv(FILE *out, struct table *table, size_t rows) {
    struct text line = {0};
    for (size_t row = 0; row <= rows && !ferror(out); row++) {
        text_clear(&line);
        const char *separator = "";
        for (size_t i = 0; i < table->columns.count; i++) {
            const struct column *column = &table->columns.items[i];
            if (!column->key)
                continue;
            text_add(&line, separator);
            separator = "\t";
            add_tsv_cell(&line, row ? table_cell(table, row - 1, i) : TEXT_CELL(column->key), column->type);
        }
        fprintf(out, "%s\n", text_string(&line));
    }
    text_free(&line);
}

struct json {
    yajl_gen generator;
    struct text value;
};

static void print_json(void *out, const char *bytes, size_t length) {
    fwrite(bytes, 1, length, out);
}

// JSON has its own escapes for the controls below a space, and they keep the text exact.
static void put_string(struct json *json, const char *string) {
    text_clear(&json->value);
    while (*string) {
        const char *start = string;
        while ((unsigned char)*string >= ' ')
            string++;
        visible_add(&json->value, span_between(start, string), CHARSET_UTF8);
        if (*string)
            text_add_char(&json->value, *string++);
    }
    yajl_gen_string(json->generator, (const unsigned char *)text_string(&json->value), json->value.length);
}

static void put_member(struct json *json, const char *key, struct cell cell, enum column_type type) {
    put_string(json, key);
    if (cell.kind == CELL_NONE || (cell.kind == CELL_REAL && !isfinite(cell.real))) {
        yajl_gen_null(json->generator);
    } else if (cell.kind == CELL_TEXT) {
        put_string(json, cell.text);
    } else {
        text_clear(&json->value);
        add_number(&json->value, cell, type);
        if (type == COLUMN_ADDRESS)
            yajl_gen_string(json->generator, (const unsigned char *)json->value.data, json->value.length);
        else
            yajl_gen_number(json->generator, json->value.data, json->value.length);
    }
}

static void put_rows(struct json *json, FILE *out, struct table *table, size_t rows) {
    yajl_gen_array_open(json->generator);
    for (size_t row = 0; row < rows && !ferror(out); row++) {
        yajl_gen_map_open(json->generator);
        for (size_t i = 0; i < table->columns.count; i++)
            if (table->columns.items[i].key)
                put_member(json, table->columns.items[i].key, table_cell(table, row, i),
                           table->columns.items[i].type);
        yajl_gen_map_close(json->generator);
    }
    yajl_gen_array_close(json->generator);
}

void write_json(FILE *out, struct table *table, size_t rows, const char *view) {
    const struct result *result = table->result;
    const struct costs *base = result->costs[SIDE_BASE];
    struct json json = {.generator = yajl_gen_alloc(NULL)};
    yajl_gen_config(json.generator, yajl_gen_print_callback, print_json, out);
    yajl_gen_map_open(json.generator);
    put_member(&json, "view", TEXT_CELL(view), COLUMN_TEXT);
    put_member(&json, "event", TEXT_CELL(result_event(result)->name), COLUMN_TEXT);
    put_member(&json, "unit", TEXT_CELL(result_event(result)->unit), COLUMN_TEXT);
    put_member(&json, "total", INTEGER_CELL(result->costs[SIDE_CURRENT]->total), COLUMN_COST);
    if (base)
        put_member(&json, "base_total", INTEGER_CELL(result_scaled_base(result, base->total)), COLUMN_COST);
    put_string(&json, "rows");
    put_rows(&json, out, table, rows);
    yajl_gen_map_close(json.generator);
    fputc('\n', out);
    yajl_gen_free(json.generator);
    text_free(&json.value);
}
