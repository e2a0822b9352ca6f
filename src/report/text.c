// A table as aligned text for people.
#include "prowl/report/writers.h"
#include "prowl/view/shorten.h"

// Without a width to fit, a longer cell pushes the rest of its own row along instead of widening every row.
// Deeper rows give their depth as a number, so that output stays linear in the size of the tree.
enum {
    GAP = 2,
    WIDEST_PADDED = 60,
    NARROWEST_FITTED = 12,
    NARROWEST_BESIDE_OPTIONAL = 48,
    DEEPEST_INDENT = 30
};

struct text_column {
    size_t index, width;
};

struct layout {
    struct table *table;
    const struct report_request *request;
    VEC(struct text_column) columns;
    struct text cell, line;
};

static const struct column *column_at(const struct layout *layout, const struct text_column *column) {
    return &layout->table->columns.items[column->index];
}

// Leaves a cell in `layout->cell`, cut to `width` unless that is 0. SIZE_MAX as the row gives the title.
static void make_cell(struct layout *layout, size_t row, const struct text_column *column, size_t width) {
    const struct text_style *style = &layout->request->style;
    enum column_type type = column_at(layout, column)->type;
    struct text *out = &layout->cell;
    text_clear(out);
    if (row == SIZE_MAX) {
        format_title(out, layout->table, column->index, style->charset);
        return;
    }
    struct row about = type == COLUMN_NAME ? table_row(layout->table, row) : ROW_DEFAULT;
    uint32_t indent = about.indent;
    size_t levels = MIN(indent, width ? MIN(DEEPEST_INDENT, width / 4) : DEEPEST_INDENT);
    text_add_repeated(out, "  ", levels);
    if (indent > levels)
        text_addf(out, "%u: ", indent);
    struct cell cell = table_cell(layout->table, row, column->index);
    size_t room = width - MIN(width, out->length);
    if (!width || cell.kind != CELL_TEXT)
        format_cell(out, layout->table, row, column->index, style);
    else if (type == COLUMN_NAME && !about.is_text)
        shorten_name(out, cell.text, room, style->charset);
    else
        (type == COLUMN_PATH ? shorten_path : shorten_text)(out, cell.text, room, style->charset);
}

// Columns with nothing in them are left out.
static void measure(struct layout *layout, size_t rows) {
    for (size_t index = 0; index < layout->table->columns.count; index++) {
        struct text_column column = {index, 0};
        for (size_t row = 0; column_at(layout, &column)->title && row < rows; row++) {
            make_cell(layout, row, &column, 0);
            column.width = MAX(column.width, visible_width(text_span(&layout->cell)));
        }
        if (!column.width)
            continue;
        make_cell(layout, SIZE_MAX, &column, 0);
        column.width = MAX(column.width, visible_width(text_span(&layout->cell)));
        if (!layout->request->width)
            column.width = MIN(column.width, WIDEST_PADDED);
        VEC_PUSH(&layout->columns, column);
    }
}

// Narrows the widest text a little or, once that is narrow, drops the last optional column.
static bool give_way(struct layout *layout, size_t excess) {
    struct text_column *widest = NULL, *optional = NULL;
    VEC_EACH (struct text_column, column, &layout->columns) {
        if (!column_is_numeric(column_at(layout, column)) && (!widest || column->width > widest->width))
            widest = column;
        if (column_at(layout, column)->optional)
            optional = column;
    }
    size_t least = optional ? NARROWEST_BESIDE_OPTIONAL : NARROWEST_FITTED;
    if (widest && widest->width > least) {
        widest->width -= MIN(excess, (widest->width - least + 3) / 4);
        return true;
    }
    if (optional)
        memmove(optional, optional + 1,
                (size_t)(layout->columns.items + --layout->columns.count - optional) * sizeof *optional);
    return optional != NULL;
}

static void fit(struct layout *layout, size_t width) {
    size_t used;
    do {
        used = 0;
        VEC_EACH (const struct text_column, column, &layout->columns)
            used += column->width + GAP;
    } while (used > width + GAP && give_way(layout, used - width - GAP));
}

static void write_row(FILE *out, struct layout *layout, size_t row) {
    text_clear(&layout->line);
    VEC_EACH (const struct text_column, column, &layout->columns) {
        make_cell(layout, row, column, layout->request->width ? column->width : 0);
        size_t padding = column->width - MIN(column->width, visible_width(text_span(&layout->cell)));
        size_t before = column_is_numeric(column_at(layout, column)) ? padding : 0;
        text_add_repeated(&layout->line, " ", before);
        text_add_span(&layout->line, text_span(&layout->cell));
        text_add_repeated(&layout->line, " ", padding - before + GAP);
    }
    text_truncate(&layout->line, span_trim_end(text_span(&layout->line)).length);
    fprintf(out, "%s\n", text_string(&layout->line));
}

static void write_lines(FILE *out, struct span raw, const struct report_request *request) {
    struct text line = {0};
    while (raw.length) {
        text_clear(&line);
        visible_add(&line, span_take_line(&raw), request->style.charset);
        struct span rest = text_span(&line);
        do {
            struct span part =
                request->width ? take_wrapped_line(&rest, request->width) : span_take_line(&rest);
            fprintf(out, "%.*s\n", (int)part.length, part.data);
        } while (rest.length);
    }
    text_free(&line);
}

static void write_heading(FILE *out, const struct table *table, const struct report_request *request) {
    struct text heading = {0}, shown = {0};
    text_add(&heading, request->view);
    text_add(&heading, table->subject.length ? " of " : "");
    if (request->width)
        shorten_name(&heading, text_string(&table->subject), request->width / 2, request->style.charset);
    else
        text_add(&heading, text_string(&table->subject));
    text_add(&heading, "  ");
    format_totals(&heading, table->result, &request->style);
    text_add(&heading, "  ");
    format_selection(&heading, table->result);
    visible_add(&shown, span_trim_end(text_span(&heading)), request->style.charset);
    write_lines(out, text_span(&shown), request);
    fputc('\n', out);
    text_free(&heading);
    text_free(&shown);
}

void write_text(FILE *out, struct table *table, size_t rows, const struct report_request *request) {
    struct layout layout = {.table = table, .request = request};
    write_heading(out, table, request);
    measure(&layout, rows);
    if (request->width)
        fit(&layout, request->width);
    if (rows)
        write_row(out, &layout, SIZE_MAX);
    for (size_t row = 0; row < rows && !ferror(out); row++)
        write_row(out, &layout, row);
    if (rows < table->rows.count)
        fprintf(out, "(%zu more; -n 0 shows all)\n", table->rows.count - rows);
    fputs(rows && table->note.length ? "\n" : "", out);
    write_lines(out, text_span(&table->note), request);
    VEC_FREE(&layout.columns);
    text_free(&layout.cell);
    text_free(&layout.line);
}
