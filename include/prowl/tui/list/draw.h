// Draws a pane's list.
#ifndef PROWL_TUI_LIST_DRAW_H
#define PROWL_TUI_LIST_DRAW_H

#include "prowl/tui/pane.h"

// With the table's note.
void list_draw(struct pane *pane, struct area area);

#endif
