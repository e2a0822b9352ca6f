// A run that prints a report.
#ifndef PROWL_CLI_PRINT_H
#define PROWL_CLI_PRINT_H

#include "prowl/cli/options.h"

// Returns the exit status.
int print_report(struct options *options);

#endif
