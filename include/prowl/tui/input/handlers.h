// What each action does.
#ifndef PROWL_TUI_INPUT_HANDLERS_H
#define PROWL_TUI_INPUT_HANDLERS_H

#include "prowl/tui/explorer.h"

// Offers it to the focused pane, and then runs its own handler; at once if it can, else in its turn.
void explorer_act(struct explorer *explorer, struct request request);

#endif
