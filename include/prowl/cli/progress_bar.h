// The bar on standard error while a report's profile loads.
#ifndef PROWL_CLI_PROGRESS_BAR_H
#define PROWL_CLI_PROGRESS_BAR_H

#include "prowl/base/jobs.h"

struct progress_bar;

// Shows a bar once a load has lasted a moment. NULL if standard error is not a terminal.
struct progress_bar *progress_bar_start(const struct progress *progress);
// Erases it. Takes NULL too.
void progress_bar_stop(struct progress_bar *bar);

#endif
