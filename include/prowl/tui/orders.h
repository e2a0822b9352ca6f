// Carries out what panes ask for.
#ifndef PROWL_TUI_ORDERS_H
#define PROWL_TUI_ORDERS_H

#include "prowl/tui/explorer.h"

// The pane must not be lent.
void explorer_obey(struct explorer *explorer, struct panel *panel);

#endif
