// --fail-over: how much the total, or a function's inclusive cost, may grow over the baseline.
#ifndef PROWL_CLI_BUDGET_H
#define PROWL_CLI_BUDGET_H

#include "prowl/cli/options.h"

// "5%" or "NAME=5%".
bool budget_is_valid(const char *budget, struct text *error);

// Says on standard error which budgets are exceeded and what grew most, or why they can't be checked.
// Returns the exit status.
int budgets_check(const struct options *options, const struct result *result);

#endif
