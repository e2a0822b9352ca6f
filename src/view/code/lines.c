// The view of the hottest lines.
#include "prowl/view/code/baseline_lines.h"
#include "prowl/view/code/hot_lines.h"
#include "prowl/view/code/listing.h"
#include "prowl/view/function_columns.h"
#include "prowl/view/views.h"

enum { LISTED_LINES = 100 };

enum field {
    LINES_SELF,
    LINES_INCLUSIVE,
    LINES_NAME,
    LINES_SHOWN_NAME,
    LINES_FILE,
    LINES_LINE,
    LINES_PLACE,
    LINES_TEXT
};

static struct cell line_cell(struct table *table, size_t item, int field, enum side side) {
    const struct hot_line *line = &((const struct hot_lines *)table->data)->list.items[item];
    const char *name = costs_function_name(table->result->costs[SIDE_CURRENT], line->function);
    switch (field) {
    case LINES_NAME:
        return TEXT_CELL(name);
    case LINES_SHOWN_NAME:
        text_addf(&table->scratch, "%s%s", name,
                  table->result->profile->functions.items[line->function].inlined ? INLINED_MARK : "");
        return TEXT_CELL(text_string(&table->scratch));
    case LINES_FILE:
        return TEXT_CELL(line->file);
    case LINES_LINE:
        return INTEGER_CELL(line->annotated.place.line);
    case LINES_PLACE:
        text_addf(&table->scratch, "%s:%u", span_basename(span_of(line->file)).data,
                  (unsigned)line->annotated.place.line);
        return TEXT_CELL(text_string(&table->scratch));
    case LINES_TEXT:
        return TEXT_CELL(line->text);
    default:
        return INTEGER_CELL(field == LINES_SELF ? line->annotated.self[side]
                                                : line->annotated.inclusive[side]);
    }
}

static void describe_line(struct table *table, size_t item, struct row *row) {
    const struct hot_line *line = &((const struct hot_lines *)table->data)->list.items[item];
    row->function = line->function;
    row->file = line->path;
    row->line = line->annotated.place.line;
}

static void free_lines(void *lines) {
    hot_lines_free(lines);
    free(lines);
}

struct table *lines_view(const struct result *result, const struct query *query) {
    static const struct table_source source = {line_cell, describe_line, free_lines};
    static const struct column columns[] = {
        {"name", NULL, COLUMN_NAME, .field = LINES_NAME},
        {NULL, "Function", COLUMN_NAME, LINES_SHOWN_NAME, .sort = SORT_NAME},
        {"file", NULL, COLUMN_PATH, .field = LINES_FILE},
        {"line", NULL, COLUMN_NUMBER, .field = LINES_LINE},
        {NULL, "Line", COLUMN_PATH, LINES_PLACE, .sort = SORT_LOCATION},
        {"text", "Source", COLUMN_TEXT, .field = LINES_TEXT},
    };
    struct hot_lines *lines = NEW(struct hot_lines);
    *lines = hot_lines_rank(result, LISTED_LINES);
    struct table *table = table_new(result, &source, lines, lines->list.count);
    table_add_cost(table, (struct column){"self", "Self", COLUMN_COST, LINES_SELF, SORT_SELF, .main = true});
    table_add_cost(table, (struct column){"inclusive", "Incl", COLUMN_COST, LINES_INCLUSIVE, SORT_INCLUSIVE,
                                          .optional = true});
    table_add_columns(table, columns, COUNT_OF(columns));
    table_sort_by(table, query->sort, SORT_SELF);
    if (lines->list.count == LISTED_LINES)
        text_addf(&table->subject, "the hottest %d", LISTED_LINES);
    bool unaligned = false;
    VEC_EACH (const struct hot_line, line, &lines->list)
        unaligned |= line->unaligned;
    text_add(&lines->caveats, unaligned ? UNALIGNED_NOTE : "");
    text_add_span(&table->note, span_trim_end(text_span(&lines->caveats)));
    if (!lines->list.count && !lines->caveats.length)
        text_add(&table->note, result->costs[SIDE_BASE]
                                   ? "no line has changed its cost, or there is no line data"
                                   : "no line data: build with -g and record again");
    pass_note_to_scripts(query, table);
    return table;
}
