#include "prowl/base/checked.h"
#include "prowl/view/sheet.h"
#include "prowl/view/views.h"

static struct cell id_cell(int64_t id) {
    return id < 0 ? NO_CELL : INTEGER_CELL(id);
}

static const char *part_name(const struct profile *profile, const struct part *part) {
    if (part->name)
        return profile_string(profile, part->name);
    return span_basename(strings_span(&profile->strings, profile->recordings.items[part->recording].path))
        .data;
}

struct table *parts_view(struct analysis *analysis, const struct query *query) {
    const struct profile *profile = analysis->profile;
    bool has_pids = false, has_tids = false, has_triggers = false, overflow = false;
    for (size_t id = 0; id < profile->own_part_count; id++) {
        has_pids |= profile->parts.items[id].pid >= 0;
        has_tids |= profile->parts.items[id].tid >= 0;
        has_triggers |= profile->parts.items[id].trigger != 0;
    }
    const struct column columns[] = {
        {NULL, "On", .type = COLUMN_FLAG},
        {"index", "Part", .type = COLUMN_NUMBER},
        {"name", "Name", COLUMN_TEXT, .sort = SORT_NAME},
        {"pid", has_pids ? "Pid" : NULL, COLUMN_NUMBER, .optional = true},
        {"tid", has_tids ? "Thread" : NULL, .type = COLUMN_NUMBER},
        {"trigger", has_triggers ? "Trigger" : NULL, .type = COLUMN_TEXT},
        {"self", "Self", COLUMN_COST, .sort = SORT_SELF, .main = true},
        {"active", NULL, .type = COLUMN_FLAG},
        {"description", NULL, .type = COLUMN_TEXT},
    };
    struct table *table = sheet_new(analysis, columns, COUNT_OF(columns));
    // Of all parts, so that a part's share stays the same as others are toggled.
    table->whole[SIDE_CURRENT] = 0;
    for (uint32_t id = 0; id < profile->own_part_count; id++) {
        const struct part *part = &profile->parts.items[id];
        bool active = analysis->selection.active.items[id];
        int64_t self = costs_of_part(profile, id, analysis->event, analysis->selection.window, &overflow);
        checked_add(&table->whole[SIDE_CURRENT], self, &overflow);
        struct row row = ROW_DEFAULT;
        row.part = id;
        row.style = active ? ROW_PLAIN : ROW_DIM;
        sheet_add(table, row,
                  (struct cell[]){INTEGER_CELL(active), INTEGER_CELL(id + 1),
                                  TEXT_CELL(part_name(profile, part)), id_cell(part->pid), id_cell(part->tid),
                                  TEXT_CELL(profile_string(profile, part->trigger)), INTEGER_CELL(self),
                                  INTEGER_CELL(active),
                                  TEXT_CELL(profile_string(profile, part->description))});
    }
    table_sort_by(table, query->sort, SORT_DEFAULT);
    return table;
}
