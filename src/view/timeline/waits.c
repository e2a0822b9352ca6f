#include "prowl/model/time/waits.h"
#include "prowl/view/timeline/slice_list.h"
#include "prowl/view/timeline/views.h"

enum field {
    NAME,
    TID,
    START,
    DURATION,
    PRIORITY,
    LEFT_IN,
    WAKER,
    WAKER_TID,
    WHY,
    CPU,
    HOLDER,
    SHOWN_HOLDER,
    HOLDER_TID,
    HELD,
    HOLDER_PRIORITY
};

static struct cell priority_cell(const struct run *run) {
    return run->priority == NO_PRIORITY ? NO_CELL : INTEGER_CELL(run->priority);
}

static struct cell cause_cell(struct table *table, struct wait_cause cause, enum field field) {
    if (field == CPU || cause.cpu < 0)
        return id_cell(cause.cpu);
    if (field == HELD)
        return INTEGER_CELL(cause.held);
    if (!cause.holder)
        return field == SHOWN_HOLDER ? TEXT_CELL("(idle)") : NO_CELL;
    if (field == HOLDER_TID)
        return INTEGER_CELL(cause.holder->thread.tid);
    return field == HOLDER_PRIORITY
               ? priority_cell(cause.holder)
               : TEXT_CELL(profile_string(table->result->profile, cause.holder->thread.name));
}

static struct cell wait_cell(struct table *table, size_t item, int field, enum side side) {
    (void)side;
    const struct slice_list *list = table->data;
    const struct profile *profile = table->result->profile;
    struct slice_ref ref = slice_list_at(list, item);
    const struct run *run = timeline_run(list->timeline, ref);
    struct window time = slice_clip(timeline_slice(list->timeline, ref), table->result->selection.window);
    switch ((enum field)field) {
    case NAME:
        return TEXT_CELL(profile_string(profile, run->thread.name));
    case TID:
        return INTEGER_CELL(run->thread.tid);
    case START:
        return INTEGER_CELL(time.from);
    case DURATION:
        return INTEGER_CELL(time.to - time.from);
    case PRIORITY:
        return priority_cell(run);
    case LEFT_IN:
        return run->left_in == STATE_NONE ? NO_CELL : TEXT_CELL(thread_state_name(run->left_in));
    case WAKER:
        return run->waker.tid < 0 ? NO_CELL : TEXT_CELL(thread_name(profile, run->waker));
    case WAKER_TID:
        return id_cell(run->waker.tid);
    case WHY:
        return TEXT_CELL(run->left_in == STATE_RUNNABLE ? "(pre-empted)" : thread_name(profile, run->waker));
    default:
        return cause_cell(table, wait_cause_of(list->timeline, ref, time), (enum field)field);
    }
}

static bool is_wait(const void *unused, const struct timeline *timeline, struct slice_ref ref) {
    (void)unused;
    return slice_is_wait(timeline, ref);
}

struct table *waits_view(const struct result *result, const struct query *query) {
    static const struct table_source source = {wait_cell, slice_list_describe, slice_list_free};
    static const struct column columns[] = {
        {"name", "Thread", COLUMN_TEXT, NAME, .sort = SORT_NAME},
        {"tid", "TID", COLUMN_NUMBER, TID, .optional = true},
        {"start", "Start", COLUMN_INSTANT, START, .optional = true},
        {"duration", "Wait", COLUMN_TIME, DURATION, .sort = SORT_INCLUSIVE},
        {"cpu", "CPU", COLUMN_NUMBER, .field = CPU},
        {"holder", NULL, COLUMN_TEXT, .field = HOLDER},
        {NULL, "Held by", COLUMN_TEXT, .field = SHOWN_HOLDER},
        {"holder_tid", NULL, COLUMN_NUMBER, .field = HOLDER_TID},
        {"held", "For", COLUMN_TIME, .field = HELD},
        {NULL, "Woken by", COLUMN_TEXT, WHY, .optional = true},
        {"priority", "Prio", COLUMN_NUMBER, PRIORITY, .optional = true},
        {"holder_priority", NULL, COLUMN_NUMBER, .field = HOLDER_PRIORITY},
        {"left_in", "Left in", COLUMN_TEXT, LEFT_IN, .optional = true},
        {"waker", NULL, COLUMN_TEXT, .field = WAKER},
        {"waker_tid", NULL, COLUMN_NUMBER, .field = WAKER_TID},
    };
    struct slice_list *list = slice_list_new(result, TIMELINE_RECORDED);
    for (uint32_t i = 0; i < list->timeline->tracks.count; i++) {
        const struct timeline_track *entry = &list->timeline->tracks.items[i];
        if (entry->track->kind == TRACK_STATE && query_wants_track(query, entry))
            slice_list_add_track(list, i, result->selection.window);
    }
    slice_list_keep(list, is_wait, NULL);
    struct table *table = slice_list_table(result, list, &source, columns, COUNT_OF(columns));
    if (result->profile->scheduled_threads.count)
        explain_timeline_table(table, list->timeline, query, "waits for a CPU");
    else
        text_add(
            &table->note,
            "No scheduler events: record them with `perf sched record` or `trace-cmd record -e sched`.\n");
    table_sort_by(table, query->sort, SORT_INCLUSIVE);
    return table;
}
