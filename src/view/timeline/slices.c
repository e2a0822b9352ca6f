// The slices and messages views.
#include "prowl/base/sort.h"
#include "prowl/model/time/mark_level.h"
#include "prowl/view/timeline/views.h"

enum field { TRACK, NAME, START, DURATION, DEPTH, DETAIL, TID, CPU, TAKEN_BY, LEVEL, TEXT };

struct listed_slice {
    int64_t start;
    struct slice_ref ref;
};

struct slice_list {
    struct timeline *timeline;
    VEC(struct listed_slice) slices;
};

static struct cell run_cell(const struct run *run, enum field field) {
    if (!run)
        return NO_CELL;
    return id_cell(field == TID ? run->tid : field == CPU ? run->cpu : run->taken_by);
}

static struct cell message_cell(const char *label, enum field field) {
    const char *text;
    enum mark_level level = mark_level(label, &text);
    return TEXT_CELL(field == LEVEL ? mark_level_name(level) : text);
}

static struct cell slice_cell(struct table *table, size_t item, int field, enum side side) {
    (void)side;
    const struct slice_list *list = table->data;
    const struct profile *profile = table->result->profile;
    struct slice_ref ref = list->slices.items[item].ref;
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
    case TEXT:
        return message_cell(slice_name(profile, entry->track, slice), (enum field)field);
    default:
        return run_cell(slice_run(profile, entry->track, slice), (enum field)field);
    }
}

static void describe_slice(struct table *table, size_t item, struct row *row) {
    const struct slice_list *list = table->data;
    struct slice_ref ref = list->slices.items[item].ref;
    const struct track *track = timeline_track(list->timeline, ref.track);
    const struct slice *slice = timeline_slice(list->timeline, ref);
    row->function = slice_function(table->result->costs[SIDE_CURRENT], track, slice);
    row->part = track->part;
    row->track = track->name;
    row->timed = true;
    row->time = slice_clip(slice, table->result->selection.window);
}

static void free_list(void *data) {
    struct slice_list *list = data;
    timeline_free(list->timeline);
    VEC_FREE(&list->slices);
    free(list);
}

static void list_track(struct slice_list *list, uint32_t index, struct window window) {
    const struct track *track = timeline_track(list->timeline, index);
    for (uint32_t lane = 0; lane < track->lanes.count; lane++) {
        struct index_range range = lane_range(&track->lanes.items[lane], window);
        for (size_t i = range.first; i < range.end; i++)
            VEC_PUSH(&list->slices,
                     (struct listed_slice){track->lanes.items[lane].items[i].start, {index, lane, i}});
    }
}

// The sort is stable and lanes are listed outermost first, so a parent precedes a child that starts with it.
static void sort_by_start(struct slice_list *list, size_t first) {
    if (first < list->slices.count)
        sort_by_key(list->slices.items + first, list->slices.count - first, sizeof(struct listed_slice),
                    offsetof(struct listed_slice, start));
}

static struct slice_list *new_list(const struct result *result, enum timeline_content content) {
    struct slice_list *list = NEW(struct slice_list);
    list->timeline = timeline_new(result->costs[SIDE_CURRENT], content);
    return list;
}

static struct table *list_table(const struct result *result, struct slice_list *list,
                                const struct column *columns, size_t column_count) {
    static const struct table_source source = {slice_cell, describe_slice, free_list};
    struct table *table = table_new(result, &source, list, list->slices.count);
    table_add_columns(table, columns, column_count);
    return table;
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
    struct slice_list *list = new_list(result, TIMELINE_WITH_CHARTS);
    bool scheduled = false;
    for (uint32_t i = 0; i < list->timeline->tracks.count; i++) {
        const struct timeline_track *entry = &list->timeline->tracks.items[i];
        if (!query_wants_track(query, entry))
            continue;
        scheduled |= entry->track->kind == TRACK_CPU || entry->track->kind == TRACK_STATE;
        size_t first = list->slices.count;
        list_track(list, i, result->selection.window);
        sort_by_start(list, first);
    }
    struct table *table =
        list_table(result, list, columns, COUNT_OF(columns) - (scheduled ? 0 : SCHEDULER_COLUMNS));
    explain_timeline_table(table, list->timeline, query, "slices");
    table_sort_by(table, query->sort, SORT_DEFAULT);
    return table;
}

// Such as "3 warning, 9 debug", the gravest first.
static void count_levels(const struct slice_list *list, struct text *out) {
    size_t counts[LEVEL_COUNT] = {0};
    VEC_EACH (const struct listed_slice, listed, &list->slices) {
        const char *label =
            profile_string(list->timeline->profile, timeline_slice(list->timeline, listed->ref)->label);
        counts[mark_level(label, &label)]++;
    }
    for (enum mark_level level = LEVEL_FATAL; level > LEVEL_NONE; level--)
        if (counts[level])
            text_addf(out, "%s%zu %s", out->length ? ", " : "", counts[level], mark_level_name(level));
}

struct table *messages_view(const struct result *result, const struct query *query) {
    static const struct column columns[] = {
        {"time", "Time", COLUMN_INSTANT, .field = START},
        {"level", "Level", COLUMN_TEXT, .field = LEVEL},
        {"track", "Track", COLUMN_TEXT, .field = TRACK, .sort = SORT_LOCATION, .optional = true},
        {"text", "Message", COLUMN_TEXT, .field = TEXT, .sort = SORT_NAME},
    };
    struct slice_list *list = new_list(result, TIMELINE_RECORDED);
    for (uint32_t i = 0; i < list->timeline->tracks.count; i++) {
        const struct timeline_track *entry = &list->timeline->tracks.items[i];
        if (entry->track->kind == TRACK_MARKS && query_wants_track(query, entry))
            list_track(list, i, result->selection.window);
    }
    sort_by_start(list, 0);
    struct table *table = list_table(result, list, columns, COUNT_OF(columns));
    count_levels(list, &table->subject);
    explain_timeline_table(table, list->timeline, query, "messages or marks");
    table_sort_by(table, query->sort, SORT_DEFAULT);
    return table;
}
