// The job that gives the explorer a new result.
#ifndef PROWL_TUI_COSTING_H
#define PROWL_TUI_COSTING_H

#include "prowl/tui/explorer.h"

// Starts it if one is wanted.
void explorer_start_costing(struct explorer *explorer);
// Shows the gravest message of the load, or how the sampled process ended.
void explorer_mention_load(struct explorer *explorer);
// Says why there is no new profile. Without an old one, it takes over the errors and quits.
void explorer_fail(struct explorer *explorer, const char *preface, struct diagnostics *errors);

#endif
