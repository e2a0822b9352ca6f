// The labels view, and what a picker does with its rows.
#ifndef PROWL_VIEW_LISTS_LABELS_H
#define PROWL_VIEW_LISTS_LABELS_H

#include "prowl/view/table.h"

// An interactive query also lists the values that their key's rules drop, and flags those kept as `active`.
struct table *labels_view(const struct result *result, const struct query *query);

// Changes the rules for a row's label.
void labels_pick_row(struct choices *choices, struct table *table, size_t row, enum label_pick pick);

#endif
