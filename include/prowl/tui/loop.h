// The explorer as a program starts it.
#ifndef PROWL_TUI_LOOP_H
#define PROWL_TUI_LOOP_H

#include "prowl/base/jobs.h"
#include "prowl/view/format.h"

struct explorer_request {
    // Loads the files and applies the command line's choices, which may change `query`. Returns a result
    // with its costs computed, or NULL with the cause in `errors`. Runs on a thread of its own, again for
    // each reload.
    const struct result *(*load)(void *context, struct progress *progress, struct query *query,
                                 struct diagnostics *errors);
    // Changes when the files do. NULL if they can't be read again, as with standard input.
    uint64_t (*fingerprint)(void *context);
    void *context;

    struct query query;
    struct text_style style;
    // What the command line has chosen stays, whatever the config file says.
    bool costs_chosen, precision_chosen, event_chosen;
    bool ascii, no_mouse, watch;
    const char *config;  // the path of a file of commands; NULL for the usual one, "" for none
    string_vec commands; // run once the profile is loaded
};

enum explorer_outcome {
    EXPLORER_DONE,
    EXPLORER_CANCELLED,   // or the terminal has gone; a load may still be running, so leave with `_exit`
    EXPLORER_LOAD_FAILED, // see `errors`
    EXPLORER_CANNOT_DRAW, // nothing was loaded: print a report instead
};

// Returns with the terminal as it was found. If a signal ends the explorer, it ends the process too.
enum explorer_outcome explorer_run(const struct explorer_request *request, struct diagnostics *errors);

#endif
