#include "prowl/model/cost_table.h"

enum { SPARE_VALUES = 8 };

int64_t *cost_rows_add(struct cost_rows *rows, struct cost_row row) {
    size_t start = rows->list.count * rows->width, needed = start + rows->width + SPARE_VALUES;
    if (UNLIKELY(rows->values.count < needed))
        VEC_RESIZE(&rows->values, needed + needed / 2);
    VEC_PUSH(&rows->list, row);
    return rows->values.items + start;
}

void cost_rows_clear(struct cost_rows *rows) {
    if (rows->list.count)
        memset(rows->values.items, 0, rows->list.count * rows->width * sizeof *rows->values.items);
    rows->list.count = 0;
}

void cost_rows_free(struct cost_rows *rows) {
    VEC_FREE(&rows->list);
    VEC_FREE(&rows->values);
}

static struct cost_column pack_column(const int64_t *values, size_t step, size_t count, struct arena *arena) {
    const int64_t *end = values + count * step;
    uint64_t bits = 0;
    for (const int64_t *value = values; value != end; value += step)
        bits |= (uint64_t)*value;
    struct cost_column column = {0};
    for (; column.mask < bits; column.width++)
        column.mask = column.mask << 8 | 0xff;
    // Each value is written and read as a whole word.
    uint8_t *out = arena_take(arena, count * column.width + sizeof(uint64_t));
    column.bytes = out;
    for (const int64_t *value = values; bits && value != end; value += step, out += column.width) {
        uint64_t word = htole64((uint64_t)*value);
        memcpy(out, &word, sizeof word);
    }
    return column;
}

struct cost_table cost_table_new(const struct cost_rows *rows, const uint32_t *ids, struct arena *arena) {
    size_t count = rows->list.count;
    struct cost_row *named = arena_take(arena, count * sizeof *named);
    for (size_t i = 0; i < count; i++) {
        struct cost_row row = rows->list.items[i];
        named[i] = (struct cost_row){ids[row.function], row.callee == NO_ID ? NO_ID : ids[row.callee]};
    }
    struct cost_column *columns = arena_take(arena, rows->width * sizeof *columns);
    for (size_t i = 0; i < rows->width; i++)
        columns[i] = pack_column(rows->values.items + i, rows->width, count, arena);
    return (struct cost_table){named, count, columns};
}

struct cost_table cost_table_copy(const struct cost_table *table, size_t width, struct arena *arena) {
    struct cost_column *columns = arena_duplicate(arena, table->columns, width * sizeof *columns);
    for (struct cost_column *column = columns; column < columns + width; column++)
        column->bytes =
            arena_duplicate(arena, column->bytes, table->count * column->width + sizeof(uint64_t));
    return (struct cost_table){arena_duplicate(arena, table->rows, table->count * sizeof *table->rows),
                               table->count, columns};
}
