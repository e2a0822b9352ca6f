// The selected function, following, history and marks.
#ifndef PROWL_TUI_NAVIGATION_H
#define PROWL_TUI_NAVIGATION_H

#include "prowl/tui/explorer.h"

// `by` is the pane that is there already, or NULL.
void explorer_select(struct explorer *explorer, uint32_t function, uint32_t cycle, const struct panel *by);
// Leaves the choice of function to the list of functions.
void explorer_unselect(struct explorer *explorer);
// Gives up a selected function that no longer has a cost.
void explorer_check_function(struct explorer *explorer);
// Copies `group`, which may be NULL.
void explorer_set_group(struct explorer *explorer, enum grouping grouping, const char *group);
// Remembers where the user is, for going back.
void explorer_depart(struct explorer *explorer);
// Departs and selects; then enters the pane of that type, unless it is NULL.
void explorer_follow(struct explorer *explorer, uint32_t function, uint32_t cycle,
                     const struct pane_type *type);
void explorer_point_at(struct explorer *explorer, const struct pane *pane, struct row row);

// Makes the selection, history and marks fit a result of another load.
void explorer_renumber(struct explorer *explorer, const struct result *fresh);
void waypoints_free(struct explorer *explorer);

action_handler open_row, go_to_definition, retrace, use_mark, next_grouping, follow_hottest, bottom_mode;

#endif
