// The bottom line: what the cursor is on, messages, conditions, work under way and hints.
#ifndef PROWL_TUI_CHROME_STATUS_H
#define PROWL_TUI_CHROME_STATUS_H

#include "prowl/tui/explorer.h"

void status_draw(struct explorer *explorer, struct area line);

#endif
