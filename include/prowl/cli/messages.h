// What prowl says on standard error.
#ifndef PROWL_CLI_MESSAGES_H
#define PROWL_CLI_MESSAGES_H

#include "prowl/base/diagnostics.h"
#include "prowl/base/progress.h"
#include "prowl/base/visible.h"

// One line, "prowl: MESSAGE", made safe for a terminal.
void say(const char *message, enum charset charset);

// The errors if there are any, else everything.
void say_diagnostics(const struct diagnostics *diagnostics, enum charset charset);

// Columns of the terminal on a descriptor; 0 if it is none.
size_t terminal_columns(int descriptor);

struct progress_bar;

// Shows a bar once a load has lasted a moment. NULL if standard error is not a terminal.
struct progress_bar *progress_bar_start(const struct progress *progress);
// Erases it. Takes NULL too.
void progress_bar_stop(struct progress_bar *bar);

#endif
