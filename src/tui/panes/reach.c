// The lists of all callers and all callees.
#include "prowl/tui/tabs.h"
#include "prowl/view/paths/views.h"

static void show(struct pane *pane, struct table *(*view)(struct analysis *, const struct query *)) {
    const struct query *query = pane_query(pane);
    list_set_table(&pane->list, query->function == NO_ID ? NULL : view(pane_analysis(pane), query),
                   LIST_START);
}

static void refresh_callers(struct pane *pane, __attribute__((unused)) unsigned changes) {
    show(pane, all_callers_view);
}

static void refresh_callees(struct pane *pane, __attribute__((unused)) unsigned changes) {
    show(pane, all_callees_view);
}

static bool act(struct pane *pane, struct request request) {
    if (request.action == ACTION_OPEN)
        pane_follow(pane, list_row(&pane->list).function, 0);
    return request.action == ACTION_OPEN;
}

static void describe_title(struct pane *pane, struct text *out) {
    text_addf(out, "%s ", pane->type->title);
    format_count(out, (int64_t)list_count(&pane->list));
    text_add(out, flows_needed(pane_analysis(pane)->costs[SIDE_CURRENT]) ? ", estimated" : "");
}

const struct pane_type all_callers_pane = {
    .name = "all-callers",
    .title = "All callers",
    .hints = "{open} follow  {next-sort} sort  {back} back",
    .refresh = refresh_callers,
    .act = act,
    .describe_title = describe_title,
};

const struct pane_type all_callees_pane = {
    .name = "all-callees",
    .title = "All callees",
    .hints = "{open} follow  {next-sort} sort  {back} back",
    .refresh = refresh_callees,
    .act = act,
    .describe_title = describe_title,
};
