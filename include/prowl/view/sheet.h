// A table that stores its cells: the simple way to build a view with few rows.
#ifndef PROWL_VIEW_SHEET_H
#define PROWL_VIEW_SHEET_H

#include "prowl/view/table.h"

// Each column's `field` is its index in the rows added.
struct table *sheet_new(const struct analysis *analysis, const struct column *columns, size_t column_count);

// Copies one cell per column, and their text.
void sheet_add(struct table *sheet, struct row row, const struct cell *cells);

#endif
