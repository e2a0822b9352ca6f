// A table that stores its cells: the simple way to build a view with few rows.
#ifndef PROWL_VIEW_SHEET_H
#define PROWL_VIEW_SHEET_H

#include "prowl/view/table.h"

// Sets each column's `field` to its index, which is that of its cells in `sheet_add`.
struct table *sheet_new(const struct analysis *analysis, const struct column *columns, size_t column_count);

// Copies one cell per column, and their text.
void sheet_add(struct table *sheet, struct row row, const struct cell *cells);

#endif
