#include "prowl/tui/timeline/timeline_pane.h"
#include "prowl/base/jobs.h"
#include "prowl/view/details.h"

#include "prowl/model/time/activity.h"
#include "prowl/model/time/waits.h"
#include "prowl/tui/panes/panes.h"
#include "prowl/view/timeline/slice_text.h"
#include "prowl/view/timeline/time_text.h"

#define USUAL_HINTS "{zoom-in}{zoom-out} zoom  {fit} fit  {next-item} next  "

static const char *hints_for(const struct track_view *view) {
    enum track_kind kind = track_view_track(view)->kind;
    if (kind == TRACK_STATE && track_view_slice(view) && slice_is_wait(view->timeline, view->cursor))
        return "{open} to the holder  {next-pane} list  {mode} next list  " USUAL_HINTS;
    if (kind == TRACK_STATE || kind == TRACK_CPU)
        return "{next-pane} list  {mode} next list  {open} CPU or thread  " USUAL_HINTS
               "{next-on-cpu} next on CPU";
    if (profile_has_track(view->timeline->profile, TRACK_FRAMES))
        return "{next-slow} slow frame  {open} follow  {slice-window} window  {mode} next list  " USUAL_HINTS;
    return USUAL_HINTS "{open} follow  {slice-window} window  {longest-call} longest";
}

static void refresh(struct pane *pane, unsigned changes, UNUSED struct table *table) {
    struct timeline_pane *state = pane->state;
    if (changes & CHANGE_PROFILE) {
        // A reload renumbers the functions, and is no reason to move.
        bool first = !state->view.timeline;
        state->function = first ? NO_ID : pane->query.function;
        state->window = first ? WINDOW_ALL : state->window;
        slice_search_free(&state->matches);
    } else if (!(changes & CHANGE_COSTS) ||
               (!state->cut_short && timeline_is_current(state->view.timeline, pane_costs(pane)))) {
        return;
    }
    struct timeline *timeline = timeline_new(pane_costs(pane), TIMELINE_WITH_CHARTS);
    timeline_put_runners_first(timeline);
    track_view_set_timeline(&state->view, timeline);
    state->cut_short = job_cancelled();
}

static void close_pane(struct pane *pane) {
    struct timeline_pane *state = pane->state;
    track_view_free(&state->view);
    slice_search_free(&state->matches);
    text_free(&state->matched);
}

// Makes the other panes follow the cursor.
static void announce(struct pane *pane) {
    struct timeline_pane *state = pane->state;
    struct row place = track_view_place(&state->view, pane_costs(pane));
    if (place.function != NO_ID && result_lists(pane->result, place.function))
        pane_order_function(pane, ORDER_SELECT, place.function, 0);
    pane_point_at(pane, place);
    state->function = pane->query.function;
    state->moment = pane->moment.serial;
}

static bool is_same(struct window a, struct window b) {
    return a.from == b.from && a.to == b.to;
}

// A slice that is too narrow to see, or wider than the screen, gets a third of it.
static void bring_into_focus(struct track_view *view) {
    const struct slice *slice = track_view_slice(view);
    int64_t length = slice ? slice->end - slice->start : 0, columns = length / view->viewport.scale.step;
    if (length && (columns < view->viewport.scale.columns / 8 || columns > view->viewport.scale.columns))
        viewport_fit(&view->viewport, (struct window){slice->start - length, slice->end + length});
}

static void go_to_top_runner(struct track_view *view) {
    struct slice_ref at = {0}, longest;
    while (timeline_track(view->timeline, at.track)->kind != TRACK_STATE)
        at.track++;
    int64_t most = -1;
    for (longest = at; at.index < timeline_track(view->timeline, at.track)->lanes.items[0].count;
         at.index++) {
        const struct slice *slice = timeline_slice(view->timeline, at);
        if (timeline_run(view->timeline, at)->state == STATE_RUNNING && slice->end - slice->start > most) {
            most = slice->end - slice->start;
            longest = at;
        }
    }
    track_view_go_to_slice(view, longest);
}

