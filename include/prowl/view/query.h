// What is asked of a view.
#ifndef PROWL_VIEW_QUERY_H
#define PROWL_VIEW_QUERY_H

#include "prowl/view/result.h"

enum sort_key { SORT_DEFAULT, SORT_SELF, SORT_INCLUSIVE, SORT_CALLS, SORT_NAME, SORT_LOCATION };

enum grouping { GROUP_NONE, GROUP_OBJECT, GROUP_FILE, GROUP_CLASS, GROUP_CYCLE };

struct query {
    uint32_t function; // the selected one; NO_ID for none
    uint32_t cycle;    // if not 0, a cycle's row is selected instead, and `function` is its main member
    enum sort_key sort;
    enum grouping grouping;
    const char *group;   // functions: only those of this group, by name; NULL for all
    const char *track;   // slices and counters: only tracks whose name contains this; NULL for all
    bool relative;       // percentages are of the parent (group or selected function), not of the total
    bool for_scripts;    // TSV or JSON: every figure is given, even one that would mislead a reader
    bool interactive;    // for a pane, which can scroll and fold, rather than a report
    size_t outline_rows; // trees: if not 0, only that many rows, chosen to say most
};

#define QUERY_DEFAULT ((struct query){.function = NO_ID})

#endif
