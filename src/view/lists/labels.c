// The cost of each value of each label.
#include "prowl/view/lists/labels.h"

#include "prowl/base/sort.h"
#include "prowl/model/costs/stack_filter.h"
#include "prowl/model/costs/walk.h"

enum { FIELD_KEPT, FIELD_KEY, FIELD_VALUE, FIELD_SELF };

struct label_list {
    struct id_map labels; // by key and value
    VEC(int64_t) self[SIDE_COUNT];
    id_vec order; // by item
};

struct tally {
    struct label_list *list;
    enum side side;
    bool lists_dropped;
    id_vec inner_keys; // of the item
};

static struct label label_of(const struct label_list *list, uint32_t id) {
    return (struct label){(string_id)(list->labels.keys[id] >> 32), (string_id)list->labels.keys[id]};
}

static int64_t self_of(const struct label_list *list, enum side side, uint32_t id) {
    return id < list->self[side].count ? list->self[side].items[id] : 0;
}

static void add_cost(struct tally *tally, struct label label, int64_t self) {
    struct label_list *list = tally->list;
    uint64_t pair = id_pair(label.key, label.value);
    uint32_t id =
        tally->side <= SIDE_BASE ? id_map_intern(&list->labels, pair) : id_map_find(&list->labels, pair);
    if (id == NO_ID)
        return;
    if (id >= list->self[tally->side].count)
        VEC_RESIZE(&list->self[tally->side], list->labels.count);
    list->self[tally->side].items[id] = saturated_sum(list->self[tally->side].items[id], self);
}

// Sets come innermost first. A key's own rules don't keep its values from a picker.
static void add_set(struct tally *tally, const struct walk *walk, uint32_t set) {
    const struct label_sets *sets = &walk->profile->labels;
    size_t inner = tally->inner_keys.count;
    for (size_t i = 0; i < label_set_size(sets, set); i++) {
        struct label label = label_set_at(sets, set, i);
        if (!label.key || id_vec_contains(&(id_vec){tally->inner_keys.items, inner, 0}, label.key))
            continue;
        VEC_PUSH(&tally->inner_keys, label.key);
        if (!walk->fails || walk->fails == label_filter_bit(walk->labels, label.key))
            add_cost(tally, label, walk->self);
    }
}

static void add_side(struct tally *tally, const struct result *result) {
    const struct costs *costs = result->costs[tally->side];
    bool *kept = stack_filter_paths(costs, &result->selection);
    struct walk walk = walk_of(costs);
    for (walk.gives_failed = tally->lists_dropped; walk_next(&walk);) {
        if (!walk.self || (kept && !kept[costs->profile->stacks.nodes.items[walk.node].path]))
            continue;
        tally->inner_keys.count = 0;
        if (!walk.range)
            add_set(tally, &walk, walk.sample->labels);
        for (size_t depth = walk.range && walk.track->labelled ? walk.depth + 1 : 0; depth-- > 0;)
            add_set(tally, &walk, slice_labels(walk.track, walk.levels.items[depth].next));
    }
    free(kept);
}

struct ranked {
    int64_t key;
    uint32_t id;
};

// Each key's values together, the costliest first. Keys with few values go first, since they tell more.
static void order_labels(struct label_list *list, const struct result *result) {
    struct id_map keys = {0};
    VEC(int64_t) sizes = {0};
    VEC(struct ranked) ranks = {0};
    for (uint32_t id = 0; id < list->labels.count; id++) {
        uint32_t key = id_map_intern(&keys, label_of(list, id).key);
        VEC_RESIZE(&sizes, keys.count);
        sizes.items[key]++;
        int64_t change = result_change(result, self_of(list, SIDE_CURRENT, id), self_of(list, SIDE_BASE, id));
        VEC_PUSH(&ranks, (struct ranked){-checked_magnitude(change), id});
    }
    VEC_SORT_BY(&ranks, struct ranked, key);
    VEC_EACH (struct ranked, rank, &ranks) {
        uint32_t key = id_map_find(&keys, label_of(list, rank->id).key);
        rank->key = sizes.items[key] << 32 | key;
    }
    VEC_SORT_BY(&ranks, struct ranked, key);
    VEC_EACH (const struct ranked, rank, &ranks)
        VEC_PUSH(&list->order, rank->id);
    id_map_free(&keys);
    VEC_FREE(&sizes);
    VEC_FREE(&ranks);
}

