// TSV and JSON: exact values for scripts.
#include "prowl/base/jobs.h"
#include "prowl/report/writers.h"

#include <inttypes.h>
#include <math.h>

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
        text_add(line, formula_guard(cell.text));
        visible_add(line, span_of(cell.text), CHARSET_UTF8);
    } else if (cell.kind != CELL_NONE) {
        add_number(line, cell, type);
    }
}

void write_tsv(FILE *out, struct table *table, size_t rows) {
    struct text line = {0};
    for (size_t row = 0; row <= rows && !ferror(out) && !job_cancelled(); row++) {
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

// JSON has its own escapes for the controls below a space, and they keep the text exact.
static void add_json_string(struct text *out, const char *string) {
    static const char special[] = "\"\\\b\f\n\r\t", letters[] = "\"\\bfnrt";
    struct text visible = {0};
    while (*string) {
        const char *start = string;
        while ((unsigned char)*string >= ' ')
            string++;
        visible_add(&visible, span_between(start, string), CHARSET_UTF8);
        if (*string)
            text_add_char(&visible, *string++);
    }
    text_add_char(out, '"');
    for (const char *at = text_string(&visible); *at; at++) {
        const char *escaped = strchr(special, *at);
        if (escaped)
            text_addf(out, "\\%c", letters[escaped - special]);
        else if ((unsigned char)*at < ' ')
            text_addf(out, "\\u%04X", *at);
        else
            text_add_char(out, *at);
    }
    text_add_char(out, '"');
    text_free(&visible);
}

// After the brace of an object, or a member of it.
static void add_member(struct text *out, const char *key, struct cell cell, enum column_type type) {
    text_add(out, span_ends_with(text_span(out), "{") ? "" : ",");
    add_json_string(out, key);
    text_add_char(out, ':');
    if (cell.kind == CELL_NONE || (cell.kind == CELL_REAL && !isfinite(cell.real))) {
        text_add(out, "null");
    } else if (cell.kind == CELL_TEXT) {
        add_json_string(out, cell.text);
    } else {
        text_add(out, type == COLUMN_ADDRESS ? "\"" : "");
        add_number(out, cell, type);
        text_add(out, type == COLUMN_ADDRESS ? "\"" : "");
    }
}

void write_json(FILE *out, struct table *table, size_t rows, const char *view) {
    const struct result *result = table->result;
    const struct costs *base = result->costs[SIDE_BASE];
    struct text json = {0};
    text_add_char(&json, '{');
    add_member(&json, "view", TEXT_CELL(view), COLUMN_TEXT);
    add_member(&json, "event", TEXT_CELL(result_event(result)->name), COLUMN_TEXT);
    add_member(&json, "unit", TEXT_CELL(result_event(result)->unit), COLUMN_TEXT);
    add_member(&json, "total", INTEGER_CELL(result->costs[SIDE_CURRENT]->total), COLUMN_COST);
    if (base)
        add_member(&json, "base_total", INTEGER_CELL(result_scaled_base(result, base->total)), COLUMN_COST);
    fprintf(out, "%s,\"rows\":[", text_string(&json));
    for (size_t row = 0; row < rows && !ferror(out) && !job_cancelled(); row++) {
        text_clear(&json);
        text_add(&json, row ? ",{" : "{");
        for (size_t i = 0; i < table->columns.count; i++)
            if (table->columns.items[i].key)
                add_member(&json, table->columns.items[i].key, table_cell(table, row, i),
                           table->columns.items[i].type);
        fprintf(out, "%s}", text_string(&json));
    }
    fputs("]}\n", out);
    text_free(&json);
}
