// What the strip and the Timeline share: the time axis, boxes along it, and moving through it.
#ifndef PROWL_TUI_TIMELINE_AXIS_H
#define PROWL_TUI_TIMELINE_AXIS_H

#include "prowl/tui/pane.h"
#include "prowl/view/pictures/viewport.h"

enum { CROWD_LEVELS = 4 };

// Each is one column wide.
struct time_glyphs {
    const char *window; // the axis inside the time window
    const char *cursor; // its line through empty cells
    const char *edge;   // where a filled box begins
    const char *runs;   // where the selected function runs
    const char *asleep;
    const char *crowd[CROWD_LEVELS]; // many slices in a column, by the time they cover
};

const struct time_glyphs *time_glyphs(struct area area);

// The columns of a strip that name its rows, before the plot.
static inline int strip_gutter(int width) {
    return width < 40 ? 0 : width < 120 ? 13 : 21;
}

// The columns of a row that a span touches; at least one, unless it is off the screen.
struct area area_of_span(struct area rows, struct time_scale scale, struct window span);

// One row: labelled ticks, the window between brackets, the selection, and the cursor if it is shown.
void draw_axis(struct area row, const struct viewport *viewport, struct window window, bool with_cursor);

// The time that a column spans, to go beside the axis.
void draw_step(struct area row, const struct viewport *viewport);
// The cursor's line, through the empty cells of a column.
void draw_cursor_line(struct area column);

enum box_end { BOX_START = 1, BOX_END = 2 };

// Cut to fit, or left out if too little of it would.
void draw_box_label(struct area area, const char *raw, style paint);
// A labelled box as wide as the area. `ends` are those of its ends that are on screen.
void draw_box(struct area box, const char *raw_label, style paint, unsigned ends);

// A share from 0 to 1 as a spark that is `area.height` rows high; anything above 0 shows.
void draw_spark(struct area area, int x, double share, style paint);

// Sideways motions and zooming. False if the action is none of them.
bool viewport_act(struct viewport *viewport, struct request request);

// Starts or drops a selection; or, with no selection or search to drop, clears the time window.
// False if there was nothing to do.
bool selection_act(struct pane *pane, struct viewport *viewport, struct request request);

// Gives a strip's focus back and drops its selection. False if the action doesn't ask for that.
bool strip_leave(struct pane *pane, struct viewport *viewport, struct request request);

// Puts the cursor under the mouse, whose `x` counts from the first column, selects while it drags, and zooms
// with the wheel. True when a drag ends, with the selection still in place.
bool viewport_mouse(struct viewport *viewport, struct mouse mouse);

#endif
