// Completion on the command line.
#ifndef PROWL_TUI_COMMANDS_COMPLETE_H
#define PROWL_TUI_COMMANDS_COMPLETE_H

#include "prowl/tui/explorer.h"

// Fills `prompt.completions` for the text before the prompt's cursor.
void command_complete(struct explorer *explorer);

#endif
