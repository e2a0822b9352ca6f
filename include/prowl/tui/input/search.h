// Searching and filtering a pane as the pattern is typed.
#ifndef PROWL_TUI_INPUT_SEARCH_H
#define PROWL_TUI_INPUT_SEARCH_H

#include "prowl/tui/explorer.h"

// Follows a key in the prompt of a search or a filter.
void search_update(struct explorer *explorer, enum prompt_result result);
// In the focused pane, from its top.
void explorer_search(struct explorer *explorer, const char *source);
// In every pane.
void explorer_end_search(struct explorer *explorer);
// Ends a search or filter of the focused pane that is under way.
void search_abandon(struct explorer *explorer);

action_handler start_search, start_filter, repeat_search, search_name, clear_or_leave;

#endif
