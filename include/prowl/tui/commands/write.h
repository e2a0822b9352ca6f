// :write, which saves the focused pane or an export.
#ifndef PROWL_TUI_COMMANDS_WRITE_H
#define PROWL_TUI_COMMANDS_WRITE_H

#include "prowl/tui/explorer.h"

// Starts writing; how that ends is said in the status line.
bool explorer_write(struct explorer *explorer, const char *name, bool force, struct text *error);
// No shell has seen a command, but users still expect "~/". To be freed.
char *expand_home(const char *path);

#endif
