#include "prowl/tui/timeline/timeline_pane.h"

#include "prowl/model/time/activity.h"
#include "prowl/tui/core.h"
#include "prowl/tui/timeline/slice_text.h"

static void refresh(struct pane *pane, unsigned changes) {
    struct timeline_pane *state = pane->state;
    if (changes & CHANGE_PROFILE) {
        // A reload renumbers the functions, and is no reason to move.
        bool first = !state->board.timeline;
        state->function = first ? NO_ID : pane_query(pane)->function;
        state->window = first ? WINDOW_ALL : state->window;
        slice_search_free(&state->matches);
    } else if (!(changes & CHANGE_COSTS) || timeline_is_current(state->board.timeline, pane_costs(pane))) {
        return;
    }
    board_set_timeline(&state->board, timeline_new(pane_costs(pane), TIMELINE_WITH_CHARTS));
}

static void close_pane(struct pane *pane) {
    struct timeline_pane *state = pane->state;
    board_free(&state->board);
    slice_search_free(&state->matches);
    text_free(&state->matched);
}

// Makes the other panes follow the cursor.
static void announce(struct pane *pane) {
    struct timeline_pane *state = pane->state;
    struct row place = board_place(&state->board, pane_costs(pane));
    if (place.function != NO_ID && analysis_lists(pane_analysis(pane), place.function))
        pane_select(pane, place.function, 0);
    pane_point_at(pane, place);
    state->function = pane_query(pane)->function;
    state->moment = pane_moment(pane).serial;
}

// Follows what was chosen elsewhere: a window is fitted, a function is found at its longest call, and a
// place that was pointed at is gone to. False without tracks.
static bool catch_up(struct pane *pane) {
    struct timeline_pane *state = pane->state;
    struct board *board = &state->board;
    if (!board_track_count(board))
        return false;
    struct window window = pane_costs(pane)->window;
    if (!window_is_all(window) && (window.from != state->window.from || window.to != state->window.to)) {
        viewport_fit(&board->viewport, window);
        board_select_column(board);
    }
    struct moment moment = pane_moment(pane);
    uint32_t function = pane_query(pane)->function;
    bool pointed = moment.serial != state->moment;
    bool at_item = pointed && (moment.row.track || moment.row.function != NO_ID);
    if (pointed)
        board_go_to_place(board, pane_costs(pane), moment.row);
    if (function != state->function && !at_item)
        timeline_go_to_function(pane);
    state->window = window;
    state->moment = moment.serial;
    state->function = function;
    return true;
}

static struct slice_info info_of(struct pane *pane, struct board *board) {
    struct slice_info info = {board->timeline, board->cursor, .charset = pane_text_style(pane)->charset};
    const struct slice *slice = board_slice(board);
    const struct track *track = board_track(board);
    if (track->kind == TRACK_THREAD && board->cursor.lane + 1 < track->lanes.count &&
        slice->end > slice->start)
        board_columns(board, board->cursor.track, board->cursor.lane + 1,
                      (struct time_scale){slice->start, slice->end - slice->start, 1}, &info.children);
    return info;
}

static void describe_cursor(const struct board *board, struct text *out) {
    if (board_track(board)->kind == TRACK_COUNTER) {
        format_counter(out, board_track(board), board->viewport.cursor);
        text_add(out, "  ");
    }
    text_add(out, "at ");
    format_instant(out, board->viewport.cursor);
}

// The name gives way to the figures, and both to a selection.
static void draw_details(struct pane *pane, struct board *board, struct area row) {
    const char *name = board->timeline->tracks.items[board->cursor.track].name, *detail = "";
    struct text figures = {0};
    if (board->viewport.selecting) {
        struct window span = viewport_selection(&board->viewport);
        name = "Selection";
        format_time(&figures, span.to - span.from, row.canvas->charset);
        text_add(&figures, "  ");
        describe_span(&figures, span);
    } else if (board_slice(board)) {
        name = slice_name(board->timeline->profile, board_track(board), board_slice(board));
        detail = slice_detail(board->timeline->profile, board_track(board), board_slice(board));
        struct slice_info info = info_of(pane, board);
        describe_slice_briefly(&figures, &info);
    } else {
        describe_cursor(board, &figures);
    }
    int room = MAX(row.width - text_columns(row, text_string(&figures)) - 3, row.width / 4);
    int x = draw_name(row, 1, 0, room, name, PAINT_PLAIN | STYLE_BOLD);
    x = draw_text(row, x + 2, 0, text_string(&figures), PAINT_PLAIN);
    draw_text(row, x + 2, 0, detail, PAINT_DIM);
    text_free(&figures);
}

static const char *why_empty(const struct pane *pane) {
    if (profile_is_timed(pane_costs(pane)->profile))
        return "Nothing timed in the active parts and this event; choose others.";
    return "This profile has no timestamps, so it has no timeline. Recordings of perf, simpleperf and node, "
           "QML traces, trace-event files and scheduler traces have one.";
}

static void draw(struct pane *pane, struct area area) {
    struct board *board = &((struct timeline_pane *)pane->state)->board;
    int height = area.height < 4 ? area.height : area.height - 1;
    board_lay_out(board, area.width, height);
    if (!catch_up(pane)) {
        draw_wrapped(area_part(area, 1, 0, area.width - 2, area.height), why_empty(pane), PAINT_DIM);
        return;
    }
    const struct board_look look = {pane_costs(pane), pane_query(pane)->function, timeline_matches(pane),
                                    pane->focused};
    board_draw(board, area_part(area, 0, 0, area.width, height), &look);
    if (height < area.height)
        draw_details(pane, board, area_row(area, height));
}

