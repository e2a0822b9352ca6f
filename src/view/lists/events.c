#include "prowl/model/costs/breakdown.h"
#include "prowl/view/stored_table.h"
#include "prowl/view/views.h"

struct table *events_view(const struct result *result, const struct query *query) {
    const struct costs *costs = result->costs[SIDE_CURRENT];
    bool selected = query->function != NO_ID, overflow = false;
    const struct column columns[] = {
        {"name", "Event", COLUMN_TEXT, .sort = SORT_NAME},
        {"description", NULL, .type = COLUMN_TEXT},
        {"unit", NULL, .type = COLUMN_TEXT},
        {"total", "Total", .type = COLUMN_AMOUNT},
        {NULL, selected ? "Self" : NULL, COLUMN_COST, .main = true},
        {NULL, selected ? "Incl" : NULL, .type = COLUMN_COST},
        {NULL, "Description", .type = COLUMN_TEXT},
        {"formula", "Formula", COLUMN_TEXT, .optional = true},
        {selected ? "self" : NULL, NULL, .type = COLUMN_COST},
        {selected ? "inclusive" : NULL, NULL, .type = COLUMN_COST},
    };
    struct table *table = stored_table_new(result, columns, COUNT_OF(columns));
    struct breakdown breakdown;
    breakdown_init(&breakdown, costs, &result->selection, query->function);
    for (uint32_t id = 0; id < result->selection.events.list.count; id++) {
        const struct event *event = &result->selection.events.list.items[id];
        struct breakdown_cost cost = breakdown_of(&breakdown, id, NO_ID, &overflow);
        struct row row = ROW_DEFAULT;
        row.event = id;
        row.whole = cost.total;
        struct cell self = INTEGER_CELL(cost.self), inclusive = INTEGER_CELL(cost.inclusive);
        stored_table_add(table, row,
                         (struct cell[]){TEXT_CELL(event->name), TEXT_CELL(event->description),
                                         TEXT_CELL(event->unit), INTEGER_CELL(cost.total), self, inclusive,
                                         TEXT_CELL(event->description),
                                         TEXT_CELL(event->formula ? event->formula : ""), self, inclusive});
    }
    breakdown_free(&breakdown);
    if (overflow)
        warn_of_overflow(query->warnings);
    if (selected)
        text_add(&table->subject, costs_function_name(costs, query->function));
    table->start_row = result->selection.event;
    return table;
}
