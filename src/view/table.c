#include "prowl/view/table.h"

#include "prowl/base/checked.h"

// A spreadsheet removes quotes before it looks.
const char *formula_guard(const char *text) {
    char first = text[strspn(text, " ")];
    return first && strchr("=+-@\"", first) ? "'" : "";
}

struct table *table_new(const struct result *result, const struct table_source *source, void *data,
                        size_t item_count) {
    struct table *table = NEW(struct table);
    *table = (struct table){.result = result_retain(result),
                            .source = source,
                            .data = data,
                            .item_count = item_count,
                            .sort_column = SIZE_MAX};
    VEC_RESERVE(&table->rows, item_count);
    for (size_t item = 0; item < item_count; item++)
        table->rows.items[table->rows.count++] = (uint32_t)item;
    for (enum side side = 0; side < SIDE_COUNT; side++)
        table->whole[side] = result->costs[side] ? result->costs[side]->whole : 0;
    return table;
}

void table_add_column(struct table *table, struct column column) {
    VEC_PUSH(&table->columns, column);
}

void table_add_columns(struct table *table, const struct column *columns, size_t count) {
    for (size_t i = 0; i < count; i++)
        table_add_column(table, columns[i]);
}

static void add_variant(struct table *table, struct column column, const char *key, const char *title) {
    column.key = column.key ? key : NULL;
    column.title = column.title ? title : NULL;
    table_add_column(table, column);
}

void table_add_cost(struct table *table, struct column column) {
    bool is_self = column.key ? strcmp(column.key, "self") == 0 : column.sort == SORT_SELF;
    struct column other = column;
    other.main = false;
    other.sort = SORT_DEFAULT;
    if (table->result->costs[SIDE_BASE]) {
        struct column change = column, base = other;
        change.change = true;
        base.side = SIDE_BASE;
        base.optional = true;
        other.optional = !column.main;
        table_add_column(table, other);
        add_variant(table, base, is_self ? "base_self" : "base_inclusive", "Base");
        add_variant(table, change, is_self ? "delta_self" : "delta_inclusive",
                    is_self ? "+/-Self" : "+/-Incl");
    } else {
        table_add_column(table, column);
    }
    if (table->result->costs[SIDE_SECOND]) {
        other.side = SIDE_SECOND;
        other.optional = !column.main;
        add_variant(table, other, is_self ? "second_self" : "second_inclusive", column.title);
    }
    other.type = COLUMN_REAL;
    other.optional = !column.main;
    other.side = SIDE_RATIOS;
    VEC_EACH (const struct ratio, ratio, &table->result->selection.ratios) {
        other.ratio = ratio;
        add_variant(table, other, is_self ? ratio->self_key : ratio->inclusive_key, ratio->name);
        other.side += 2;
    }
}

void table_relate_to(struct table *table, uint32_t function, uint32_t cycle) {
    for (enum side side = 0; side < SIDE_COUNT; side++)
        if (table->result->costs[side])
            table->whole[side] = cost_of_row(table->result->costs[side], function, cycle)->inclusive;
}

void table_free(struct table *table) {
    if (!table)
        return;
    if (table->source->free)
        table->source->free(table->data);
    VEC_FREE(&table->columns);
    VEC_FREE(&table->rows);
    text_free(&table->subject);
    text_free(&table->note);
    text_free(&table->scratch);
    result_release(table->result);
    free(table);
}

static struct cell side_cell(struct table *table, size_t item, int field, enum side side) {
    struct cell cell = table->source->cell(table, item, field, side);
    if (side == SIDE_BASE && cell.kind == CELL_INTEGER)
        cell.integer = result_scaled_base(table->result, cell.integer);
    return cell;
}

struct cell ratio_cell(const struct ratio *ratio, struct cell dividend, struct cell divisor) {
    double value = 0;
    bool known =
        divisor.kind == CELL_INTEGER &&
        ratio_value(ratio, dividend.kind == CELL_INTEGER ? dividend.integer : 0, divisor.integer, &value);
    return known ? REAL_CELL(value) : NO_CELL;
}

struct cell table_item_cell(struct table *table, size_t item, size_t column) {
    const struct column *asked = &table->columns.items[column];
    text_clear(&table->scratch);
    struct cell cell = side_cell(table, item, asked->field, asked->side);
    if (asked->ratio && asked->side >= SIDE_RATIOS)
        return ratio_cell(asked->ratio, cell, side_cell(table, item, asked->field, asked->side + 1));
    if (!asked->change)
        return cell;
    struct cell base = side_cell(table, item, asked->field, SIDE_BASE);
    if (cell.kind != CELL_INTEGER && base.kind != CELL_INTEGER)
        return NO_CELL;
    int64_t change = cell.kind == CELL_INTEGER ? cell.integer : 0;
    bool overflow = false;
    checked_subtract(&change, base.kind == CELL_INTEGER ? base.integer : 0, &overflow);
    return overflow ? NO_CELL : INTEGER_CELL(change);
}

struct cell table_cell(struct table *table, size_t row, size_t column) {
    return table_item_cell(table, table->rows.items[row], column);
}

struct cell table_keyed_cell(struct table *table, size_t row, const char *key) {
    for (size_t column = 0; column < table->columns.count; column++)
        if (table->columns.items[column].key && strcmp(table->columns.items[column].key, key) == 0)
            return table_cell(table, row, column);
    return NO_CELL;
}

struct row table_row(struct table *table, size_t row) {
    struct row described = ROW_DEFAULT;
    if (table->source->describe)
        table->source->describe(table, table->rows.items[row], &described);
    return described;
}

size_t table_find_column(const struct table *table, enum column_type type) {
    for (size_t column = 0; column < table->columns.count; column++)
        if (table->columns.items[column].type == type)
            return column;
    return SIZE_MAX;
}

size_t table_find_function(struct table *table, uint32_t function, uint32_t cycle) {
    for (size_t row = 0; row < table->rows.count; row++) {
        struct row described = table_row(table, row);
        if (described.cycle == cycle && (cycle || described.function == function))
            return row;
    }
    return SIZE_MAX;
}
