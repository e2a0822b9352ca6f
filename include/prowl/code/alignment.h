// Where the lines of one version of a source file are in another.
#ifndef PROWL_CODE_ALIGNMENT_H
#define PROWL_CODE_ALIGNMENT_H

#include "prowl/code/source.h"

// Item N - 1 is the line of `after` that line N of `before` became, or 0 if it is gone. Indentation doesn't
// count, and lines that were replaced pair up in order with what replaced them. Empty if the two have too
// little in common.
id_vec align_lines(const struct source *before, const struct source *after);

#endif
