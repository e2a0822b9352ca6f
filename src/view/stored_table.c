#include "prowl/view/stored_table.h"

struct stored {
    size_t width;
    VEC(struct cell) cells;
    VEC(struct row) rows;
    struct arena texts;
};

static struct cell stored_cell(struct table *table, size_t item, int field, enum side side) {
    // Such a cell holds the change itself, so it has no base to take away.
    if (side == SIDE_BASE && table->columns.items[field].change)
        return NO_CELL;
    const struct stored *stored = table->data;
    return stored->cells.items[item * stored->width + (size_t)field];
}

static void stored_describe(struct table *table, size_t item, struct row *row) {
    const struct stored *stored = table->data;
    *row = stored->rows.items[item];
}

static void stored_free(void *data) {
    struct stored *stored = data;
    VEC_FREE(&stored->cells);
    VEC_FREE(&stored->rows);
    arena_free(&stored->texts);
    free(stored);
}

struct table *stored_table_new(const struct result *result, const struct column *columns,
                               size_t column_count) {
    static const struct table_source source = {stored_cell, stored_describe, stored_free};
    struct stored *stored = NEW(struct stored);
    stored->width = column_count;
    struct table *table = table_new(result, &source, stored, 0);
    for (size_t i = 0; i < column_count; i++) {
        struct column column = columns[i];
        column.field = (int)i;
        table_add_column(table, column);
    }
    return table;
}

void stored_table_add(struct table *table, struct row row, const struct cell *cells) {
    struct stored *stored = table->data;
    for (size_t i = 0; i < stored->width; i++) {
        struct cell cell = cells[i];
        if (cell.kind == CELL_TEXT)
            cell.text = arena_copy(&stored->texts, span_of(cell.text));
        VEC_PUSH(&stored->cells, cell);
    }
    if (row.file)
        row.file = arena_copy(&stored->texts, span_of(row.file));
    VEC_PUSH(&stored->rows, row);
    VEC_PUSH(&table->rows, (uint32_t)table->item_count);
    table->item_count++;
}
