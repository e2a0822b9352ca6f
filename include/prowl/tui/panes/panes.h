// Every kind of pane, and the state that an overlay is opened with.
#ifndef PROWL_TUI_PANES_PANES_H
#define PROWL_TUI_PANES_PANES_H

#include "prowl/tui/pane.h"

extern const struct pane_type functions_pane, callers_pane, callees_pane, source_pane, tree_pane, flame_pane,
    graph_pane, treemap_pane, all_callers_pane, all_callees_pane, summary_pane, time_strip_pane,
    part_strip_pane, timeline_pane, timeline_list_pane, parts_pane, labels_pane;

// Its state is a `bool`: whether it picks the second event.
extern const struct pane_type events_pane;
// Its state is the `const struct view *` to show.
extern const struct pane_type any_view_pane;

// Text, wrapped to the screen.
extern const struct pane_type page_pane;

struct page {
    char *title, *lines; // owned
    bool headings;
    int width; // that it was wrapped to
};

#endif
