// The config file: commands, one to a line.
#ifndef PROWL_TUI_COMMANDS_CONFIG_H
#define PROWL_TUI_COMMANDS_CONFIG_H

#include "prowl/tui/explorer.h"

// NULL is the usual one. Mistakes are kept in `config_problems`.
void config_run(struct explorer *explorer, const char *path);

#endif
