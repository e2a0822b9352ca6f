// What prowl says on standard error.
#ifndef PROWL_CLI_MESSAGES_H
#define PROWL_CLI_MESSAGES_H

#include "prowl/base/diagnostics.h"
#include "prowl/base/visible.h"

// One line, "prowl: MESSAGE", made safe for a terminal.
void say(const char *message, enum charset charset);

// The errors if there are any, else everything.
void say_diagnostics(const struct diagnostics *diagnostics, enum charset charset);

// Columns of the terminal on a descriptor; 0 if it is none.
size_t terminal_columns(int descriptor);

#endif