static struct cell label_cell(struct table *table, size_t item, int field, enum side side) {
    const struct label_list *list = table->data;
    uint32_t id = list->order.items[item];
    struct label label = label_of(list, id);
    if (field == FIELD_SELF)
        return INTEGER_CELL(self_of(list, side, id));
    if (field == FIELD_KEPT)
        return INTEGER_CELL(label_filter_keeps(&table->result->selection.labels, label));
    return TEXT_CELL(profile_string(table->result->profile, field == FIELD_KEY ? label.key : label.value));
}

static void label_describe(struct table *table, size_t item, struct row *row) {
    row->style = label_cell(table, item, FIELD_KEPT, SIDE_CURRENT).integer ? ROW_PLAIN : ROW_DIM;
}

static void labels_free(void *data) {
    struct label_list *list = data;
    id_map_free(&list->labels);
    for (enum side side = 0; side < SIDE_COUNT; side++)
        VEC_FREE(&list->self[side]);
    VEC_FREE(&list->order);
    free(list);
}

// So that a value's share stays the same as others are toggled.
static void relate_to_unpicked(struct table *table) {
    bool overflow = false; // only shares would be wrong
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        const struct costs *costs = table->result->costs[side];
        if (!costs || !costs->labels || costs->whole != costs->total)
            continue;
        bool *kept = stack_filter_paths(costs, &table->result->selection);
        struct walk walk = walk_of(costs);
        table->whole[side] = 0;
        for (walk.labels = NULL; walk_next(&walk);)
            if (!kept || kept[costs->profile->stacks.nodes.items[walk.node].path])
                checked_add(&table->whole[side], walk.self, &overflow);
        free(kept);
    }
}

struct table *labels_view(const struct result *result, const struct query *query) {
    static const struct table_source source = {label_cell, label_describe, labels_free};
    struct tally tally = {NEW(struct label_list), .lists_dropped = query->interactive};
    for (; tally.side < SIDE_COUNT; tally.side++)
        if (result->costs[tally.side] && label_sets_count(&result->profile->labels) > 1)
            add_side(&tally, result);
    VEC_FREE(&tally.inner_keys);
    order_labels(tally.list, result);

    struct table *table = table_new(result, &source, tally.list, tally.list->order.count);
    if (query->interactive) {
        table_add_column(table, (struct column){"active", "On", COLUMN_FLAG, .field = FIELD_KEPT});
        relate_to_unpicked(table);
    }
    table_add_column(table, (struct column){"key", NULL, COLUMN_TEXT, .field = FIELD_KEY});
    table_add_column(table, (struct column){"value", NULL, COLUMN_TEXT, .field = FIELD_VALUE});
    table_add_cost(table, (struct column){"self", "Self", COLUMN_COST, FIELD_SELF, SORT_SELF, .main = true});
    table_add_column(table, (struct column){NULL, "Label", COLUMN_TEXT, .field = FIELD_KEY});
    table_add_column(table, (struct column){NULL, "Value", COLUMN_PATH, FIELD_VALUE, .sort = SORT_NAME});
    if (!table->item_count)
        text_add(&table->note, label_sets_count(&result->profile->labels) > 1
                                   ? "Nothing that is selected has a label."
                                   : "This profile has no labels. perf's and pprof's samples have them, and "
                                     "so do slices with arguments.");
    table_sort_by(table, query->sort, SORT_DEFAULT);
    return table;
}

void labels_pick_row(struct choices *choices, struct table *table, size_t row, enum label_pick pick) {
    choices_pick_label(choices, table_keyed_cell(table, row, "key").text,
                       table_keyed_cell(table, row, "value").text, pick);
}
