// The help page, made from the tables of actions, commands and settings and the keys now bound.
#ifndef PROWL_TUI_COMMANDS_HELP_H
#define PROWL_TUI_COMMANDS_HELP_H

#include "prowl/tui/commands/command.h"

// `word` may be empty.
void show_help(struct explorer *explorer, const struct command_info *commands, const char *word);

#endif
