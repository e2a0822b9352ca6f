#include "prowl/view/timeline/views.h"

enum field { TRACK, TIME, VALUE, UNIT };

struct listed_point {
    const struct timeline_track *entry;
    const struct counter_point *point;
};

struct point_list {
    struct timeline *timeline;
    VEC(struct listed_point) points;
};

static struct cell point_cell(struct table *table, size_t item, int field, enum side side) {
    (void)side;
    const struct point_list *list = table->data;
    const struct listed_point *listed = &list->points.items[item];
    if (field == TRACK)
        return TEXT_CELL(listed->entry->name);
    if (field == UNIT)
        return TEXT_CELL(counter_unit_name(listed->entry->track->unit));
    return field == TIME ? INTEGER_CELL(listed->point->time) : REAL_CELL(listed->point->value);
}

static void describe_point(struct table *table, size_t item, struct row *row) {
    const struct point_list *list = table->data;
    const struct listed_point *listed = &list->points.items[item];
    row->part = listed->entry->track->part;
    row->track = listed->entry->track->name;
    row->timed = true;
    row->time = (struct window){listed->point->time, listed->point->time};
}

static void free_list(void *data) {
    struct point_list *list = data;
    timeline_free(list->timeline);
    VEC_FREE(&list->points);
    free(list);
}

struct table *counters_view(const struct result *result, const struct query *query) {
    static const struct table_source source = {point_cell, describe_point, free_list};
    struct point_list *list = NEW(struct point_list);
    list->timeline = timeline_new(result->costs[SIDE_CURRENT], TIMELINE_RECORDED);
    VEC_EACH (const struct timeline_track, entry, &list->timeline->tracks) {
        if (!query_wants_track(query, entry))
            continue;
        struct index_range range = counter_range(entry->track, result->selection.window);
        for (size_t i = range.first; i < range.end; i++)
            VEC_PUSH(&list->points, (struct listed_point){entry, &entry->track->points.items[i]});
    }
    struct table *table = table_new(result, &source, list, list->points.count);
    table_add_column(table,
                     (struct column){"track", "Track", COLUMN_TEXT, .field = TRACK, .sort = SORT_NAME});
    table_add_column(table, (struct column){"time", "Time", COLUMN_INSTANT, .field = TIME});
    table_add_column(table, (struct column){"value", "Value", COLUMN_REAL, .field = VALUE});
    table_add_column(table, (struct column){"unit", "Unit", COLUMN_TEXT, .field = UNIT});
    explain_timeline_table(table, list->timeline, query, "counter samples");
    table_sort_by(table, query->sort, SORT_DEFAULT);
    return table;
}
