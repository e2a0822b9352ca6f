// The list of functions, or of their groups. Its cursor is the selection that the other panes follow.
#include "prowl/tui/core.h"
#include "prowl/view/lists/grouping.h"
#include "prowl/view/views.h"

struct functions {
    bool shows_groups;
};

static const char *group_name(struct table *groups, size_t row) {
    return table_cell(groups, row, table_find_column(groups, COLUMN_TEXT)).text;
}

static size_t find_group(struct pane *pane) {
    const struct query *query = pane_query(pane);
    struct text scratch = {0};
    struct span name = group_of(pane_costs(pane), query->function, query->grouping, &scratch);
    size_t row = 0;
    while (row < list_count(&pane->list) && !span_is(name, group_name(pane->list.table, row)))
        row++;
    text_free(&scratch);
    return row;
}

// A group's costliest function stands for it in the other panes.
static uint32_t costliest_member(struct pane *pane) {
    const struct costs *costs = pane_costs(pane);
    char *name = alloc_string(group_name(pane->list.table, pane->list.cursor));
    struct text scratch = {0};
    uint32_t best = NO_ID;
    for (uint32_t id = 0; id < costs->profile->functions.count; id++)
        if (result_lists(pane_result(pane), id) &&
            (best == NO_ID || costs->functions[id].self > costs->functions[best].self) &&
            span_is(group_of(costs, id, pane_query(pane)->grouping, &scratch), name))
            best = id;
    text_free(&scratch);
    free(name);
    return best;
}

static void select_row(struct pane *pane) {
    const struct functions *functions = pane->state;
    struct row row = list_row(&pane->list);
    if (functions->shows_groups && list_count(&pane->list))
        row.function = costliest_member(pane);
    pane_select(pane, row.function, row.cycle);
}

static void build(struct pane *pane) {
    struct functions *functions = pane->state;
    const struct query *query = pane_query(pane);
    functions->shows_groups = query->grouping != GROUP_NONE && !query->group;
    list_set_table(&pane->list, NULL, LIST_KEEP);
    list_set_table(&pane->list,
                   (functions->shows_groups ? groups_view : functions_view)(pane_result(pane), query),
                   LIST_KEEP);
}

static size_t find_selected(struct pane *pane) {
    const struct functions *functions = pane->state;
    const struct query *query = pane_query(pane);
    return functions->shows_groups ? find_group(pane)
                                   : table_find_function(pane->list.table, query->function, query->cycle);
}

static void refresh(struct pane *pane, unsigned changes) {
    struct explorer *explorer = pane->explorer;
    const struct query *query = pane_query(pane);
    if (changes & CHANGE_QUERY)
        build(pane);
    if (query->function == NO_ID) {
        list_move_to(&pane->list, 0);
        select_row(pane);
        explorer->function_chosen = false;
        return;
    }
    size_t row = find_selected(pane);
    // Following a call out of a group leaves that group.
    if (row == SIZE_MAX && query->group && !pane->list.filter) {
        explorer_set_group(explorer, GROUP_NONE, NULL);
        pane->changes = 0;
        build(pane);
        row = find_selected(pane);
    }
    list_move_to(&pane->list, row);
}

bool explorer_lists_selection(struct explorer *explorer) {
    struct pane *pane = explorer_pane(explorer, TAB_CALLS, SLOT_MAIN);
    return pane->area.height && !pane->changes && list_row(&pane->list).function == explorer->query.function;
}

static void enter_group(struct pane *pane, enum grouping grouping, const char *name) {
    explorer_depart(pane->explorer);
    explorer_set_group(pane->explorer, grouping, name);
    list_set_filter(&pane->list, NULL);
    pane->explorer->query.function = NO_ID;
    pane->explorer->query.cycle = 0;
    explorer_prepare(pane);
    pane->explorer->function_chosen = true;
}

static void open_current(struct pane *pane) {
    const struct functions *functions = pane->state;
    struct row row = list_row(&pane->list);
    struct text cycle = {0};
    if (functions->shows_groups) {
        enter_group(pane, pane_query(pane)->grouping, group_name(pane->list.table, pane->list.cursor));
    } else if (row.cycle) {
        describe_function_name(pane->explorer, row.function, row.cycle, &cycle);
        enter_group(pane, GROUP_CYCLE, cycle.data);
    } else {
        select_row(pane);
        explorer_depart(pane->explorer);
        pane->explorer->tabs[TAB_CALLS].focus = SLOT_BOTTOM;
    }
    text_free(&cycle);
}

static bool act(struct pane *pane, struct request request) {
    const struct query *query = pane_query(pane);
    if (request.action == ACTION_OPEN && list_count(&pane->list)) {
        open_current(pane);
        return true;
    }
    if (request.action != ACTION_CANCEL || query->grouping == GROUP_NONE || pane->list.visual ||
        pane->list.filter || pane->search)
        return false;
    explorer_set_group(pane->explorer,
                       query->group && query->grouping != GROUP_CYCLE ? query->grouping : GROUP_NONE, NULL);
    return true;
}

static void describe_title(struct pane *pane, struct text *out) {
    static const char *const plurals[] = {[GROUP_OBJECT] = "Objects",
                                          [GROUP_FILE] = "Files",
                                          [GROUP_CLASS] = "Classes",
                                          [GROUP_CYCLE] = "Cycles"};
    const struct functions *functions = pane->state;
    const struct query *query = pane_query(pane);
    describe_list_position(pane, functions->shows_groups ? plurals[query->grouping] : "Functions", out);
    if (!query->group)
        return;
    bool is_path = query->grouping == GROUP_OBJECT || query->grouping == GROUP_FILE;
    text_addf(out, " in %s",
              !*query->group ? "(none)"
              : is_path      ? span_basename(span_of(query->group)).data
                             : query->group);
}

static void describe_status(struct pane *pane, struct text *out) {
    const struct functions *functions = pane->state;
    if (functions->shows_groups && list_count(&pane->list) && !pane->list.visual)
        text_add(out, group_name(pane->list.table, pane->list.cursor));
}

const struct pane_type functions_pane = {
    .name = "functions",
    .title = "Functions",
    .hints =
        "{open} open  {next-pane} pane  {search} find  {next-tab} tab  {next-sort} sort  {percent} units  "
        "{pick-event} event  {next-grouping} group  {details} details",
    .state_size = sizeof(struct functions),
    .refresh = refresh,
    .act = act,
    .moved = select_row,
    .describe_title = describe_title,
    .describe_status = describe_status,
};
