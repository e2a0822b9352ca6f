// The tracks view, and what the views of single tracks share.
#include "prowl/view/sheet.h"
#include "prowl/view/timeline_views.h"

bool query_wants_track(const struct query *query, const struct timeline_track *track) {
    return !query->track || strstr(track->name, query->track);
}

static void explain_emptiness(struct table *table, const struct timeline *timeline, const struct query *query,
                              const char *what) {
    size_t wanted = 0;
    VEC_EACH (const struct timeline_track, track, &timeline->tracks)
        wanted += query_wants_track(query, track);
    if (query->track && !wanted)
        text_addf(&table->note, "No track has \"%s\" in its name; the tracks view lists them.\n",
                  query->track);
    else if (!table->analysis->profile->duration && !timeline->tracks.count)
        text_addf(&table->note, "No %s: this profile has no timestamps.\n", what);
    else if (!window_is_all(table->analysis->selection.window))
        text_addf(&table->note, "No %s in this time window.\n", what);
    else
        text_addf(&table->note, "No %s in the active parts.\n", what);
}

void explain_timeline_table(struct table *table, const struct timeline *timeline, const struct query *query,
                            const char *what) {
    if (!table->item_count)
        explain_emptiness(table, timeline, query, what);
    if (timeline->cut)
        text_add(&table->note, "The call charts are too large and end early; choose fewer threads.\n");
    if (table->analysis->selection.filters.count)
        text_add(&table->note, "Tracks are shown as recorded: focus, ignore and hide don't apply.\n");
}

struct table *tracks_view(struct analysis *analysis, const struct query *query) {
    static const struct column columns[] = {
        {"name", "Track", COLUMN_TEXT, .field = 0, .sort = SORT_NAME},
        {"kind", "Kind", COLUMN_TEXT, .field = 1},
        {"count", "Count", COLUMN_COUNT, .field = 2, .sort = SORT_CALLS},
    };
    struct timeline *timeline = timeline_new(analysis->costs[SIDE_CURRENT], TIMELINE_WITH_CHARTS);
    struct table *table = sheet_new(analysis, columns, COUNT_OF(columns));
    VEC_EACH (const struct timeline_track, entry, &timeline->tracks) {
        size_t count = track_count_in(entry->track, analysis->selection.window);
        if (!count || !query_wants_track(query, entry))
            continue;
        struct row row = ROW_DEFAULT;
        row.part = entry->track->part;
        row.track = entry->track->name;
        sheet_add(table, row,
                  (struct cell[]){TEXT_CELL(entry->name), TEXT_CELL(track_kind_name(entry->track->kind)),
                                  INTEGER_CELL((int64_t)count)});
    }
    explain_timeline_table(table, timeline, query, "tracks");
    timeline_free(timeline);
    table_sort_by(table, query->sort, SORT_DEFAULT);
    return table;
}
