// What can be typed after ":", and written in the config file. An action's name is a command too, and so is
// a view's.
#ifndef PROWL_TUI_COMMANDS_COMMANDS_H
#define PROWL_TUI_COMMANDS_COMMANDS_H

#include "prowl/tui/commands/command.h"

// The highest count of a key or an action.
enum { MOST_COUNT = 999999 };

// NULL past the last.
const struct command_info *command_at(size_t index);
const struct command_info *command_find(struct span name);

bool command_run(struct explorer *explorer, const char *line, struct text *error);
// Likewise, but shows a failure in the status line.
void command_run_aloud(struct explorer *explorer, const char *line);
// Any action, the help included.
void command_perform(struct explorer *explorer, struct request request);

#endif
