// The columns that say which function a row is, for every view whose rows are functions.
#ifndef PROWL_VIEW_FUNCTION_COLUMNS_H
#define PROWL_VIEW_FUNCTION_COLUMNS_H

#include "prowl/view/table.h"

// A view's own fields start at FUNCTION_FIELD_COUNT.
enum function_field {
    FIELD_NAME,
    FIELD_FILE,
    FIELD_OBJECT,
    FIELD_INLINED,
    FIELD_LABEL, // the name, marked if it is inlined, in a cycle, new or gone
    FIELD_SHORT_FILE,
    FIELD_SHORT_OBJECT,
    FUNCTION_FIELD_COUNT,
};

#define INLINED_MARK " [inlined]"

// For scripts: `name file object`, and `inlined` where inlined functions are shown.
void function_columns_add_keys(struct table *table);
// For people: the label, and the file and object where the profile has any.
void function_columns_add_titles(struct table *table);

struct cell function_cell(struct table *table, uint32_t function, int field);

// "new" or "gone" if the function is on one side of a comparison only; else "".
const char *function_status(const struct result *result, uint32_t function);

// Appends "<cycle 1> expression, term, factor and 2 more", raw.
void cycle_add_label(struct text *out, const struct costs *costs, uint32_t cycle);

#endif
