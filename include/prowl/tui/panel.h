// A pane as the explorer holds it: its place on the screen, and what is still to be done to it.
#ifndef PROWL_TUI_PANEL_H
#define PROWL_TUI_PANEL_H

#include "prowl/base/jobs.h"
#include "prowl/tui/operations.h"

struct panel {
    struct pane pane;        // first, so that a pane leads back to its panel
    const struct view *view; // that its table was last built by; NULL if none

    unsigned changes;
    VEC(struct operation) todo;
    struct job *job;     // NULL unless one is under way
    bool lent;           // to that job, so that `pane` must not be touched
    bool operating;      // that job is an operation, not a refresh
    bool sound;          // it has been refreshed, and no refresh was cut short since
    bool stopped;        // the user has cancelled its refresh, which waits for the next change or key
    int64_t stale_since; // 0 while it is up to date

    struct area area; // empty while it is out of sight
    bool in_view;     // or it would be, if it wanted any rows
    bool bare;        // as its pane last was
    bool titled, drawn;
    int height;       // the rows that it last wanted
    int status_width; // the most that its status has taken since it got the focus
    struct canvas picture;
    struct text title; // both as last drawn
};

struct panel *panel_new(const struct pane_type *type);
// It must have no job.
void panel_free(struct panel *panel);

// Whether its pane may be read and drawn, though perhaps with old figures.
static inline bool panel_is_usable(const struct panel *panel) {
    return panel->sound && !panel->lent;
}

void panel_enqueue(struct panel *panel, struct operation operation);
// Drops those that haven't begun: all with NULL.
void panel_drop_operations(struct panel *panel, operation_function *run);

// Gives the pane a result and a query, and refreshes it.
void pane_refresh(struct pane *pane, const struct result *result, const struct query *query, unsigned changes,
                  struct table *table);

// Draws the pane in its area if that is usable, and else its last picture.
void panel_draw(struct panel *panel);

#endif
