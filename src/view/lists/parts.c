#include "prowl/base/checked.h"
#include "prowl/model/costs/breakdown.h"
#include "prowl/view/stored_table.h"
#include "prowl/view/views.h"

enum { TOTAL_COLUMN = 6, FIXED_COLUMNS = 11 };

static const char *part_name(const struct profile *profile, const struct part *part) {
    if (part->name)
        return profile_string(profile, part->name);
    return span_basename(strings_span(&profile->strings, profile->recordings.items[part->recording].path))
        .data;
}

static struct table *new_parts_table(const struct result *result, bool selected) {
    const struct profile *profile = result->profile;
    bool has_pids = false, has_tids = false, has_triggers = false;
    for (size_t id = 0; id < profile->own_part_count; id++) {
        has_pids |= profile->parts.items[id].pid >= 0;
        has_tids |= profile->parts.items[id].tid >= 0;
        has_triggers |= profile->parts.items[id].trigger != 0;
    }
    const struct column fixed[FIXED_COLUMNS] = {
        {NULL, "On", .type = COLUMN_FLAG},
        {"index", "Part", .type = COLUMN_NUMBER},
        {"name", "Name", COLUMN_TEXT, .sort = SORT_NAME},
        {"pid", has_pids ? "Pid" : NULL, COLUMN_NUMBER, .optional = true},
        {"tid", has_tids ? "Thread" : NULL, .type = COLUMN_NUMBER},
        {"trigger", has_triggers ? "Trigger" : NULL, .type = COLUMN_TEXT},
        {"self", "Total", COLUMN_COST, .sort = SORT_SELF, .main = true},
        {"active", NULL, .type = COLUMN_FLAG},
        {"description", NULL, .type = COLUMN_TEXT},
        {selected ? "function_self" : NULL, selected ? "Self" : NULL, .type = COLUMN_COST},
        {selected ? "function_inclusive" : NULL, selected ? "Incl" : NULL, COLUMN_COST,
         .sort = SORT_INCLUSIVE},
    };
    struct column columns[FIXED_COLUMNS + MOST_RATIOS];
    memcpy(columns, fixed, sizeof fixed);
    size_t count = FIXED_COLUMNS;
    VEC_EACH (const struct ratio, ratio, &result->selection.ratios)
        columns[count++] = (struct column){ratio->self_key, ratio->name, COLUMN_REAL, .ratio = ratio};
    struct table *table = stored_table_new(result, columns, count);
    // Ratios are of the total, so they move up beside it.
    struct column *after = &table->columns.items[TOTAL_COLUMN + 1];
    memcpy(columns, table->columns.items, count * sizeof *columns);
    memcpy(after, columns + FIXED_COLUMNS, (count - FIXED_COLUMNS) * sizeof *columns);
    memcpy(after + count - FIXED_COLUMNS, columns + TOTAL_COLUMN + 1,
           (FIXED_COLUMNS - TOTAL_COLUMN - 1) * sizeof *columns);
    return table;
}

struct table *parts_view(const struct result *result, const struct query *query) {
    const struct profile *profile = result->profile;
    struct table *table = new_parts_table(result, query->function != NO_ID);
    struct breakdown breakdown;
    breakdown_init(&breakdown, result->costs[SIDE_CURRENT], &result->selection, query->function);
    bool overflow = false;
    // Of all parts, so that a part's share stays the same as others are toggled.
    table->whole[SIDE_CURRENT] = 0;
    for (uint32_t id = 0; id < profile->own_part_count; id++) {
        const struct part *part = &profile->parts.items[id];
        bool active = result->selection.active.items[id];
        struct breakdown_cost cost = breakdown_of(&breakdown, result->selection.event, id, &overflow);
        checked_add(&table->whole[SIDE_CURRENT], cost.total, &overflow);
        struct row row = ROW_DEFAULT;
        row.part = id;
        row.style = active ? ROW_PLAIN : ROW_DIM;
        struct cell cells[FIXED_COLUMNS + MOST_RATIOS] = {
            INTEGER_CELL(active),
            INTEGER_CELL(id + 1),
            TEXT_CELL(part_name(profile, part)),
            id_cell(part->pid),
            id_cell(part->tid),
            TEXT_CELL(profile_string(profile, part->trigger)),
            INTEGER_CELL(cost.total),
            INTEGER_CELL(active),
            TEXT_CELL(profile_string(profile, part->description)),
            INTEGER_CELL(cost.self),
            INTEGER_CELL(cost.inclusive)};
        struct cell *next = &cells[FIXED_COLUMNS];
        VEC_EACH (const struct ratio, ratio, &result->selection.ratios)
            *next++ = ratio_cell(
                ratio, INTEGER_CELL(breakdown_of_sum(&breakdown, &ratio->dividend, id, &overflow).total),
                INTEGER_CELL(breakdown_of_sum(&breakdown, &ratio->divisor, id, &overflow).total));
        stored_table_add(table, row, cells);
    }
    breakdown_free(&breakdown);
    if (overflow)
        warn_of_overflow(query->warnings);
    if (query->function != NO_ID)
        text_add(&table->subject, costs_function_name(result->costs[SIDE_CURRENT], query->function));
    table_sort_by(table, query->sort, SORT_DEFAULT);
    return table;
}
