#include "prowl/view/timeline/slice_list.h"
#include "prowl/view/timeline/views.h"

enum field { START, DURATION, SLOW, SELF, NAME };

static struct cell frame_cell(struct table *table, size_t item, int field, enum side side) {
    (void)side;
    const struct slice_list *list = table->data;
    struct slice_ref ref = slice_list_at(list, item);
    const struct slice *frame = timeline_slice(list->timeline, ref);
    switch ((enum field)field) {
    case START:
        return INTEGER_CELL(frame->start);
    case DURATION:
        return INTEGER_CELL(frame->end - frame->start);
    case SLOW:
        return INTEGER_CELL(frame_is_slow(frame));
    case SELF:
        return INTEGER_CELL(timeline_track(list->timeline, ref.track)->frames.items[frame->detail].self);
    default:
        return TEXT_CELL(profile_string(table->result->profile, frame->label));
    }
}

static void describe_frame(struct table *table, size_t item, struct row *row) {
    const struct slice_list *list = table->data;
    slice_list_describe(table, item, row);
    row->style =
        frame_is_slow(timeline_slice(list->timeline, slice_list_at(list, item))) ? ROW_PLAIN : ROW_DIM;
}

struct table *frames_view(const struct result *result, const struct query *query) {
    static const struct table_source source = {frame_cell, describe_frame, slice_list_free};
    static const struct column columns[] = {
        {"start", "Start", COLUMN_INSTANT, .field = START},
        {"duration", "Frame", COLUMN_TIME, DURATION, .sort = SORT_INCLUSIVE},
        {"slow", NULL, COLUMN_FLAG, .field = SLOW},
        {"self", "Self", COLUMN_TIME, SELF, .sort = SORT_SELF},
        {"name", "Ran longest", COLUMN_NAME, NAME, .sort = SORT_NAME},
    };
    struct slice_list *list = slice_list_new(result, TIMELINE_RECORDED);
    for (uint32_t i = 0; i < list->timeline->tracks.count; i++)
        if (timeline_track(list->timeline, i)->kind == TRACK_FRAMES)
            slice_list_add_track(list, i, result->selection.window);
    struct table *table = slice_list_table(result, list, &source, columns, COUNT_OF(columns));
    size_t slow = 0;
    for (size_t i = 0; i < list->slices.count; i++)
        slow += frame_is_slow(timeline_slice(list->timeline, slice_list_at(list, i)));
    int limit = (int)(SLOW_FRAME_NANOSECONDS / 1000000);
    if (table->item_count && query->interactive)
        text_addf(&table->subject, "%zu over %d ms", slow, limit);
    else if (table->item_count)
        text_addf(&table->note, "%zu of %zu frames took over %d ms.\n", slow, table->item_count, limit);
    else
        text_add(&table->note,
                 "No frames here: only QML traces with animation or scene graph events have them.\n");
    table_sort_by(table, query->sort, SORT_INCLUSIVE);
    return table;
}
