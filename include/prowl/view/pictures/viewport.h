// The stretch of a trace that is on screen, with a cursor and a selection in it. Columns begin at round
// times, so a selection makes a window that is easy to read and to type again.
#ifndef PROWL_VIEW_PICTURES_VIEWPORT_H
#define PROWL_VIEW_PICTURES_VIEWPORT_H

#include "prowl/model/time/columns.h"

// A zeroed one shows the whole trace once it has been laid out.
struct viewport {
    struct time_scale scale;
    int64_t duration;
    bool zoomed;
    int64_t cursor; // always on screen
    bool selecting;
    struct window anchor; // the column where the selection began
};

// Call before anything else, and whenever the width or the trace may have changed. A view of the
// end of a trace stays there as it grows.
void viewport_lay_out(struct viewport *viewport, int64_t duration, int columns);

int viewport_cursor_column(const struct viewport *viewport);
// The time that the cursor's column spans.
struct window viewport_cursor_span(const struct viewport *viewport);

// Puts the cursor at a time, which is centred if it was off the screen.
void viewport_go(struct viewport *viewport, int64_t time);
// Moves the cursor, and pans when it meets an edge.
void viewport_move(struct viewport *viewport, int64_t columns);
// Moves the picture and the cursor together.
void viewport_pan(struct viewport *viewport, int64_t columns);
// In by about half for each step, or out if negative. The cursor keeps its column where it can.
void viewport_zoom(struct viewport *viewport, int64_t steps);
// Shows a span with a little room on both sides.
void viewport_fit(struct viewport *viewport, struct window span);
// Likewise, but shows the whole trace if the span is fitted already.
void viewport_toggle_fit(struct viewport *viewport, struct window span);

// Starts a selection at the cursor's column.
void viewport_select(struct viewport *viewport);
// From there to the cursor's column, both included.
struct window viewport_selection(const struct viewport *viewport);

// The time between an axis's labels: 1, 2 or 5 times a power of ten, and at least `columns` wide.
int64_t viewport_tick(const struct viewport *viewport, int columns);

#endif
