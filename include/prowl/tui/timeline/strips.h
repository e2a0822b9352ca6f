// The two kinds of strip. `strip_pane` passes each call on to the one that suits the profile.
#ifndef PROWL_TUI_TIMELINE_STRIPS_H
#define PROWL_TUI_TIMELINE_STRIPS_H

#include "prowl/model/activity.h"
#include "prowl/model/occurrences.h"
#include "prowl/tui/timeline/axis.h"

// The load over time, where the selected function runs, and the time window.
struct time_strip {
    struct viewport viewport;
    struct activity *activity;
    size_t most_rows; // of load
    struct occurrences occurrences;
    unsigned moment; // the serial of the last one seen
};

void time_strip_refresh(struct pane *pane, struct time_strip *strip, unsigned changes);
int time_strip_height(struct pane *pane, struct time_strip *strip, int screen_height);
void time_strip_draw(struct pane *pane, struct time_strip *strip, struct area names, struct area plot);
bool time_strip_act(struct pane *pane, struct time_strip *strip, struct request request);
void time_strip_mouse(struct pane *pane, struct time_strip *strip, struct mouse mouse);
void time_strip_describe(struct pane *pane, struct time_strip *strip, struct text *out);
void time_strip_free(struct time_strip *strip);

// For a profile without a clock: its parts in order, as wide as their cost.
struct part_strip {
    struct viewport viewport; // over the made-up times of `extents`
    slice_vec extents;        // by part
    VEC(int64_t) costs;       // by part
    int64_t total;
    int64_t anchor; // where the selection began
};

void part_strip_refresh(struct pane *pane, struct part_strip *strip);
void part_strip_draw(struct pane *pane, struct part_strip *strip, struct area names, struct area plot);
bool part_strip_act(struct pane *pane, struct part_strip *strip, struct request request);
void part_strip_mouse(struct pane *pane, struct part_strip *strip, struct mouse mouse);
void part_strip_describe(struct pane *pane, struct part_strip *strip, struct text *out);
void part_strip_free(struct part_strip *strip);

#endif
