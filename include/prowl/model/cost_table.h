// Self costs by function and calls by caller and callee, a column for each event. A column holds its values
// at the one width that fits them all, so the costs of one event are read without touching the others.
#ifndef PROWL_MODEL_COST_TABLE_H
#define PROWL_MODEL_COST_TABLE_H

#include "prowl/base/arena.h"

#include <endian.h>

// In any order, and they may repeat. A function's calls follow a row of its self cost.
struct cost_row {
    uint32_t function;
    uint32_t callee; // NO_ID for self cost
};

// Column 0 counts calls: in a row of self cost, those whose caller is unknown. Each event has one of the
// rest.
enum { COLUMN_CALLS, COLUMN_COSTS };

// A table being written. Zeroed but for `width`, it is empty.
struct cost_rows {
    size_t width;
    VEC(struct cost_row) list;
    VEC(int64_t) values; // by row, then column; 0 past the last row
};

// Returns its values, all 0. At least 8 more follow them in memory.
int64_t *cost_rows_add(struct cost_rows *rows, struct cost_row row);
void cost_rows_clear(struct cost_rows *rows);
void cost_rows_free(struct cost_rows *rows);

struct cost_column {
    const uint8_t *bytes;
    size_t width;
    uint64_t mask;
};

struct cost_table {
    struct cost_row *rows;
    size_t count;
    const struct cost_column *columns;
};

// Its memory is the arena's. `ids` gives the function that each number in the rows stands for.
struct cost_table cost_table_new(const struct cost_rows *rows, const uint32_t *ids, struct arena *arena);
struct cost_table cost_table_copy(const struct cost_table *table, size_t width, struct arena *arena);

static inline int64_t cost_column_at(const struct cost_column *column, size_t row) {
    uint64_t word;
    memcpy(&word, column->bytes + row * column->width, sizeof word);
    return (int64_t)(le64toh(word) & column->mask);
}

#endif
