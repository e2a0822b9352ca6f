// Why a comparison with the baseline could stay within any budget by accident.
#ifndef PROWL_CLI_COMPARISON_H
#define PROWL_CLI_COMPARISON_H

#include "prowl/view/result.h"

// What makes it meaningless: an exit status, with the cause unless it is STATUS_DONE.
int comparison_fault(const struct result *result, struct text *cause);

// What may hide growth, though not make it up. False if there is nothing.
bool comparison_doubt(const struct result *result, struct text *cause);

#endif
