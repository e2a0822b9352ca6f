// The slices and messages views.
#include "prowl/base/sort.h"
#include "prowl/view/timeline/slice_list.h"
#include "prowl/view/timeline/views.h"

enum field { TRACK, NAME, START, DURATION, DEPTH, DETAIL, TID, CPU, TAKEN_BY, LEVEL, TEXT };

static struct cell run_cell(const struct run *run, enum field field) {
    if (!run)
        return NO_CELL;
    return id_cell(field == TID ? run->thread.tid : field == CPU ? run->cpu : run->successor.tid);
}

static struct cell slice_cell(struct table *table, size_t item, int field, enum side side) {
    (void)side;
    const struct slice_list *list = table->data;
    const struct profile *profile = table->result->profile;
    struct slice_ref ref = slice_list_at(list, item);
    const struct timeline_track *entry = &list->timeline->tracks.items[ref.track];
    const struct slice *slice = timeline_slice(list->timeline, ref);
    struct window time = slice_clip(slice, table->result->selection.window);
    switch ((enum field)field) {
    case TRACK:
        return TEXT_CELL(entry->name);
    case NAME:
        return TEXT_CELL(slice_name(profile, entry->track, slice));
    case START:
        return INTEGER_CELL(time.from);
    case DURATION:
        return INTEGER_CELL(time.to - time.from);
    case DEPTH:
        return INTEGER_CELL(ref.lane);
    case DETAIL:
        text_clear(&table->scratch);
        slice_add_detail(&table->scratch, profile, entry->track, slice);
        return TEXT_CELL(text_string(&table->scratch));
    case LEVEL:
        return TEXT_CELL(mark_level_name(track_message(entry->track, ref.index).level));
    case TEXT:
        return TEXT_CELL(profile_string(profile, track_message(entry->track, ref.index).text));
    default:
        return run_cell(slice_run(profile, entry->track, slice), (enum field)field);
    }
}

static const struct table_source source = {slice_cell, slice_list_describe, slice_list_free};

struct called {
    const struct costs *costs;
    uint32_t function;
};

static bool is_call(const void *context, const struct timeline *timeline, struct slice_ref ref) {
    const struct called *called = context;
    return slice_function(called->costs, timeline_track(timeline, ref.track),
                          timeline_slice(timeline, ref)) == called->function;
}

struct table *slices_view(const struct result *result, const struct query *query) {
    enum { SCHEDULER_COLUMNS = 3 };
    static const struct column columns[] = {
        {"track", "Track", COLUMN_TEXT, .field = TRACK, .sort = SORT_LOCATION},
        {"name", "Name", COLUMN_NAME, .field = NAME, .sort = SORT_NAME},
        {"start", "Start", COLUMN_INSTANT, .field = START},
        {"duration", "Duration", COLUMN_TIME, .field = DURATION, .sort = SORT_INCLUSIVE},
        {"depth", "Depth", COLUMN_NUMBER, .field = DEPTH, .optional = true},
        {"detail", NULL, COLUMN_TEXT, .field = DETAIL},
        {"tid", "TID", COLUMN_NUMBER, .field = TID, .optional = true},
        {"cpu", "CPU", COLUMN_NUMBER, .field = CPU, .optional = true},
        {"taken_by", "Taken by", COLUMN_NUMBER, .field = TAKEN_BY, .optional = true},
    };
    struct slice_list *list = slice_list_new(result, TIMELINE_WITH_CHARTS);
    bool scheduled = false;
    for (uint32_t i = 0; i < list->timeline->tracks.count; i++) {
        const struct timeline_track *entry = &list->timeline->tracks.items[i];
        if (!query_wants_track(query, entry))
            continue;
        scheduled |= entry->track->kind == TRACK_CPU || entry->track->kind == TRACK_STATE;
        slice_list_add_track(list, i, result->selection.window);
    }
    // In the explorer some function is always selected.
    struct called called = {result->costs[SIDE_CURRENT], query->interactive ? NO_ID : query->function};
    if (called.function != NO_ID)
        slice_list_keep(list, is_call, &called);
    struct table *table = slice_list_table(result, list, &source, columns,
                                           COUNT_OF(columns) - (scheduled ? 0 : SCHEDULER_COLUMNS));
    if (called.function != NO_ID)
        text_add(&table->subject, costs_function_name(called.costs, called.function));
    explain_timeline_table(table, list->timeline, query, "slices");
    table_sort_by(table, query->sort, SORT_DEFAULT);
    return table;
}

// Such as "3 warning, 9 debug", the gravest first.
static void count_levels(const struct slice_list *list, struct text *out) {
    size_t counts[LEVEL_COUNT] = {0};
    VEC_EACH (const struct listed_slice, listed, &list->slices)
        counts[track_message(timeline_track(list->timeline, listed->track), listed->index).level]++;
    for (enum mark_level level = LEVEL_FATAL; level > LEVEL_NONE; level--)
        if (counts[level])
            text_addf(out, "%s%zu %s", out->length ? ", " : "", counts[level], mark_level_name(level));
}

static int64_t mark_time(const struct timeline *timeline, const struct listed_slice *mark) {
    return timeline_slice(timeline, (struct slice_ref){mark->track, 0, mark->index})->start;
}

static int compare_starts(const void *a, const void *b, void *timeline) {
    return COMPARE(mark_time(timeline, a), mark_time(timeline, b));
}

struct table *messages_view(const struct result *result, const struct query *query) {
    static const struct column columns[] = {
        {"time", "Time", COLUMN_INSTANT, .field = START},
        {"level", "Level", COLUMN_TEXT, .field = LEVEL},
        {"track", "Track", COLUMN_TEXT, .field = TRACK, .sort = SORT_LOCATION, .optional = true},
        {"text", "Message", COLUMN_TEXT, .field = TEXT, .sort = SORT_NAME},
    };
    struct slice_list *list = slice_list_new(result, TIMELINE_RECORDED);
    for (uint32_t i = 0; i < list->timeline->tracks.count; i++) {
        const struct timeline_track *entry = &list->timeline->tracks.items[i];
        if (entry->track->kind == TRACK_MARKS && query_wants_track(query, entry))
            slice_list_add_track(list, i, result->selection.window);
    }
    VEC_SORT(&list->slices, compare_starts, list->timeline);
    struct table *table = slice_list_table(result, list, &source, columns, COUNT_OF(columns));
    count_levels(list, &table->subject);
    explain_timeline_table(table, list->timeline, query, "messages or marks");
    table_sort_by(table, query->sort, SORT_DEFAULT);
    return table;
}
