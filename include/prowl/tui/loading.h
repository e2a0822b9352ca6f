// The jobs that give the explorer a new result: loading the files, and costing them.
#ifndef PROWL_TUI_LOADING_H
#define PROWL_TUI_LOADING_H

#include "prowl/tui/explorer.h"

// Does nothing while a load is under way.
void explorer_load(struct explorer *explorer);
// Starts the job for a new result if one is wanted.
void explorer_start_costing(struct explorer *explorer);
// Reloads if the files have changed, and have held still since the last call, so that half a dump isn't read.
void explorer_watch(struct explorer *explorer);
// Shows the gravest message of the load.
void explorer_mention_diagnostics(struct explorer *explorer);

action_handler reload_files;

#endif
