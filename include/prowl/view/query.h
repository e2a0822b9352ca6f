// What is asked of a view.
#ifndef PROWL_VIEW_QUERY_H
#define PROWL_VIEW_QUERY_H

#include "prowl/base/visible.h"
#include "prowl/view/result.h"

enum sort_key { SORT_DEFAULT, SORT_SELF, SORT_INCLUSIVE, SORT_CALLS, SORT_NAME, SORT_LOCATION };

enum grouping { GROUP_NONE, GROUP_OBJECT, GROUP_FILE, GROUP_CLASS, GROUP_CYCLE };

struct query {
    uint32_t function; // the selected one; NO_ID for none
    uint32_t cycle;    // if not 0, a cycle's row is selected instead, and `function` is its main member
    enum sort_key sort;
    enum grouping grouping;
    const char *group;    // functions: only those of this group, by name; NULL for all
    const char *track;    // slices and counters: only tracks whose name contains this; NULL for all
    bool relative;        // percentages are of the parent (group or selected function), not of the total
    bool for_scripts;     // TSV or JSON: every figure is given, even one that would mislead a reader
    bool interactive;     // for a pane, which can scroll and fold, rather than a report
    size_t outline_rows;  // trees: if not 0, only that many rows, chosen to say most
    enum charset charset; // for units within a text
    struct diagnostics *warnings; // gets what a table has no place for; NULL if nobody reads it
};

#define QUERY_DEFAULT ((struct query){.function = NO_ID})

// A copy owns its group.
struct query query_copy(const struct query *query);
void query_free(struct query *query);

// Options and `:` commands share these, so they take the same words. On failure nothing changes.
bool choose_sort(struct query *query, const char *key, struct text *error);
// "object", "file", "class", "cycle" or "none".
bool choose_grouping(struct query *query, const char *grouping, struct text *error);
// A whole number from 0 to `most`.
bool choose_number(struct span digits, int64_t most, int64_t *number, struct text *error);

#endif
