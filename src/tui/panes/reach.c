// The lists of all callers and all callees.
#include "prowl/tui/tabs.h"
#include "prowl/view/paths/views.h"

// With this many functions a list takes longer than a frame, so it waits until the keys rest.
enum { MANY_FUNCTIONS = 20000 };

static bool poll(struct pane *pane) {
    const struct query *query = pane_query(pane);
    struct table *(*view)(const struct result *, const struct query *) =
        pane->type == &all_callers_pane ? all_callers_view : all_callees_view;
    list_set_table(&pane->list, query->function == NO_ID ? NULL : view(pane_result(pane), query), LIST_START);
    pane->busy = false;
    return true;
}

static void refresh(struct pane *pane, unsigned changes) {
    pane->busy = changes == CHANGE_FUNCTION && !pane->focused &&
                 pane_result(pane)->profile->functions.count >= MANY_FUNCTIONS;
    if (pane->busy)
        list_set_table(&pane->list, NULL, LIST_START);
    else
        poll(pane);
}

static bool act(struct pane *pane, struct request request) {
    if (pane->busy)
        poll(pane);
    if (request.action == ACTION_OPEN)
        pane_follow(pane, list_row(&pane->list).function, 0);
    return request.action == ACTION_OPEN;
}

static void describe_title(struct pane *pane, struct text *out) {
    text_addf(out, "%s ", pane->type->title);
    if (pane->busy)
        return;
    format_count(out, (int64_t)list_count(&pane->list));
    text_add(out, call_dag_needed(pane_costs(pane)) ? ", estimated" : "");
}

const struct pane_type all_callers_pane = {
    .name = "all-callers",
    .title = "All callers",
    .hints = "{open} follow  {next-sort} sort  {back} back",
    .refresh = refresh,
    .poll = poll,
    .act = act,
    .describe_title = describe_title,
};

const struct pane_type all_callees_pane = {
    .name = "all-callees",
    .title = "All callees",
    .hints = "{open} follow  {next-sort} sort  {back} back",
    .refresh = refresh,
    .poll = poll,
    .act = act,
    .describe_title = describe_title,
};