// Follows what was chosen elsewhere: a window is fitted, a function is found at its longest call, and a
// place that was pointed at is gone to. False without tracks.
static bool catch_up(struct pane *pane) {
    struct timeline_pane *state = pane->state;
    struct track_view *view = &state->view;
    if (!track_view_track_count(view))
        return false;
    struct window window = pane_costs(pane)->window;
    if (!window_is_all(window) && !is_same(window, state->window) && !is_same(window, state->own_window)) {
        viewport_fit(&view->viewport, window);
        track_view_select_column(view);
    }
    struct moment moment = pane->moment;
    uint32_t function = pane->query.function;
    bool pointed = moment.serial != state->moment;
    bool at_item = pointed && (moment.row.track || moment.row.function != NO_ID);
    if (pointed)
        track_view_go_to_place(view, pane_costs(pane), moment.row);
    if (pointed && at_item && moment.row.timed && !moment.is_return)
        bring_into_focus(view);
    // A scheduler trace opens on its top runner, unless the user has named a function.
    if (!state->placed && !pointed && view->has_states && !pane->function_chosen)
        go_to_top_runner(view);
    else if (function != state->function && !at_item)
        timeline_go_to_function(pane);
    state->placed = true;
    state->window = window;
    state->moment = moment.serial;
    state->function = function;
    return true;
}

static struct window time_in_view(const struct track_view *view) {
    struct time_scale scale = view->viewport.scale;
    return (struct window){scale.from, scale_time(scale, scale.columns)};
}

static struct slice_info info_of(struct pane *pane, struct track_view *view) {
    struct slice_info info = {view->timeline, view->cursor, .in_view = time_in_view(view),
                              pane->style.charset};
    const struct slice *slice = track_view_slice(view);
    const struct track *track = track_view_track(view);
    if (track->kind == TRACK_THREAD && view->cursor.lane + 1 < track->lanes.count &&
        slice->end > slice->start)
        track_view_columns(view, view->cursor.track, view->cursor.lane + 1,
                           (struct time_scale){slice->start, slice->end - slice->start, 1}, &info.children);
    return info;
}

static void describe_cursor(const struct pane *pane, const struct track_view *view, struct text *out) {
    if (track_view_track(view)->kind == TRACK_COUNTER) {
        format_track_value(out, track_view_track(view), view->viewport.cursor, pane->style.charset);
        text_add(out, "  ");
    }
    text_add(out, "at ");
    format_brief_moment(out, view->viewport.cursor, time_in_view(view));
}

// The name gives way to the figures, and both to a selection. A scheduler trace has a second row.
static void draw_details(struct pane *pane, struct track_view *view, struct area area) {
    const char *name = view->timeline->tracks.items[view->cursor.track].name;
    struct text figures = {0}, circumstances = {0}, scheduling = {0};
    if (view->viewport.selecting) {
        struct window span = viewport_selection(&view->viewport);
        name = "Selection";
        format_time(&figures, span.to - span.from, area.canvas->charset);
        text_add(&figures, "  ");
        format_span(&figures, span);
    } else if (track_view_slice(view)) {
        struct slice_info info = info_of(pane, view);
        name = slice_title(&info);
        describe_slice_briefly(&figures, &info);
        describe_circumstances(&circumstances, &info);
        describe_scheduling(&scheduling, &info);
    } else {
        describe_cursor(pane, view, &figures);
    }
    int room = MAX(area.width - text_columns(area, text_string(&figures)) - 3, area.width / 4);
    int x = draw_name(area, 1, 0, room, name, PAINT_PLAIN | STYLE_BOLD);
    x = draw_text(area, x + 2, 0, text_string(&figures), PAINT_PLAIN) + 2;
    bool is_answer = view->has_states || track_view_track(view)->kind == TRACK_FRAMES;
    draw_box_label(area_part(area, x, 0, area.width, 1), text_string(&circumstances),
                   is_answer ? PAINT_PLAIN : PAINT_DIM);
    draw_state_legend(area_row(area, 1), draw_text(area, 1, 1, text_string(&scheduling), PAINT_PLAIN) + 2);
    text_free(&figures);
    text_free(&circumstances);
    text_free(&scheduling);
}

