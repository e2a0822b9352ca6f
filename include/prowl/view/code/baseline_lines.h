// Puts a baseline's costs on the lines that its own have become.
#ifndef PROWL_VIEW_CODE_BASELINE_LINES_H
#define PROWL_VIEW_CODE_BASELINE_LINES_H

#include "prowl/view/code/annotation.h"

#define UNALIGNED_NOTE "lines are compared by number, so an edit above one shifts its base cost\n"

// Where both versions of a file can be had, lines follow their text; those that are gone become line 0. A
// file that has not changed keeps its numbers. Any other is listed in `unaligned_files`, and moved by
// `base_shift` if the function looks like having moved as a whole.
void align_baseline_lines(struct annotation *annotation);

#endif
