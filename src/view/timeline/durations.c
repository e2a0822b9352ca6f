#include "prowl/model/time/durations.h"
#include "prowl/view/stored_table.h"
#include "prowl/view/timeline/views.h"

static void add_function(struct table *table, uint32_t id, const struct durations *durations) {
    const struct costs *costs = table->result->costs[SIDE_CURRENT];
    const struct function *function = &costs->profile->functions.items[id];
    struct row row = function_row(id);
    row.timed = true;
    row.time = (struct window){durations->longest_start, durations->longest_start + durations->maximum};
    stored_table_add(table, row,
                     (struct cell[]){INTEGER_CELL((int64_t)durations->count),
                                     INTEGER_CELL(durations->minimum), INTEGER_CELL(durations->median),
                                     INTEGER_CELL(durations->mean), INTEGER_CELL(durations->maximum),
                                     INTEGER_CELL(durations->longest_start),
                                     TEXT_CELL(costs_function_name(costs, id)),
                                     TEXT_CELL(profile_string(costs->profile, function->file))});
}

struct table *durations_view(const struct result *result, const struct query *query) {
    static const struct column columns[] = {
        {"calls", "Calls", COLUMN_COUNT, .sort = SORT_CALLS},
        {"min", "Min", .type = COLUMN_TIME},
        {"median", "Median", .type = COLUMN_TIME},
        {"mean", "Mean", .type = COLUMN_TIME},
        {"max", "Max", COLUMN_TIME, .sort = SORT_INCLUSIVE},
        {"max_start", NULL, .type = COLUMN_INSTANT},
        {"name", "Function", COLUMN_NAME, .sort = SORT_NAME},
        {"file", NULL, COLUMN_PATH, .sort = SORT_LOCATION},
    };
    const struct costs *costs = result->costs[SIDE_CURRENT];
    struct table *table = stored_table_new(result, columns, COUNT_OF(columns));
    if (!costs_have_ranges(costs)) {
        text_add(&table->note,
                 "No durations: only traces that record each call's start and end have them.\n");
        return table;
    }
    struct durations *durations = durations_of_all(costs);
    for (uint32_t function = 0; function < costs->profile->functions.count; function++)
        if (durations[function].count)
            add_function(table, function, &durations[function]);
    free(durations);
    if (!table->item_count)
        text_add(&table->note, "No calls pass the time window and the filters.\n");
    table_sort_by(table, query->sort, SORT_INCLUSIVE);
    return table;
}
