// The top line: the files, the total and the tabs.
#ifndef PROWL_TUI_CHROME_HEADER_H
#define PROWL_TUI_CHROME_HEADER_H

#include "prowl/tui/explorer.h"

void header_draw(struct explorer *explorer, struct area line);
// The tab whose name is at a column; TAB_COUNT if there is none.
enum tab_id header_tab_at(struct explorer *explorer, int x);

#endif
