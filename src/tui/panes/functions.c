// The list of functions, or of their groups. Its cursor is the selection that the other panes follow.
#include "prowl/tui/panes/panes.h"
#include "prowl/view/details.h"
#include "prowl/view/lists/grouping.h"

static bool shows_groups(const struct query *query) {
    return query->grouping != GROUP_NONE && !query->group;
}

static const char *group_name(struct table *groups, size_t row) {
    return table_cell(groups, row, table_find_column(groups, COLUMN_TEXT)).text;
}

static size_t find_group(struct pane *pane) {
    struct text scratch = {0};
    struct span name = group_of(pane_costs(pane), pane->query.function, pane->query.grouping, &scratch);
    size_t row = 0;
    while (row < list_count(&pane->list) && !span_is(name, group_name(pane->list.table, row)))
        row++;
    text_free(&scratch);
    return row;
}

// A group's costliest function, in its last column, stands for it in the other panes.
static void order_row(struct pane *pane, enum order_kind kind) {
    struct table *table = pane->list.table;
    struct row row = list_row(&pane->list);
    if (shows_groups(&pane->query) && list_count(&pane->list))
        row.function =
            (uint32_t)table_cell(table, pane->list.scroller.cursor, table->columns.count - 1).integer;
    pane_order_function(pane, kind, row.function, row.cycle);
}

static void select_row(struct pane *pane) {
    order_row(pane, ORDER_SELECT);
}

static const struct view *view(UNUSED struct pane *pane, unsigned changes, struct query *query) {
    return changes & CHANGE_QUERY ? view_find(shows_groups(query) ? "groups" : "functions") : NULL;
}

static void refresh(struct pane *pane, UNUSED unsigned changes, struct table *table) {
    const struct query *query = &pane->query;
    if (table)
        list_set_table(&pane->list, table, LIST_KEEP);
    if (query->function == NO_ID) {
        list_move_to(&pane->list, 0);
        uint32_t top = list_row(&pane->list).function;
        if (top != NO_ID && result_is_background(pane->result, top))
            list_move_to(&pane->list, 1);
        order_row(pane, ORDER_SUGGEST);
        return;
    }
    size_t row = shows_groups(query) ? find_group(pane)
                                     : table_find_function(pane->list.table, query->function, query->cycle);
    // Following a call out of a group leaves that group.
    if (row == SIZE_MAX && query->group && !pane->list.filter)
        pane_order(pane, ORDER_GROUP, GROUP_NONE, NULL);
    list_move_to(&pane->list, row);
}

static void open_current(struct pane *pane) {
    struct row row = list_row(&pane->list);
    struct text name = {0};
    if (shows_groups(&pane->query)) {
        text_add(&name, group_name(pane->list.table, pane->list.scroller.cursor));
    } else if (row.cycle) {
        describe_function_name(&name, pane_costs(pane), row.function, row.cycle);
    } else {
        order_row(pane, ORDER_SHOW_SOURCE);
        return;
    }
    pane_order(pane, ORDER_GROUP,
               row.cycle && !shows_groups(&pane->query) ? GROUP_CYCLE : pane->query.grouping,
               text_string(&name));
    list_set_filter(&pane->list, NULL);
    text_free(&name);
}

static bool act(struct pane *pane, struct request request) {
    const struct query *query = &pane->query;
    if (request.action == ACTION_OPEN && list_count(&pane->list)) {
        open_current(pane);
        return true;
    }
    if (request.action != ACTION_CANCEL || query->grouping == GROUP_NONE || pane->list.visual ||
        pane->list.filter || pane->search)
        return false;
    pane_order(pane, ORDER_GROUP,
               query->group && query->grouping != GROUP_CYCLE ? query->grouping : GROUP_NONE, NULL);
    return true;
}

static void describe_title(struct pane *pane, struct text *out) {
    static const char *const plurals[] = {[GROUP_OBJECT] = "Objects",
                                          [GROUP_FILE] = "Files",
                                          [GROUP_CLASS] = "Classes",
                                          [GROUP_CYCLE] = "Cycles"};
    const struct query *query = &pane->query;
    describe_list_position(pane, shows_groups(query) ? plurals[query->grouping] : "Functions", out);
    if (!query->group)
        return;
    bool is_path = query->grouping == GROUP_OBJECT || query->grouping == GROUP_FILE;
    text_addf(out, " in %s",
              !*query->group ? "(none)"
              : is_path      ? span_basename(span_of(query->group)).data
                             : query->group);
}

static void describe_status(struct pane *pane, struct text *out) {
    if (shows_groups(&pane->query) && list_count(&pane->list) && !pane->list.visual)
        text_add(out, group_name(pane->list.table, pane->list.scroller.cursor));
}

const struct pane_type functions_pane = {
    .name = "functions",
    .title = "Functions",
    .hints =
        "{open} open  {next-pane} pane  {search} find  {next-tab} tab  {next-sort} sort  {percent} units  "
        "{pick-event} event  {next-grouping} group  {details} details",
    .view = view,
    .refresh = refresh,
    .act = act,
    .moved = select_row,
    .describe_title = describe_title,
    .describe_status = describe_status,
};
