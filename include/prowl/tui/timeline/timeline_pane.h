// What the files of the Timeline pane share.
#ifndef PROWL_TUI_TIMELINE_TIMELINE_PANE_H
#define PROWL_TUI_TIMELINE_TIMELINE_PANE_H

#include "prowl/tui/timeline/track_view.h"

struct timeline_pane {
    struct track_view view;
    bool placed;    // the cursor has had its first place
    bool cut_short; // the job that built its timeline was cancelled

    // What the rest of the explorer had chosen when the cursor last followed it.
    uint32_t function;
    struct window window;
    unsigned moment;
    struct window own_window; // the last that was made here

    struct slice_search matches;
    struct text matched; // the pattern whose verdicts `matches` holds
    struct row origin;   // of the search being typed
};

// The slices that match the pane's search, on the tracks shown; NULL without a search.
struct slice_search *timeline_matches(struct pane *pane);

// Goes to the longest call of the selected function within the window. False if it has none.
bool timeline_go_to_function(struct pane *pane);

// Goes from slice to slice, or says why it can't. False if the action is no such step.
bool timeline_jump(struct pane *pane, struct request request);
// As `pane_type.search`. If no slice matches, the names of the tracks are tried.
bool timeline_search(struct pane *pane, enum search_move move);

#endif
