// A table that stores its cells: the simple way to build a view with few rows.
#ifndef PROWL_VIEW_STORED_TABLE_H
#define PROWL_VIEW_STORED_TABLE_H

#include "prowl/view/table.h"

// Sets each column's `field` to its index, which is that of its cells in `stored_table_add`.
struct table *stored_table_new(const struct result *result, const struct column *columns,
                               size_t column_count);

// Copies one cell per column, and their text.
void stored_table_add(struct table *table, struct row row, const struct cell *cells);

#endif
