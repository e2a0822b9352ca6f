#include "prowl/tui/timeline/track_view.h"

static bool move(struct track_view *view, struct request request) {
    size_t row = track_view_cursor_row(view), count = track_view_row_count(view);
    struct scroller scroller = {row, view->top, view->page, false};
    if (!scroller_act(&scroller, count, request))
        return false;
    if (scroller.cursor > row && track_is_plot(track_view_track(view)))
        scroller.cursor =
            MIN(MAX(scroller.cursor, view->tracks[view->cursor.track + 1].first_row), count - 1);
    scroller_settle(&scroller, count);
    view->top = scroller.top;
    if (scroller.cursor != row)
        track_view_go_to_row(view, scroller.cursor);
    return true;
}

static void fold_all(struct track_view *view, bool folded) {
    for (size_t i = 0; i < track_view_track_count(view); i++)
        view->tracks[i].folded = folded;
}

static bool arrange(struct track_view *view, enum action action) {
    struct shown_track *shown = &view->tracks[view->cursor.track];
    switch (action) {
    case ACTION_TOGGLE:
        shown->folded = !shown->folded;
        return true;
    case ACTION_FOLD:
    case ACTION_UNFOLD:
        shown->folded = action == ACTION_FOLD;
        return true;
    case ACTION_FOLD_ALL:
    case ACTION_UNFOLD_ALL:
        fold_all(view, action == ACTION_FOLD_ALL);
        return true;
    case ACTION_HIDE:
        view->hidden[view->cursor.track] = shown[1].first_row - shown->first_row < track_view_row_count(view);
        return true;
    case ACTION_SHOW_TRACKS:
        memset(view->hidden, 0, track_view_track_count(view) * sizeof *view->hidden);
        return true;
    default:
        return false;
    }
}

bool track_view_act(struct track_view *view, struct request request) {
    if (arrange(view, request.action)) {
        track_view_count_rows(view);
        return true;
    }
    int64_t time = view->viewport.cursor;
    if (!viewport_act(&view->viewport, request))
        return move(view, request);
    // Zooming leaves the cursor's time alone, and so keeps its slice.
    if (view->viewport.cursor != time)
        track_view_select_column(view);
    track_view_count_rows(view);
    return true;
}
