#include "prowl/view/stored_table.h"
#include "prowl/view/timeline/views.h"

// The states are in the order of `enum thread_state`.
enum field { NAME, TID, RUNNING, RUNNABLE, SLEEPING, UNINTERRUPTIBLE, SWITCHES, FIELD_COUNT };

static const struct column columns[FIELD_COUNT] = {
    {"name", "Thread", COLUMN_TEXT, .sort = SORT_NAME},
    {"tid", "TID", .type = COLUMN_NUMBER},
    {"running", "Running", COLUMN_TIME, .sort = SORT_SELF},
    {"runnable", "Runnable", .type = COLUMN_TIME},
    {"sleeping", "Sleeping", .type = COLUMN_TIME},
    {"uninterruptible", "Uninterruptible", .type = COLUMN_TIME},
    {"switches", "Switches", COLUMN_COUNT, .sort = SORT_CALLS},
};

// The slices of a lane don't overlap, so these sums stay within the trace's duration.
static void add_states(const struct profile *profile, const slice_vec *lane, struct window window,
                       struct cell *cells) {
    struct index_range range = lane_range(lane, window);
    for (size_t i = range.first; i < range.end; i++) {
        struct window time = slice_clip(&lane->items[i], window);
        cells[RUNNING + profile->runs.items[lane->items[i].detail].state].integer += time.to - time.from;
    }
}

static void add_thread(struct table *table, const struct scheduled_thread *thread, struct window window) {
    const struct profile *profile = table->result->profile;
    struct cell cells[FIELD_COUNT] = {TEXT_CELL(profile_string(profile, thread->name)),
                                      INTEGER_CELL(thread->tid)};
    for (enum field field = RUNNING; field < FIELD_COUNT; field++)
        cells[field] = INTEGER_CELL(0);
    VEC_EACH (const int64_t, time, &thread->switches)
        cells[SWITCHES].integer += *time >= window.from && *time < window.to;

    struct row row = ROW_DEFAULT;
    const struct track *states =
        thread->state_track == NO_ID ? NULL : &profile->tracks.items[thread->state_track];
    if (states && track_count_in(states, window)) {
        add_states(profile, &states->lanes.items[0], window, cells);
        row.part = states->part;
        row.track = states->name;
    }
    if (row.track || cells[SWITCHES].integer)
        stored_table_add(table, row, cells);
}

struct table *threads_view(const struct result *result, const struct query *query) {
    const struct profile *profile = result->profile;
    struct table *table = stored_table_new(result, columns, COUNT_OF(columns));
    id_vec selected = selected_scheduled_threads(result->costs[SIDE_CURRENT]);
    VEC_EACH (const uint32_t, thread, &selected)
        add_thread(table, &profile->scheduled_threads.items[*thread], result->selection.window);
    VEC_FREE(&selected);
    if (!profile->scheduled_threads.count)
        text_add(&table->note,
                 "No scheduler events: record them with `perf sched record` or `trace-cmd record "
                 "-e sched`; the parts view has each thread's cost.\n");
    else if (!table->item_count)
        text_add(&table->note, "No thread was scheduled in the active parts and this time window.\n");
    table_sort_by(table, query->sort, SORT_SELF);
    return table;
}
