// Draws one lane of a track: boxes, slivers, marks, and labels for runs of columns too narrow for their own.
#ifndef PROWL_TUI_TIMELINE_LANE_H
#define PROWL_TUI_TIMELINE_LANE_H

#include "prowl/model/time/slice_search.h"
#include "prowl/tui/timeline/axis.h"

struct lane_look {
    const struct costs *costs;
    uint32_t function;           // the selected one
    struct slice_search *search; // NULL for none
    bool focused;
};

struct lane_painter {
    const struct lane_look *look;
    const struct track *track;
    size_t lane;
    const struct column_content *columns;
    struct time_scale scale;
    struct area area; // one row, but for frames, whose height is their time
};

void draw_lane(const struct lane_painter *painter);
// Explains the scheduler's states at the right of a row, unless that would reach left of column `from`.
void draw_state_legend(struct area row, int from);

#endif
