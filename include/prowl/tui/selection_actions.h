// Changing what is counted, and how it is written.
#ifndef PROWL_TUI_SELECTION_ACTIONS_H
#define PROWL_TUI_SELECTION_ACTIONS_H

#include "prowl/tui/explorer.h"

// Asks for a new result, once the choices or the paths have changed.
void explorer_recost(struct explorer *explorer);
// Adds a rule; with a NULL text, drops those of its kind. Changes that narrow can be undone.
bool explorer_choose(struct explorer *explorer, enum rule_kind kind, const char *text, struct text *error);
// Likewise, but shows a failure in the status line.
void explorer_choose_aloud(struct explorer *explorer, enum rule_kind kind, const char *text);
// Narrows as those choices do; with NULL, counts everything again.
void explorer_narrow(struct explorer *explorer, const struct choices *like);
// Goes back to the choices of the result on show.
void explorer_revert(struct explorer *explorer);
void explorer_forget_undo(struct explorer *explorer);

action_handler filter_row, undo_or_redo, toggle_cycles, toggle_inline, toggle_percent, toggle_relative,
    show_picker;

#endif
