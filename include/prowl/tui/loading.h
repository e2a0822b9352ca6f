// Loading and reloading the files, and following a profile that grows.
#ifndef PROWL_TUI_LOADING_H
#define PROWL_TUI_LOADING_H

#include "prowl/tui/explorer.h"

// Opens another file instead, which it copies; with NULL, loads the same again.
void explorer_load(struct explorer *explorer, const char *file);
// Takes on what more has been read, unless that would disturb the user.
void explorer_grow(struct explorer *explorer);
// Starts the load that adds the lines, if a hurried one left them out.
void explorer_fetch_lines(struct explorer *explorer);
// Reloads if the files have changed, and have held still since the last call, so that half a dump isn't read.
void explorer_watch(struct explorer *explorer);
action_handler reload_files, toggle_pause;

#endif