static const char *why_empty(const struct pane *pane) {
    if (profile_is_timed(pane_costs(pane)->profile))
        return "Nothing timed in the active parts and this event; choose others.";
    return "This profile has no timestamps, so it has no timeline. Recordings of perf, simpleperf and node, "
           "QML traces, trace-event files and scheduler traces have one.";
}

static void draw(struct pane *pane, struct area area) {
    struct track_view *view = &((struct timeline_pane *)pane->state)->view;
    int height = area.height - (area.height >= 4) - (area.height >= 8 && view->has_states);
    track_view_lay_out(view, area.width, height);
    if (!catch_up(pane)) {
        draw_wrapped(area_part(area, 1, 0, area.width - 2, area.height), why_empty(pane), PAINT_DIM);
        return;
    }
    pane->hints = hints_for(view);
    const struct lane_look look = {pane_costs(pane), pane->query.function, timeline_matches(pane),
                                   pane->focused};
    track_view_draw(view, area_part(area, 0, 0, area.width, height), &look);
    if (height < area.height)
        draw_details(pane, view, area_part(area, 0, height, area.width, area.height));
}

// The selection, or else the slice; a moment or a mark stands for its column.
static struct window chosen_span(const struct track_view *view) {
    const struct slice *slice = track_view_slice(view);
    if (view->viewport.selecting)
        return viewport_selection(&view->viewport);
    return slice && slice->end > slice->start ? (struct window){slice->start, slice->end}
                                              : viewport_cursor_span(&view->viewport);
}

static void apply_window(struct pane *pane) {
    struct timeline_pane *state = pane->state;
    state->own_window = chosen_span(&state->view);
    state->view.viewport.selecting = false;
    pane_set_window(pane, state->own_window);
    // The new costs list the cursor's function, though these may not.
    struct row place = track_view_place(&state->view, pane_costs(pane));
    pane_order_function(pane, ORDER_SELECT, place.function, 0);
    announce(pane);
}

static void open_function(struct pane *pane, struct track_view *view) {
    uint32_t function = track_view_place(view, pane_costs(pane)).function;
    if (function == NO_ID)
        pane_message(pane, "no function here");
    else if (!result_lists(pane->result, function))
        pane_message(pane, "this call is outside the time window or the filters");
    else
        pane_order_function(pane, ORDER_SHOW, function, 0);
}

static void fit(struct pane *pane, struct track_view *view) {
    const struct slice *slice = track_view_slice(view);
    bool has_span = view->viewport.selecting || (slice && slice->end > slice->start);
    viewport_toggle_fit(&view->viewport, has_span ? chosen_span(view) : pane_costs(pane)->window);
}

static bool act(struct pane *pane, struct request request) {
    struct track_view *view = &((struct timeline_pane *)pane->state)->view;
    if (!catch_up(pane))
        return false;
    bool opens = request.action == ACTION_OPEN;
    bool scheduled = track_view_track(view)->kind == TRACK_CPU || track_view_track(view)->kind == TRACK_STATE;
    if (request.action == ACTION_SLICE_WINDOW || (opens && view->viewport.selecting))
        apply_window(pane);
    else if (opens && !scheduled)
        open_function(pane, view);
    else if (request.action == ACTION_FIT)
        fit(pane, view);
    else if (request.action == ACTION_DURATIONS)
        pane_order(pane, ORDER_VIEW, 0, "durations");
    else if (track_view_act(view, request) || timeline_jump(pane, request))
        announce(pane);
    else
        return selection_act(pane, &view->viewport, request);
    return true;
}

static bool search(struct pane *pane, enum search_move move) {
    if (!catch_up(pane))
        return false;
    bool found = timeline_search(pane, move);
    announce(pane);
    return found;
}

