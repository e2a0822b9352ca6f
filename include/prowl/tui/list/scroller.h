// Vertical motion through rows, as in vim, for lists and pictures alike.
#ifndef PROWL_TUI_LIST_SCROLLER_H
#define PROWL_TUI_LIST_SCROLLER_H

#include "prowl/tui/input/actions.h"

struct scroller {
    size_t cursor, top;
    int page;      // rows in view when last drawn
    bool recentre; // at the next draw, when the height is known
};

// The rows by which a request moves the cursor, down being positive; 0 unless it is a step, a page or an end.
int64_t scroller_steps(struct request request, int page);

// The rest take the number of rows, which must not be 0.

// False if the action is no vertical motion.
bool scroller_act(struct scroller *scroller, size_t count, struct request request);
// Moves the cursor, and centres it if it was out of view. A row past the end does nothing.
void scroller_move_to(struct scroller *scroller, size_t count, size_t row);
// Scrolls as far as needed to show the cursor.
void scroller_settle(struct scroller *scroller, size_t count);

#endif
