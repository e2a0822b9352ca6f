// Brings panes up to date and runs their operations, as jobs wherever that may take time.
#ifndef PROWL_TUI_PANE_JOBS_H
#define PROWL_TUI_PANE_JOBS_H

#include "prowl/tui/explorer.h"

// Does or starts the next thing that a pane needs. False if there is nothing, or it has to wait.
bool panel_advance(struct explorer *explorer, struct panel *panel);
// Runs an operation on a usable pane, here and now, and frees it.
void panel_operate(struct explorer *explorer, struct panel *panel, struct operation operation);

#endif
