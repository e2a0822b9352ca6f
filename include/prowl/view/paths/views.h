// The views that follow call paths, and what panes share with them.
#ifndef PROWL_VIEW_PATHS_VIEWS_H
#define PROWL_VIEW_PATHS_VIEWS_H

#include "prowl/view/table.h"

struct table *tree_view(const struct result *result, const struct query *query);
struct table *bottom_up_view(const struct result *result, const struct query *query);
// A row for each stack with self cost, costliest first. Its name is the whole path, as in "a;b;c".
struct table *folded_view(const struct result *result, const struct query *query);
struct table *all_callers_view(const struct result *result, const struct query *query);
struct table *all_callees_view(const struct result *result, const struct query *query);

// Says that a table's paths are estimates: in its note and, for scripts, as a diagnostic.
void note_estimate(struct table *table, const struct query *query);

// "new" or "gone" if the path is on one side of a comparison only; else "".
const char *path_status(const struct call_tree *tree, uint32_t node);

struct tree_row {
    uint32_t node;
    uint32_t indent;
    uint32_t skipped; // calls left out between the row's parent row and this one
};

typedef VEC(struct tree_row) tree_row_vec;

// A table of some of a tree's nodes; item N is row N. Takes over the rows. The tree must outlast the table.
struct table *tree_table(const struct result *result, struct call_tree *tree, tree_row_vec rows,
                         const struct query *query);

// The `limit` rows that say most, depth first. They are the weightiest nodes; and unless all nodes fit, a
// long run of calls down that only pass their cost on is cut to its ends. `*complete` says if all fit.
tree_row_vec tree_outline(struct call_tree *tree, size_t limit, bool *complete);

#endif
