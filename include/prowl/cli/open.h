// Loads what the command line names, and checks its choices.
#ifndef PROWL_CLI_OPEN_H
#define PROWL_CLI_OPEN_H

#include "prowl/cli/options.h"

// NULL, with an error unless the job was cancelled, on failure.
struct loaded *open_files(const struct load_request *request, struct diagnostics *errors);
// Whether all the options fit, as an exit status. It resolves --function.
int check_result(const struct result *result, const struct options *options, struct query *query,
                 struct diagnostics *errors);

#endif
