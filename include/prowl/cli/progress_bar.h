// The bar on standard error while a report's profile loads.
#ifndef PROWL_CLI_PROGRESS_BAR_H
#define PROWL_CLI_PROGRESS_BAR_H

#include "prowl/base/jobs.h"

// Runs a job to its end. Once that has lasted a moment, a terminal gets a bar, which is then erased.
void run_with_progress_bar(struct job *job);

#endif
