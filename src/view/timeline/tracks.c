// The tracks view, and what the views of single tracks share.
#include "prowl/model/time/activity.h"
#include "prowl/view/stored_table.h"
#include "prowl/view/timeline/views.h"

#include <ctype.h>

bool query_wants_track(const struct query *query, const struct timeline_track *track) {
    return track->track->kind != TRACK_FRAMES && (!query->track || strstr(track->name, query->track));
}

static bool wants_any_track(const struct timeline *timeline, const struct query *query) {
    VEC_EACH (const struct timeline_track, track, &timeline->tracks)
        if (query_wants_track(query, track))
            return true;
    return false;
}

static void explain_emptiness(struct table *table, const struct timeline *timeline, const struct query *query,
                              const char *what) {
    if (query->track && !wants_any_track(timeline, query))
        text_addf(&table->note, "No track has \"%s\" in its name; the tracks view lists them.\n",
                  query->track);
    else if (!profile_is_timed(timeline->profile))
        text_addf(&table->note, "No %s: this profile has no timestamps.\n", what);
    else if (table->result->costs[SIDE_CURRENT]->labels)
        text_addf(&table->note, "No %s here carry these labels.\n", what);
    else if (!window_is_all(table->result->selection.window))
        text_addf(&table->note, "No %s in this time window.\n", what);
    else
        text_addf(&table->note, "No %s in the active parts.\n", what);
}

// Scripts get no notes, and must not take these rows for the whole or the filtered truth.
static void warn(struct table *table, const struct query *query, const char *sentence) {
    if (query->for_scripts && query->warnings)
        diagnostics_add(query->warnings, SEVERITY_WARNING, "", 0, "%c%s", tolower(sentence[0]), sentence + 1);
    else
        text_addf(&table->note, "%s.\n", sentence);
}

void explain_timeline_table(struct table *table, const struct timeline *timeline, const struct query *query,
                            const char *what) {
    if (!table->item_count)
        explain_emptiness(table, timeline, query, what);
    if (timeline->cut)
        warn(table, query,
             table->result->costs[SIDE_CURRENT]->parts.count > 1
                 ? "The call charts are too large and end early; choose fewer threads"
                 : "The call chart is too large and ends early");
    else if (table->result->selection.filters.count)
        warn(table, query, "Tracks are shown as recorded; focus, ignore and hide don't apply");
}

struct table *tracks_view(const struct result *result, const struct query *query) {
    static const struct column columns[] = {
        {"name", "Track", COLUMN_TEXT, .sort = SORT_NAME},
        {"kind", "Kind", .type = COLUMN_TEXT},
        {"count", "Count", COLUMN_COUNT, .sort = SORT_CALLS},
    };
    struct timeline *timeline = timeline_new(result->costs[SIDE_CURRENT], TIMELINE_WITH_CHARTS);
    struct table *table = stored_table_new(result, columns, COUNT_OF(columns));
    VEC_EACH (const struct timeline_track, entry, &timeline->tracks) {
        size_t count = track_count_in(entry->track, result->selection.window);
        if (!count || !query_wants_track(query, entry))
            continue;
        struct row row = ROW_DEFAULT;
        row.part = entry->track->part;
        row.track = entry->track->name;
        stored_table_add(table, row,
                         (struct cell[]){TEXT_CELL(entry->name),
                                         TEXT_CELL(track_kind_name(entry->track->kind)),
                                         INTEGER_CELL((int64_t)count)});
    }
    explain_timeline_table(table, timeline, query, "tracks");
    timeline_free(timeline);
    table_sort_by(table, query->sort, SORT_DEFAULT);
    return table;
}
