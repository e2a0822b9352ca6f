// The actions that show, copy or edit what is under the cursor, or reach outside the explorer.
#ifndef PROWL_TUI_EFFECTS_H
#define PROWL_TUI_EFFECTS_H

#include "prowl/tui/explorer.h"

action_handler run_effect, copy_row, edit_row, show_details, show_warnings;

// The end of it, with the cursor on the last line.
bool show_output(struct explorer *explorer, const char *nothing, struct text *error);

#endif
