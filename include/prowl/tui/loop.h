// The explorer on a terminal.
#ifndef PROWL_TUI_LOOP_H
#define PROWL_TUI_LOOP_H

#include "prowl/tui/request.h"

enum explorer_outcome {
    EXPLORER_DONE,
    EXPLORER_CANCELLED,   // or the terminal has gone; unless sampling, a load may still run, so leave with
                          // `_exit`
    EXPLORER_LOAD_FAILED, // see `errors`
    EXPLORER_CANNOT_DRAW, // nothing was loaded: print a report instead
};

// Returns with the terminal as it was found. If a signal ends the explorer, it ends the process too.
enum explorer_outcome explorer_run(const struct explorer_request *request, struct diagnostics *errors);

#endif
