// How much of the cost is in functions that have a name but no lines.
#ifndef PROWL_VIEW_CODE_LINELESS_H
#define PROWL_VIEW_CODE_LINELESS_H

#include "prowl/view/result.h"

// Appends a line that says so, if it is a notable share. Only code in a binary counts, and a binary with
// debug information is taken to have it for all its addresses. The code cache must be held.
void add_lineless_caveat(struct text *out, const struct result *result);

#endif
