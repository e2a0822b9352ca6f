#include "prowl/model/costs/breakdown.h"
#include "prowl/view/stored_table.h"
#include "prowl/view/views.h"

// `costs` are the total, self and inclusive.
static void add_row(struct table *table, struct row row, const struct event *event, const char *title,
                    const struct cell *costs) {
    stored_table_add(table, row,
                     (struct cell[]){TEXT_CELL(event->name), TEXT_CELL(title), TEXT_CELL(event->description),
                                     TEXT_CELL(event->unit), costs[0], costs[1], costs[2],
                                     TEXT_CELL(event->description),
                                     TEXT_CELL(event->formula ? event->formula : ""), costs[1], costs[2]});
}

// A pane's rows are there to be picked, which a ratio can't be.
static void add_ratio(struct table *table, const struct breakdown *breakdown, const struct ratio *ratio,
                      const struct query *query, bool *overflow) {
    struct breakdown_cost above = breakdown_of_sum(breakdown, &ratio->dividend, NO_ID, overflow),
                          below = breakdown_of_sum(breakdown, &ratio->divisor, NO_ID, overflow);
    const struct cell values[] = {
        ratio_cell(ratio, INTEGER_CELL(above.total), INTEGER_CELL(below.total)),
        ratio_cell(ratio, INTEGER_CELL(above.self), INTEGER_CELL(below.self)),
        ratio_cell(ratio, INTEGER_CELL(above.inclusive), INTEGER_CELL(below.inclusive))};
    const struct event listed = {ratio->name, ratio->description, "", .formula = ratio->formula};
    if (!query->interactive)
        add_row(table, ROW_DEFAULT, &listed, ratio->name, values);
    else if (values[0].kind == CELL_REAL)
        text_addf(&table->note, "%s = %s is %.3g in all.\n", ratio->name, ratio->formula, values[0].real);
}

struct table *events_view(const struct result *result, const struct query *query) {
    const struct costs *costs = result->costs[SIDE_CURRENT];
    bool selected = query->function != NO_ID, overflow = false;
    const struct column columns[] = {
        {"name", NULL, .type = COLUMN_TEXT},
        {NULL, "Event", COLUMN_TEXT, .sort = SORT_NAME},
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
        char *title = span_copy(event_title(event));
        add_row(
            table, row, event, title,
            (struct cell[]){INTEGER_CELL(cost.total), INTEGER_CELL(cost.self), INTEGER_CELL(cost.inclusive)});
        free(title);
    }
    VEC_EACH (const struct ratio, ratio, &result->selection.ratios)
        add_ratio(table, &breakdown, ratio, query, &overflow);
    breakdown_free(&breakdown);
    if (overflow)
        warn_of_overflow(query->warnings);
    if (selected)
        text_add(&table->subject, costs_function_name(costs, query->function));
    table->start_row = result->selection.event;
    return table;
}
