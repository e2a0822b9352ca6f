// The list under the Timeline: the trace's messages, or the scheduler's threads.
// It and the Timeline follow each other's cursor.
#include "prowl/tui/list/draw.h"
#include "prowl/tui/panes/panes.h"

struct timeline_list {
    bool has_messages, has_threads;
    bool shows_threads;
    unsigned moment; // the serial of the last one seen
};

static const struct view *view(struct pane *pane, unsigned changes, struct query *query) {
    *query = QUERY_DEFAULT;
    query->interactive = true;
    const struct timeline_list *state = pane->state;
    return changes & (CHANGE_COSTS | CHANGE_OWN) ? view_find(state->shows_threads ? "threads" : "messages")
                                                 : NULL;
}

static void refresh(struct pane *pane, unsigned changes, struct table *table) {
    struct timeline_list *state = pane->state;
    const struct profile *profile = pane->result->profile;
    bool had_threads = state->has_threads;
    VEC_EACH (const struct track, track, &profile->tracks) {
        bool own = !profile->recordings.items[track->recording].baseline;
        state->has_messages |= own && track->kind == TRACK_MARKS;
        state->has_threads |= own && track->kind == TRACK_STATE;
    }
    if (table)
        list_set_table(&pane->list, table, changes & CHANGE_OWN ? LIST_START : LIST_KEEP);
    if (state->has_threads && !had_threads) {
        state->shows_threads = true;
        pane_renew(pane);
    }
}

static int height(struct pane *pane, int screen_height) {
    const struct timeline_list *state = pane->state;
    if (!state->has_messages && !state->has_threads)
        return 0;
    return (int)MIN(MAX(pane->list.table->item_count, 1) + 1, (size_t)MAX(screen_height / 5, 2));
}

// The last message at or before a time, while the rows are in time order.
static size_t message_at(struct table *table, int64_t time) {
    if (table->sort_column != SIZE_MAX || !table->rows.count)
        return SIZE_MAX;
    size_t low = 0, high = table->rows.count;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        if (table_row(table, middle).time.from <= time)
            low = middle;
        else
            high = middle;
    }
    return low;
}

static size_t thread_on(struct table *table, string_id track) {
    for (size_t row = 0; track && row < table->rows.count; row++)
        if (table_row(table, row).track == track)
            return row;
    return SIZE_MAX;
}

static void draw(struct pane *pane, struct area area) {
    struct timeline_list *state = pane->state;
    struct moment moment = pane->moment;
    if (moment.serial != state->moment)
        list_move_to(&pane->list, state->shows_threads ? thread_on(pane->list.table, moment.row.track)
                                                       : message_at(pane->list.table, moment.row.time.from));
    state->moment = moment.serial;
    list_draw(pane, area);
    if (!pane->focused && list_count(&pane->list) && moment.row.track == list_row(&pane->list).track)
        draw_emphasis(area_row(area, 1 + (int)(pane->list.scroller.cursor - pane->list.scroller.top)),
                      STYLE_CHOSEN);
}

static void moved(struct pane *pane) {
    if (list_count(&pane->list))
        pane_point_at(pane, list_row(&pane->list));
    ((struct timeline_list *)pane->state)->moment = pane->moment.serial;
}

static bool act(struct pane *pane, struct request request) {
    struct timeline_list *state = pane->state;
    if (request.action != ACTION_MODE || !state->has_messages || !state->has_threads)
        return false;
    state->shows_threads = !state->shows_threads;
    pane_renew(pane);
    return true;
}

static void describe_title(struct pane *pane, struct text *out) {
    const struct timeline_list *state = pane->state;
    describe_list_title(pane, state->shows_threads ? "Threads" : "Messages", out);
}

const struct pane_type timeline_list_pane = {
    .name = "messages",
    .title = "Messages",
    .hints = "{open} to timeline  {search} search  {filter} filter  {next-sort} sort",
    .state_size = sizeof(struct timeline_list),
    .view = view,
    .refresh = refresh,
    .height = height,
    .draw = draw,
    .act = act,
    .moved = moved,
    .describe_title = describe_title,
};
