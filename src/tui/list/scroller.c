#include "prowl/tui/list/scroller.h"

static size_t offset_row(size_t count, size_t row, int64_t by) {
    return (size_t)CLAMP((int64_t)row + by, 0, (int64_t)count - 1);
}

int64_t scroller_steps(struct request request, int page) {
    const int64_t rows = MAX(page, 1);
    const int64_t steps[ACTION_COUNT] = {[ACTION_DOWN] = 1,
                                         [ACTION_HALF_DOWN] = (rows + 1) / 2,
                                         [ACTION_PAGE_DOWN] = rows,
                                         [ACTION_UP] = -1,
                                         [ACTION_HALF_UP] = -(rows + 1) / 2,
                                         [ACTION_PAGE_UP] = -rows,
                                         [ACTION_SCROLL_DOWN] = 1,
                                         [ACTION_SCROLL_UP] = -1,
                                         [ACTION_LAST] = INT32_MAX,
                                         [ACTION_FIRST] = -INT32_MAX};
    return steps[request.action] * request.count;
}

void scroller_move_to(struct scroller *scroller, size_t count, size_t row) {
    if (row >= count)
        return;
    scroller->cursor = row;
    scroller->recentre |= row < scroller->top || row >= scroller->top + (size_t)scroller->page;
}

void scroller_settle(struct scroller *scroller, size_t count) {
    int64_t page = MAX(scroller->page, 1);
    if (scroller->recentre)
        scroller->top = offset_row(count, scroller->cursor, -(page - 1) / 2);
    scroller->recentre = false;
    scroller->top = CLAMP(scroller->top, offset_row(count, scroller->cursor, 1 - page), scroller->cursor);
    scroller->top = MIN(scroller->top, offset_row(count, count, -page));
}

// Moves the view, and the cursor only if it would be left behind.
static void scroll(struct scroller *scroller, size_t count, int64_t by) {
    int64_t page = MAX(scroller->page, 1);
    scroller->top = MIN(offset_row(count, scroller->top, by), offset_row(count, count, -page));
    scroller->cursor = CLAMP(scroller->cursor, scroller->top, offset_row(count, scroller->top, page - 1));
}

bool scroller_act(struct scroller *scroller, size_t count, struct request request) {
    int64_t steps = scroller_steps(request, scroller->page);
    size_t bottom = offset_row(count, scroller->top, MAX(scroller->page, 1) - 1);
    switch (request.action) {
    case ACTION_FIRST:
    case ACTION_LAST:
        scroller_move_to(scroller, count, offset_row(count, 0, request.counted ? request.count - 1 : steps));
        return true;
    case ACTION_HIGH:
        scroller->cursor = MIN(offset_row(count, scroller->top, request.count - 1), bottom);
        return true;
    case ACTION_MIDDLE:
        scroller->cursor = (scroller->top + bottom) / 2;
        return true;
    case ACTION_LOW:
        scroller->cursor = MAX(offset_row(count, bottom, 1 - request.count), scroller->top);
        return true;
    case ACTION_CENTRE:
        scroller->recentre = true;
        return true;
    case ACTION_CURSOR_TOP:
    case ACTION_CURSOR_BOTTOM:
        scroller->top = offset_row(count, scroller->cursor,
                                   request.action == ACTION_CURSOR_TOP ? 0 : 1 - MAX(scroller->page, 1));
        return true;
    default:
        if (request.action != ACTION_SCROLL_DOWN && request.action != ACTION_SCROLL_UP)
            scroller->cursor = offset_row(count, scroller->cursor, steps);
        if (steps && request.action != ACTION_DOWN && request.action != ACTION_UP)
            scroll(scroller, count, steps);
        return steps;
    }
}
