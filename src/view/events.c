#include "prowl/base/checked.h"
#include "prowl/view/sheet.h"
#include "prowl/view/views.h"

static int64_t total_of(const struct analysis *analysis, uint32_t event) {
    int64_t total = 0;
    bool overflow = false;
    VEC_EACH (const uint32_t, part, &analysis->costs[SIDE_CURRENT]->parts)
        checked_add(&total,
                    costs_of_part(analysis->profile, *part, event, analysis->selection.window, &overflow),
                    &overflow);
    return total;
}

struct table *events_view(struct analysis *analysis, const struct query *query) {
    (void)query;
    static const struct column columns[] = {
        {"name", "Event", COLUMN_TEXT, .sort = SORT_NAME},
        {"description", NULL, .type = COLUMN_TEXT},
        {"unit", NULL, .type = COLUMN_TEXT},
        {"total", "Total", .type = COLUMN_AMOUNT},
        {NULL, "Description", .type = COLUMN_TEXT},
        {"formula", "Formula", COLUMN_TEXT, .optional = true},
    };
    struct table *table = sheet_new(analysis, columns, COUNT_OF(columns));
    for (uint32_t id = 0; id < analysis->profile->events.list.count; id++) {
        const struct event *event = &analysis->profile->events.list.items[id];
        struct row row = ROW_DEFAULT;
        row.event = id;
        sheet_add(table, row,
                  (struct cell[]){TEXT_CELL(event->name), TEXT_CELL(event->description),
                                  TEXT_CELL(event->unit), INTEGER_CELL(total_of(analysis, id)),
                                  TEXT_CELL(event->description),
                                  TEXT_CELL(event->formula ? event->formula : "")});
    }
    table->start_row = analysis->event;
    return table;
}
