#include "prowl/tui/timeline/track_view.h"

// A counter is one stop for the cursor, however many rows it has.
static void move_down(struct track_view *view, size_t rows) {
    size_t row = track_view_cursor_row(view) + rows;
    if (track_view_track(view)->kind == TRACK_COUNTER)
        row = MAX(row, view->tracks[view->cursor.track + 1].first_row);
    track_view_go_to_row(view, row);
}

static void move_up(struct track_view *view, size_t rows) {
    size_t row = track_view_cursor_row(view);
    track_view_go_to_row(view, row - MIN(row, rows));
}

static void scroll(struct track_view *view, size_t rows, bool down) {
    view->top = down ? view->top + rows : view->top - MIN(view->top, rows);
    (down ? move_down : move_up)(view, rows);
}

static bool move(struct track_view *view, struct request request) {
    size_t count = (size_t)request.count, page = (size_t)MAX(view->page, 1),
           row = track_view_cursor_row(view);
    size_t in_view = MIN(page, track_view_row_count(view));
    switch (request.action) {
    case ACTION_DOWN:
        move_down(view, count);
        return true;
    case ACTION_UP:
        move_up(view, count);
        return true;
    case ACTION_FIRST:
    case ACTION_LAST:
        track_view_go_to_row(view, request.counted || request.action == ACTION_FIRST ? count - 1 : SIZE_MAX);
        return true;
    case ACTION_SCROLL_DOWN:
    case ACTION_SCROLL_UP:
        scroll(view, count, request.action == ACTION_SCROLL_DOWN);
        return true;
    case ACTION_HALF_DOWN:
    case ACTION_HALF_UP:
        scroll(view, count * (page + 1) / 2, request.action == ACTION_HALF_DOWN);
        return true;
    case ACTION_PAGE_DOWN:
    case ACTION_PAGE_UP:
        scroll(view, count * page, request.action == ACTION_PAGE_DOWN);
        return true;
    case ACTION_HIGH:
        track_view_go_to_row(view, view->top);
        return true;
    case ACTION_MIDDLE:
    case ACTION_LOW:
        track_view_go_to_row(view, view->top + (in_view - 1) / (request.action == ACTION_MIDDLE ? 2 : 1));
        return true;
    case ACTION_CENTRE:
        view->top = row - MIN(row, page / 2);
        return true;
    default:
        return false;
    }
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
