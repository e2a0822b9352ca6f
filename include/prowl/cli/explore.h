// A run that opens the explorer.
#ifndef PROWL_CLI_EXPLORE_H
#define PROWL_CLI_EXPLORE_H

#include "prowl/cli/options.h"
#include "prowl/tui/loop.h"

// What the explorer needs in order to load what the options name. It lasts as long as they do.
struct exploration {
    struct options *options;
    int status; // of a failure
};

struct explorer_request exploration_request(struct exploration *exploration);

// Prints a report instead if the terminal can't draw. Returns the exit status.
int explore(struct options *options);

#endif
