// Loads what the command line names, and applies its choices.
#ifndef PROWL_CLI_OPEN_H
#define PROWL_CLI_OPEN_H

#include "prowl/cli/options.h"

struct opened {
    const struct result *result; // NULL on failure
    struct query query;          // the options' own, with --function resolved
    int status;                  // the exit status of a failure
};

// On failure `diagnostics` holds an error, unless the load was cancelled.
struct opened open_profile(const struct options *options, struct diagnostics *diagnostics);

#endif
