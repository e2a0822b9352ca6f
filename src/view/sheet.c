#include "prowl/view/sheet.h"

struct sheet {
    size_t width;
    VEC(struct cell) cells;
    VEC(struct row) rows;
    struct arena texts;
};

static struct cell sheet_cell(struct table *table, size_t item, int field, enum side side) {
    // Such a cell holds the change itself, so it has no base to take away.
    if (side == SIDE_BASE && table->columns.items[field].change)
        return NO_CELL;
    const struct sheet *sheet = table->data;
    return sheet->cells.items[item * sheet->width + (size_t)field];
}

static void sheet_describe(struct table *table, size_t item, struct row *row) {
    const struct sheet *sheet = table->data;
    *row = sheet->rows.items[item];
}

static void sheet_free(void *data) {
    struct sheet *sheet = data;
    VEC_FREE(&sheet->cells);
    VEC_FREE(&sheet->rows);
    arena_free(&sheet->texts);
    free(sheet);
}

struct table *sheet_new(const struct analysis *analysis, const struct column *columns, size_t column_count) {
    static const struct table_source source = {sheet_cell, sheet_describe, sheet_free};
    struct sheet *sheet = NEW(struct sheet);
    sheet->width = column_count;
    struct table *table = table_new(analysis, &source, sheet, 0);
    for (size_t i = 0; i < column_count; i++) {
        struct column column = columns[i];
        column.field = (int)i;
        table_add_column(table, column);
    }
    return table;
}

void sheet_add(struct table *sheet, struct row row, const struct cell *cells) {
    struct sheet *stored = sheet->data;
    for (size_t i = 0; i < stored->width; i++) {
        struct cell cell = cells[i];
        if (cell.kind == CELL_TEXT)
            cell.text = arena_copy(&stored->texts, span_of(cell.text));
        VEC_PUSH(&stored->cells, cell);
    }
    if (row.file)
        row.file = arena_copy(&stored->texts, span_of(row.file));
    VEC_PUSH(&stored->rows, row);
    VEC_PUSH(&sheet->rows, (uint32_t)sheet->item_count);
    sheet->item_count++;
}
