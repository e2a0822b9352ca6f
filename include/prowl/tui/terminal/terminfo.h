// A terminal description of prowl's own, for servers that have none for the user's terminal.
#ifndef PROWL_TUI_TERMINAL_TERMINFO_H
#define PROWL_TUI_TERMINAL_TERMINFO_H

#include "prowl/base/text.h"

#define BUILT_IN_TERM "prowl"

// Appends a value for $TERMINFO that holds the whole compiled entry, so that curses needs no file.
// That takes ncurses 6.1 or later.
void terminfo_add_built_in(struct text *out, int colours);

#endif
