// Which group a function is in.
#ifndef PROWL_VIEW_LISTS_GROUPING_H
#define PROWL_VIEW_LISTS_GROUPING_H

#include "prowl/view/query.h"

// The group's name; empty for an unknown object, file or class, and outside a cycle. It may lie in `scratch`.
struct span group_of(const struct costs *costs, uint32_t function, enum grouping grouping,
                     struct text *scratch);

#endif
