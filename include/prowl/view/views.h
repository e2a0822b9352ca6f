// The table of views. Each is a report, and can be shown in a pane.
#ifndef PROWL_VIEW_VIEWS_H
#define PROWL_VIEW_VIEWS_H

#include "prowl/view/table.h"

struct view {
    const char *name; // as in --report=NAME
    const char *help;
    struct table *(*build)(const struct result *result, const struct query *query);
    bool needs_function; // `query->function` is then never NO_ID
    bool without_places; // it never reads the costs of lines or instructions
    size_t width;        // that its text keeps within wherever it goes; 0 for no limit
};

// NULL if there is none of that name.
const struct view *view_find(const char *name);
// NULL past the last.
const struct view *view_at(size_t index);

// Also takes a query without a function: a view that needs one is then empty, and says why.
struct table *view_build(const struct view *view, const struct result *result, const struct query *query);

struct table *functions_view(const struct result *result, const struct query *query);
struct table *callers_view(const struct result *result, const struct query *query);
struct table *callees_view(const struct result *result, const struct query *query);
struct table *source_view(const struct result *result, const struct query *query);
struct table *asm_view(const struct result *result, const struct query *query);
struct table *mixed_view(const struct result *result, const struct query *query);
struct table *lines_view(const struct result *result, const struct query *query);
struct table *groups_view(const struct result *result, const struct query *query);
// With a function selected, these two also show its cost in each event, or each part.
struct table *events_view(const struct result *result, const struct query *query);
struct table *parts_view(const struct result *result, const struct query *query);
struct table *summary_view(const struct result *result, const struct query *query);
struct table *warnings_view(const struct result *result, const struct query *query);

#endif