static void search_origin(struct pane *pane, bool go_back) {
    struct timeline_pane *state = pane->state;
    if (!catch_up(pane))
        return;
    if (go_back) {
        track_view_go_to_place(&state->view, pane_costs(pane), state->origin);
        announce(pane);
    } else {
        state->origin = track_view_place(&state->view, pane_costs(pane));
    }
}

// The wheel zooms over the plot, and scrolls over the names.
static bool mouse(struct pane *pane, struct mouse event) {
    struct track_view *view = &((struct timeline_pane *)pane->state)->view;
    if (!catch_up(pane))
        return true;
    event.x -= view->gutter;
    if (event.kind == MOUSE_DOUBLE)
        return act(pane, (struct request){event.x < 0 ? ACTION_TOGGLE : ACTION_OPEN, .count = 1});
    bool wheel = event.kind == MOUSE_WHEEL_UP || event.kind == MOUSE_WHEEL_DOWN;
    if (wheel && event.x < 0)
        return false;
    if (event.kind == MOUSE_PRESS && event.y > 0 && event.y <= view->page)
        track_view_go_to_row(view, view->top + (size_t)event.y - 1);
    if ((event.x >= 0 || event.kind != MOUSE_PRESS) && viewport_mouse(&view->viewport, event)) {
        apply_window(pane);
        return true;
    }
    track_view_select_column(view);
    announce(pane);
    return true;
}

static struct row current(struct pane *pane) {
    struct timeline_pane *state = pane->state;
    return catch_up(pane) ? track_view_place(&state->view, pane_costs(pane)) : ROW_DEFAULT;
}

static void describe_title(struct pane *pane, struct text *out) {
    const struct track_view *view = &((struct timeline_pane *)pane->state)->view;
    text_add(out, "Timeline");
    if (!catch_up(pane))
        return;
    size_t hidden = 0;
    for (size_t i = 0; i < track_view_track_count(view); i++)
        hidden += view->hidden[i];
    text_addf(out, " %u/%zu  %s", view->cursor.track + 1, track_view_track_count(view),
              view->timeline->tracks.items[view->cursor.track].name);
    if (hidden)
        text_addf(out, "  (%zu hidden)", hidden);
    if (view->timeline->cut)
        text_add(out, pane_costs(pane)->parts.count > 1 ? "  (charts end early: choose fewer threads)"
                                                        : "  (the chart is too large, and ends early)");
    if (pane->result->selection.filters.count)
        text_add(out, "  (as recorded: no filters)");
}

// The line under the tracks has the name already, so the status line repeats only a long one.
static void describe_status(struct pane *pane, struct text *out) {
    enum { LONG_NAME = 36 };
    uint32_t function = current(pane).function;
    if (function == NO_ID || strlen(costs_function_name(pane_costs(pane), function)) < LONG_NAME)
        text_add_char(out, ' ');
}

static void describe_details(struct pane *pane, struct text *out) {
    struct track_view *view = &((struct timeline_pane *)pane->state)->view;
    if (!catch_up(pane))
        return;
    if (track_view_slice(view)) {
        struct slice_info info = info_of(pane, view);
        describe_slice(out, &info);
        return;
    }
    struct text cursor = {0};
    describe_cursor(pane, view, &cursor);
    page_add_field(out, "Track", view->timeline->tracks.items[view->cursor.track].name);
    page_add_field(out, "Cursor", text_string(&cursor));
    text_free(&cursor);
}

const struct pane_type timeline_pane = {
    .name = "timeline",
    .title = "Timeline",
    .state_size = sizeof(struct timeline_pane),
    .refresh = refresh,
    .close = close_pane,
    .draw = draw,
    .act = act,
    .mouse = mouse,
    .search = search,
    .search_origin = search_origin,
    .current = current,
    .describe_title = describe_title,
    .describe_status = describe_status,
    .describe_details = describe_details,
};
