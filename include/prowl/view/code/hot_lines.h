// The lines with the most self cost in the whole profile, or with the greatest change in it.
#ifndef PROWL_VIEW_CODE_HOT_LINES_H
#define PROWL_VIEW_CODE_HOT_LINES_H

#include "prowl/view/code/annotation.h"

// A line counts apart in each function that it was compiled into.
struct hot_line {
    uint32_t function;
    struct annotated_place annotated; // the line's number, and its costs by side
    const char *file;                 // as recorded; lasts as long as the result
    char *path;                       // where it was found, else as recorded
    char *text;                       // raw, without its indentation; empty if the file is missing
    int64_t weight;
    bool unaligned; // its change may only be that of the numbering
};

struct hot_lines {
    VEC(struct hot_line) list;
    struct text caveats; // raw lines: why some may be wrong or missing
};

// At most `count`, hottest first; none if the profile has no lines.
struct hot_lines hot_lines_rank(const struct result *result, size_t count);
// Those of them that are not `unaligned`; the caveats also say how much has no lines.
struct hot_lines hot_lines_find(const struct result *result, size_t count);
void hot_lines_free(struct hot_lines *lines);

#endif
