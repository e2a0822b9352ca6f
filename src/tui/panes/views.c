// Panes that show a view just as it is.
#include "prowl/tui/panes/panes.h"

#include <ctype.h>

// An overlay has its view as its state; any other pane is named after one.
static const struct view *own_view(const struct pane *pane) {
    return pane->type == &any_view_pane ? *(const struct view **)pane->state : view_find(pane->type->name);
}

static const struct view *view(struct pane *pane, unsigned changes, struct query *query) {
    if (pane->type->fills_height)
        query->outline_rows = (size_t)MAX(pane->height, 1);
    return changes & (CHANGE_QUERY | CHANGE_OWN) || own_view(pane)->needs_function ? own_view(pane) : NULL;
}

static void refresh(struct pane *pane, unsigned changes, struct table *table) {
    if (table)
        list_set_table(&pane->list, table, changes & CHANGE_FUNCTION ? LIST_START : LIST_KEEP);
    pane->is_bare = !list_count(&pane->list) && !pane->list.filter;
    pane->list.no_heading = pane->type == &summary_pane;
}

// The lists beside the functions would only repeat the selected name.
static void describe_bare_title(struct pane *pane, struct text *out) {
    bool is_implied = !pane->query.cycle && pane->function_listed;
    (is_implied ? describe_list_position : describe_list_title)(pane, pane->type->title, out);
}

#define CALLS_PANE                                                                                           \
    .hints = "{open} follow  {back} back  {next-pane} pane  {relative} relative  {details} details",         \
    .view = view, .refresh = refresh, .describe_title = describe_bare_title

const struct pane_type callers_pane = {.name = "callers", .title = "Callers", CALLS_PANE};
const struct pane_type callees_pane = {.name = "callees", .title = "Callees", CALLS_PANE};

static bool follow_in_place(struct pane *pane, struct request request) {
    if (request.action == ACTION_OPEN)
        pane_order_function(pane, ORDER_FOLLOW, list_row(&pane->list).function, 0);
    return request.action == ACTION_OPEN;
}

static void describe_reach_title(struct pane *pane, struct text *out) {
    text_addf(out, "%s ", pane->type->title);
    format_count(out, (int64_t)list_count(&pane->list));
    text_add(out, call_dag_needed(pane_costs(pane)) ? ", estimated" : "");
}

#define REACH_PANE                                                                                           \
    .hints = "{open} follow  {next-sort} sort  {back} back", .view = view, .refresh = refresh,               \
    .act = follow_in_place, .describe_title = describe_reach_title

const struct pane_type all_callers_pane = {.name = "all-callers", .title = "All callers", REACH_PANE};
const struct pane_type all_callees_pane = {.name = "all-callees", .title = "All callees", REACH_PANE};

const struct pane_type summary_pane = {
    .name = "summary",
    .title = "Summary",
    .hints = "{open} go there  {visual} select  {copy} copy  :write FILE saves",
    .fills_height = true,
    .view = view,
    .refresh = refresh,
};

static void describe_any_title(struct pane *pane, struct text *out) {
    describe_list_title(pane, own_view(pane)->name, out);
    out->data[0] = (char)toupper(out->data[0]);
}

static void point_at_row(struct pane *pane) {
    if (list_row(&pane->list).timed)
        pane_point_at(pane, list_row(&pane->list));
}

const struct pane_type any_view_pane = {
    .name = "view",
    .title = "View",
    .hints = "{open} go there  {search} find  {filter} filter  {details} details  {next-sort} sort",
    .state_size = sizeof(struct view *),
    .view = view,
    .refresh = refresh,
    .moved = point_at_row,
    .describe_title = describe_any_title,
};