// The selection, or else the slice; a moment or a mark stands for its column.
static struct window chosen_span(const struct board *board) {
    const struct slice *slice = board_slice(board);
    if (board->viewport.selecting)
        return viewport_selection(&board->viewport);
    return slice && slice->end > slice->start ? (struct window){slice->start, slice->end}
                                              : viewport_cursor_span(&board->viewport);
}

static void apply_window(struct pane *pane) {
    struct timeline_pane *state = pane->state;
    state->window = chosen_span(&state->board);
    state->board.viewport.selecting = false;
    pane_set_window(pane, state->window);
    // The new costs may list the cursor's function where the old ones didn't.
    announce(pane);
}

static void open_function(struct pane *pane, struct board *board) {
    uint32_t function = board_place(board, pane_costs(pane)).function;
    if (function == NO_ID)
        pane_message(pane, "no function here");
    else if (!analysis_lists(pane_analysis(pane), function))
        pane_message(pane, "this call is outside the time window or the filters");
    else
        pane_show_function(pane, function);
}

static void fit(struct pane *pane, struct board *board) {
    const struct slice *slice = board_slice(board);
    bool has_span = board->viewport.selecting || (slice && slice->end > slice->start);
    viewport_toggle_fit(&board->viewport, has_span ? chosen_span(board) : pane_costs(pane)->window);
}

static bool act(struct pane *pane, struct request request) {
    struct board *board = &((struct timeline_pane *)pane->state)->board;
    if (!catch_up(pane))
        return false;
    bool opens = request.action == ACTION_OPEN;
    bool scheduled = board_track(board)->kind == TRACK_CPU || board_track(board)->kind == TRACK_STATE;
    if (request.action == ACTION_SLICE_WINDOW || (opens && board->viewport.selecting))
        apply_window(pane);
    else if (opens && !scheduled)
        open_function(pane, board);
    else if (request.action == ACTION_FIT)
        fit(pane, board);
    else if (request.action == ACTION_DURATIONS)
        pane_show_view(pane, "durations");
    else if (board_act(board, request) || timeline_jump(pane, request))
        announce(pane);
    else
        return selection_act(pane, &board->viewport, request);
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
        board_go_to_place(&state->board, pane_costs(pane), state->origin);
        announce(pane);
    } else {
        state->origin = board_place(&state->board, pane_costs(pane));
    }
}

// The wheel zooms over the plot, and scrolls over the names.
static bool mouse(struct pane *pane, struct mouse event) {
    struct board *board = &((struct timeline_pane *)pane->state)->board;
    if (!catch_up(pane))
        return true;
    event.x -= board->gutter;
    if (event.kind == MOUSE_DOUBLE)
        return act(pane, (struct request){event.x < 0 ? ACTION_TOGGLE : ACTION_OPEN, .count = 1});
    bool wheel = event.kind == MOUSE_WHEEL_UP || event.kind == MOUSE_WHEEL_DOWN;
    if (wheel && event.x < 0)
        return false;
    if (event.kind == MOUSE_PRESS && event.y > 0 && event.y <= board->page)
        board_go_to_row(board, board->top + (size_t)event.y - 1);
    if ((event.x >= 0 || event.kind != MOUSE_PRESS) && viewport_mouse(&board->viewport, event)) {
        apply_window(pane);
        return true;
    }
    board_select_column(board);
    announce(pane);
    return true;
}

static struct row current(struct pane *pane) {
    struct timeline_pane *state = pane->state;
    return catch_up(pane) ? board_place(&state->board, pane_costs(pane)) : ROW_DEFAULT;
}

static void describe_title(struct pane *pane, struct text *out) {
    const struct board *board = &((struct timeline_pane *)pane->state)->board;
    text_add(out, "Timeline");
    if (!catch_up(pane))
        return;
    size_t hidden = 0;
    for (size_t i = 0; i < board_track_count(board); i++)
        hidden += board->hidden[i];
    text_addf(out, " %u/%zu  %s", board->cursor.track + 1, board_track_count(board),
              board->timeline->tracks.items[board->cursor.track].name);
    if (hidden)
        text_addf(out, "  (%zu hidden)", hidden);
    if (board->timeline->cut)
        text_add(out, "  (charts end early: choose fewer threads)");
    if (pane_analysis(pane)->selection.filters.count)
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
    struct board *board = &((struct timeline_pane *)pane->state)->board;
    if (!catch_up(pane))
        return;
    if (board_slice(board)) {
        struct slice_info info = info_of(pane, board);
        describe_slice(out, &info);
        return;
    }
    struct text cursor = {0};
    describe_cursor(board, &cursor);
    page_add_field(out, "Track", board->timeline->tracks.items[board->cursor.track].name);
    page_add_field(out, "Cursor", text_string(&cursor));
    text_free(&cursor);
}

const struct pane_type timeline_pane = {
    .name = "timeline",
    .title = "Timeline",
    .hints = "{zoom-in}{zoom-out} zoom  {fit} fit  {next-item} next  {open} follow  {slice-window} window  "
             "{longest-call} longest",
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
