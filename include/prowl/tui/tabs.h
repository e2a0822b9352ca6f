// The table of tabs, and the panes that they are made of.
#ifndef PROWL_TUI_TABS_H
#define PROWL_TUI_TABS_H

#include "prowl/tui/pane.h"

// Empty slots give their room to the others.
//
//     main | upper
//          | lower
//     ------------
//        bottom
enum slot { SLOT_MAIN, SLOT_UPPER, SLOT_LOWER, SLOT_BOTTOM, SLOT_COUNT };

struct tab {
    const char *name;
    const struct pane_type *panes[SLOT_COUNT]; // the main one is never NULL
    bool hides_strip;
    enum slot focus; // at first
};

const struct tab *tab_at(enum tab_id tab);
// Shown above the panes. ACTION_STRIP gives it the focus, and an ACTION_CANCEL that it declines ends that.
const struct pane_type *tab_strip(const struct profile *profile);

extern const struct pane_type functions_pane;
extern const struct pane_type callers_pane;
extern const struct pane_type callees_pane;
extern const struct pane_type source_pane;
extern const struct pane_type tree_pane;
extern const struct pane_type flame_pane;
extern const struct pane_type graph_pane;
extern const struct pane_type treemap_pane;
extern const struct pane_type all_callers_pane;
extern const struct pane_type all_callees_pane;
extern const struct pane_type summary_pane;
extern const struct pane_type time_strip_pane;
extern const struct pane_type part_strip_pane;
extern const struct pane_type timeline_pane;
extern const struct pane_type timeline_list_pane;

#endif
