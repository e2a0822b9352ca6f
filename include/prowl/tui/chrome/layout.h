// Where the panes are, and moving between them.
#ifndef PROWL_TUI_CHROME_LAYOUT_H
#define PROWL_TUI_CHROME_LAYOUT_H

#include "prowl/tui/explorer.h"

// On a lower screen, the header gives its row to the panes.
enum { LEAST_HEADED_HEIGHT = 5 };

// Gives each pane its area of the canvas.
void explorer_lay_out(struct explorer *explorer);

action_handler cycle_pane, move_to_pane, zoom_pane, resize_pane, cycle_tab, focus_strip;

#endif
