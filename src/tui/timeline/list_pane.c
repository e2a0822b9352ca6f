// The list under the Timeline: waits, threads, frames, images or messages, as far as the trace has them.
// It and the Timeline follow each other's cursor.
#include "prowl/model/time/timeline.h"
#include "prowl/tui/list/draw.h"
#include "prowl/tui/panes/panes.h"

// A list is searched this far for the Timeline's slice, with each motion.
enum { MOST_SEARCHED = 2000 };

static const struct form {
    const char *view, *title;
    enum track_kind needs;
} forms[] = {
    {"waits", "Waits", TRACK_STATE},       {"threads", "Threads", TRACK_STATE},
    {"frames", "Frames", TRACK_FRAMES},    {"pixmaps", "Pixmaps", TRACK_IMAGES},
    {"messages", "Messages", TRACK_MARKS},
};

struct timeline_list {
    bool has[COUNT_OF(forms)];
    size_t form;
    unsigned moment; // the serial of the last one seen
};

static const struct view *view(struct pane *pane, unsigned changes, struct query *query) {
    *query = QUERY_DEFAULT;
    query->interactive = true;
    const struct timeline_list *state = pane->state;
    return changes & (CHANGE_COSTS | CHANGE_OWN) ? view_find(forms[state->form].view) : NULL;
}

// The first from `form` on, and round the end, that the trace has; else `form` itself.
static size_t first_form(const struct timeline_list *state, size_t form) {
    for (size_t tried = 0; tried < COUNT_OF(forms) && !state->has[form % COUNT_OF(forms)]; tried++)
        form++;
    return form % COUNT_OF(forms);
}

static void show_form(struct pane *pane, size_t form) {
    struct timeline_list *state = pane->state;
    if (form == state->form)
        return;
    state->form = form;
    pane->list.sorted_by.title = NULL;
    pane_renew(pane);
}

static void refresh(struct pane *pane, unsigned changes, struct table *table) {
    struct timeline_list *state = pane->state;
    if (!table)
        return;
    for (size_t form = 0; form < COUNT_OF(forms); form++)
        state->has[form] = profile_has_track(pane->result->profile, forms[form].needs);
    list_set_table(&pane->list, table, changes & CHANGE_OWN ? LIST_START : LIST_KEEP);
    show_form(pane, first_form(state, state->form));
}

static int height(struct pane *pane, int screen_height) {
    const struct timeline_list *state = pane->state;
    if (!state->has[state->form])
        return 0;
    return (int)MIN(MAX(pane->list.table->item_count, 1) + 1, (size_t)MAX(screen_height / 5, 2));
}

// The last message at or before a time.
static size_t message_at(struct table *table, int64_t time) {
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

static bool stands_for(struct row row, struct row place) {
    return place.track && row.track == place.track && (!row.timed || row.time.from == place.time.from);
}

static size_t row_for(struct table *table, struct row place) {
    if (table->sort_column == SIZE_MAX)
        return message_at(table, place.time.from);
    for (size_t row = 0; row < MIN(table->rows.count, MOST_SEARCHED); row++)
        if (stands_for(table_row(table, row), place))
            return row;
    return SIZE_MAX;
}

static void draw(struct pane *pane, struct area area) {
    struct timeline_list *state = pane->state;
    struct list *list = &pane->list;
    if (pane->moment.serial != state->moment)
        list_move_to(list, row_for(list->table, pane->moment.row));
    state->moment = pane->moment.serial;
    list_draw(pane, area);
    if (!pane->focused && stands_for(list_row(list), pane->moment.row))
        draw_emphasis(area_row(area, 1 + (int)(list->scroller.cursor - list->scroller.top)), STYLE_CHOSEN);
}

static void moved(struct pane *pane) {
    if (list_count(&pane->list))
        pane_point_at(pane, list_row(&pane->list));
    ((struct timeline_list *)pane->state)->moment = pane->moment.serial;
}

static bool act(struct pane *pane, struct request request) {
    struct timeline_list *state = pane->state;
    if (request.action == ACTION_MODE)
        show_form(pane, first_form(state, state->form + 1));
    return request.action == ACTION_MODE;
}

static void describe_title(struct pane *pane, struct text *out) {
    const struct timeline_list *state = pane->state;
    describe_list_title(pane, forms[state->form].title, out);
    const char *lead = "  (also ";
    for (size_t form = 0; form < COUNT_OF(forms); form++) {
        if (form != state->form && state->has[form]) {
            text_addf(out, "%s%s", lead, forms[form].view);
            lead = ", ";
        }
    }
    text_add(out, lead[0] == ',' ? ")" : "");
}

const struct pane_type timeline_list_pane = {
    .name = "messages",
    .title = "Messages",
    .hints = "{open} to timeline  {mode} next list  {search} search  {filter} filter  {next-sort} sort",
    .state_size = sizeof(struct timeline_list),
    .view = view,
    .refresh = refresh,
    .height = height,
    .draw = draw,
    .act = act,
    .moved = moved,
    .describe_title = describe_title,
};
