// Everything known about a row, with nothing shortened, as raw lines of a label and a value.
#ifndef PROWL_VIEW_DETAILS_H
#define PROWL_VIEW_DETAILS_H

#include "prowl/view/format.h"

// A table's own cells, where they say more than the row's function does.
void describe_cells(struct text *page, struct table *table, size_t row, struct text_style style);
// The part and the function that a row stands for.
void describe_row(struct text *page, const struct result *result, struct row row, struct text_style style);
// Names from a symbol table are shown without their parameters, which alone tell overloads apart. Adds
// nothing for any other name.
void describe_parameters(struct text *out, const struct profile *profile, uint32_t function);
// Appends only a function's name, or a cycle's.
void describe_function_name(struct text *out, const struct costs *costs, uint32_t function, uint32_t cycle);

#endif
