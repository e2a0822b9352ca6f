// Panes that show a view just as it is.
#include "prowl/view/views.h"
#include "prowl/tui/core.h"

#include <ctype.h>

static void show(struct pane *pane, const struct view *view, unsigned changes) {
    if (changes & CHANGE_QUERY || view->needs_function)
        list_set_table(&pane->list, view_build(view, pane_result(pane), pane_query(pane)),
                       changes & CHANGE_FUNCTION ? LIST_START : LIST_KEEP);
}

// The lists beside the functions would only repeat the selected name.
static void describe_bare_title(struct pane *pane, struct text *out) {
    bool is_implied = !pane_query(pane)->cycle && explorer_lists_selection(pane->explorer);
    (is_implied ? describe_list_position : describe_list_title)(pane, pane->type->title, out);
}

static void refresh_named(struct pane *pane, unsigned changes) {
    show(pane, view_find(pane->type->name), changes);
}

#define CALLS_PANE                                                                                           \
    .hints = "{open} follow  {back} back  {next-pane} pane  {relative} relative  {details} details",         \
    .refresh = refresh_named, .describe_title = describe_bare_title

const struct pane_type callers_pane = {.name = "callers", .title = "Callers", CALLS_PANE};
const struct pane_type callees_pane = {.name = "callees", .title = "Callees", CALLS_PANE};

static void refresh_summary(struct pane *pane, unsigned changes) {
    refresh_named(pane, changes);
    pane->list.no_heading = true;
}

const struct pane_type summary_pane = {.name = "summary",
                                       .title = "Summary",
                                       .hints =
                                           "{open} go there  {visual} select  {copy} copy  :write FILE saves",
                                       .refresh = refresh_summary};

struct any_view {
    const struct view *view;
};

static void refresh_any(struct pane *pane, unsigned changes) {
    const struct any_view *any = pane->state;
    show(pane, any->view, changes);
}

static void describe_any_title(struct pane *pane, struct text *out) {
    const struct any_view *any = pane->state;
    describe_list_title(pane, any->view->name, out);
    out->data[0] = (char)toupper(out->data[0]);
}

static void point_at_row(struct pane *pane) {
    if (list_row(&pane->list).timed)
        pane_point_at(pane, list_row(&pane->list));
}

static const struct pane_type any_view_pane = {
    .name = "view",
    .title = "View",
    .hints = "{open} go there  {search} find  {filter} filter  {details} details  {next-sort} sort",
    .state_size = sizeof(struct any_view),
    .refresh = refresh_any,
    .moved = point_at_row,
    .describe_title = describe_any_title,
};

const char *pane_view_name(const struct pane *pane) {
    const struct any_view *any = pane->state;
    return pane->type == &any_view_pane ? any->view->name : pane->type->name;
}

static void open_view(struct explorer *explorer, const struct view *view) {
    struct any_view *any = explorer_open_overlay(explorer, &any_view_pane)->state;
    any->view = view;
}

bool show_view(struct explorer *explorer, const char *name, struct text *error) {
    if (!view_find(name))
        return text_fail(error, "there is no view '%s'; Tab lists them", name);
    open_view(explorer, view_find(name));
    return true;
}

void pane_show_view(struct pane *pane, const char *view_name) {
    open_view(pane->explorer, view_find(view_name));
}

void show_warnings(struct explorer *explorer, UNUSED struct request request) {
    struct text page = {0};
    VEC_EACH (const struct diagnostic, diagnostic, &explorer->result->loaded->diagnostics.list) {
        struct text line = {0};
        diagnostic_describe(diagnostic, &line);
        page_add_field(&page, diagnostic->severity == SEVERITY_NOTE ? "Note" : "Warning", line.data);
        text_free(&line);
    }
    show_page(explorer, "Warnings", page.length ? page.data : "None: all of the input was read.", false);
    text_free(&page);
}
