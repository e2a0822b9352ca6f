#include "prowl/base/checked.h"
#include "prowl/model/names.h"
#include "prowl/view/function_columns.h"
#include "prowl/view/lists/grouping.h"
#include "prowl/view/views.h"

enum { FIELD_GROUP, FIELD_GROUP_LABEL, FIELD_SELF, FIELD_SIZE, FIELD_MEMBER };

struct group {
    int64_t self[SIDE_COUNT];
    int64_t size;
    uint32_t member; // the costliest
};

struct groups {
    enum grouping grouping;
    struct strings names;
    struct id_map ids; // of `names`
    VEC(struct group) list;
};

struct span group_of(const struct costs *costs, uint32_t function, enum grouping grouping,
                     struct text *scratch) {
    const struct function *symbol = &costs->profile->functions.items[function];
    if (grouping == GROUP_CLASS)
        return name_class(span_of(costs_function_name(costs, function)));
    if (grouping != GROUP_CYCLE)
        return strings_span(&costs->profile->strings, grouping == GROUP_FILE ? symbol->file : symbol->object);
    text_clear(scratch);
    if (costs->functions[function].cycle)
        text_addf(scratch, "<cycle %u>", costs->functions[function].cycle);
    return text_span(scratch);
}

static const char *grouping_title(enum grouping grouping) {
    static const char *const titles[] = {"Object", "Object", "File", "Class", "Cycle"};
    return titles[grouping];
}

static const char *group_label(struct table *table, const struct group *group, const char *name) {
    const struct groups *groups = table->data;
    const struct costs *costs = table->result->costs[SIDE_CURRENT];
    if (!name[0])
        return groups->grouping == GROUP_CYCLE || groups->grouping == GROUP_CLASS ? "(none)" : "(unknown)";
    if (groups->grouping != GROUP_CYCLE)
        return name;
    cycle_add_label(&table->scratch, costs, costs->functions[group->member].cycle);
    return table->scratch.data;
}

static struct cell group_cell(struct table *table, size_t item, int field, enum side side) {
    const struct groups *groups = table->data;
    const struct group *group = &groups->list.items[item];
    if (field == FIELD_MEMBER)
        return INTEGER_CELL(group->member);
    if (field == FIELD_SELF || field == FIELD_SIZE)
        return INTEGER_CELL(field == FIELD_SELF ? group->self[side] : group->size);
    const char *name = strings_get(&groups->names, (string_id)groups->ids.keys[item]);
    return TEXT_CELL(field == FIELD_GROUP ? name : group_label(table, group, name));
}

static void groups_free(void *data) {
    struct groups *groups = data;
    strings_free(&groups->names);
    id_map_free(&groups->ids);
    VEC_FREE(&groups->list);
    free(groups);
}

static void add_member(struct groups *groups, const struct result *result, uint32_t function,
                       struct span name) {
    uint32_t id = id_map_intern(&groups->ids, strings_intern(&groups->names, name));
    if (id == groups->list.count)
        VEC_PUSH(&groups->list, (struct group){.member = function});
    groups->list.items[id].size++;
    const struct function_cost *costs = result->costs[SIDE_CURRENT]->functions;
    if (costs[function].self > costs[groups->list.items[id].member].self)
        groups->list.items[id].member = function;
    bool overflow = false; // then the total has overflowed too, which is reported
    for (enum side side = 0; side < SIDE_COUNT; side++)
        if (result->costs[side])
            checked_add(&groups->list.items[id].self[side], result->costs[side]->functions[function].self,
                        &overflow);
}

struct table *groups_view(const struct result *result, const struct query *query) {
    static const struct table_source source = {group_cell, NULL, groups_free};
    struct groups *groups = NEW(struct groups);
    groups->grouping = query->grouping;
    if (groups->grouping == GROUP_NONE)
        groups->grouping = result->loaded->short_paths.has_objects ? GROUP_OBJECT : GROUP_FILE;
    struct text scratch = {0};
    for (uint32_t id = 0; id < result->profile->functions.count; id++)
        if (result_lists(result, id))
            add_member(groups, result, id,
                       group_of(result->costs[SIDE_CURRENT], id, groups->grouping, &scratch));
    text_free(&scratch);

    struct table *table = table_new(result, &source, groups, groups->list.count);
    bool are_paths = groups->grouping == GROUP_OBJECT || groups->grouping == GROUP_FILE;
    table_add_column(table, (struct column){"name", NULL, COLUMN_TEXT, .field = FIELD_GROUP});
    table_add_cost(table, (struct column){"self", "Self", COLUMN_COST, FIELD_SELF, SORT_SELF, .main = true});
    table_add_column(table,
                     (struct column){"functions", "Functions", COLUMN_COUNT, FIELD_SIZE, .optional = true});
    table_add_column(table, (struct column){NULL, grouping_title(groups->grouping),
                                            are_paths ? COLUMN_PATH : COLUMN_NAME, FIELD_GROUP_LABEL,
                                            .sort = SORT_NAME});
    // For a pane that follows the group.
    table_add_column(table, (struct column){NULL, NULL, COLUMN_NUMBER, .field = FIELD_MEMBER});
    table_sort_by(table, query->sort == SORT_LOCATION ? SORT_NAME : query->sort, SORT_SELF);
    return table;
}
