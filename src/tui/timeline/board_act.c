#include "prowl/tui/timeline/board.h"

// A counter is one stop for the cursor, however many rows it has.
static void move_down(struct board *board, size_t rows) {
    size_t row = board_cursor_row(board) + rows;
    if (board_track(board)->kind == TRACK_COUNTER)
        row = MAX(row, board->tracks[board->cursor.track + 1].first_row);
    board_go_to_row(board, row);
}

static void move_up(struct board *board, size_t rows) {
    size_t row = board_cursor_row(board);
    board_go_to_row(board, row - MIN(row, rows));
}

static void scroll(struct board *board, size_t rows, bool down) {
    board->top = down ? board->top + rows : board->top - MIN(board->top, rows);
    (down ? move_down : move_up)(board, rows);
}

static bool move(struct board *board, struct request request) {
    size_t count = (size_t)request.count, page = (size_t)MAX(board->page, 1), row = board_cursor_row(board);
    size_t in_view = MIN(page, board_row_count(board));
    switch (request.action) {
    case ACTION_DOWN:
        move_down(board, count);
        return true;
    case ACTION_UP:
        move_up(board, count);
        return true;
    case ACTION_FIRST:
    case ACTION_LAST:
        board_go_to_row(board, request.counted || request.action == ACTION_FIRST ? count - 1 : SIZE_MAX);
        return true;
    case ACTION_SCROLL_DOWN:
    case ACTION_SCROLL_UP:
        scroll(board, count, request.action == ACTION_SCROLL_DOWN);
        return true;
    case ACTION_HALF_DOWN:
    case ACTION_HALF_UP:
        scroll(board, count * (page + 1) / 2, request.action == ACTION_HALF_DOWN);
        return true;
    case ACTION_PAGE_DOWN:
    case ACTION_PAGE_UP:
        scroll(board, count * page, request.action == ACTION_PAGE_DOWN);
        return true;
    case ACTION_HIGH:
        board_go_to_row(board, board->top);
        return true;
    case ACTION_MIDDLE:
    case ACTION_LOW:
        board_go_to_row(board, board->top + (in_view - 1) / (request.action == ACTION_MIDDLE ? 2 : 1));
        return true;
    case ACTION_CENTRE:
        board->top = row - MIN(row, page / 2);
        return true;
    default:
        return false;
    }
}

static void fold_all(struct board *board, bool folded) {
    for (size_t i = 0; i < board_track_count(board); i++)
        board->tracks[i].folded = folded;
}

static bool arrange(struct board *board, enum action action) {
    struct shown_track *shown = &board->tracks[board->cursor.track];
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
        fold_all(board, action == ACTION_FOLD_ALL);
        return true;
    case ACTION_HIDE:
        board->hidden[board->cursor.track] = shown[1].first_row - shown->first_row < board_row_count(board);
        return true;
    case ACTION_SHOW_TRACKS:
        memset(board->hidden, 0, board_track_count(board) * sizeof *board->hidden);
        return true;
    default:
        return false;
    }
}

bool board_act(struct board *board, struct request request) {
    if (arrange(board, request.action)) {
        board_count_rows(board);
        return true;
    }
    int64_t time = board->viewport.cursor;
    if (!viewport_act(&board->viewport, request))
        return move(board, request);
    // Zooming leaves the cursor's time alone, and so keeps its slice.
    if (board->viewport.cursor != time)
        board_select_column(board);
    board_count_rows(board);
    return true;
}
