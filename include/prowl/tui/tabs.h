// The table of tabs, and the panes that they are made of.
#ifndef PROWL_TUI_TABS_H
#define PROWL_TUI_TABS_H

#include "prowl/tui/pane.h"

// Empty slots give their room to the others. The bottom one has the full width because a terminal can
// scroll only whole rows, and must be sent a pane that scrolls beside another anew.
//
//     main | upper
//          | lower
//     ------------
//        bottom
enum slot { SLOT_MAIN, SLOT_UPPER, SLOT_LOWER, SLOT_BOTTOM, SLOT_COUNT };

enum tab_id { TAB_CALLS, TAB_TREE, TAB_FLAME, TAB_TIMELINE, TAB_GRAPH, TAB_SUMMARY, TAB_COUNT };

struct tab {
    const char *name;
    const struct pane_type *panes[SLOT_COUNT]; // the main one is never NULL
    bool hides_strip;
    enum slot focus; // at first
};

const struct tab *tab_at(enum tab_id tab);
// Shown above the panes. ACTION_STRIP gives it the focus, and an ACTION_CANCEL that it declines ends that.
const struct pane_type *tab_strip(const struct profile *profile);

// The one that answers what a profile was recorded for.
enum tab_id tab_first(const struct profile *profile);

struct home {
    enum tab_id tab;
    enum slot slot;
};

// Where a pane is, which must be in some tab.
struct home tab_home(const struct pane_type *type);

#endif
