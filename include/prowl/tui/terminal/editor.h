// Runs the user's editor, never through a shell.
#ifndef PROWL_TUI_TERMINAL_EDITOR_H
#define PROWL_TUI_TERMINAL_EDITOR_H

#include "prowl/base/text.h"

// Runs $VISUAL, $EDITOR or vi, split at blanks, with "+LINE PATH", and waits. `input` is the terminal.
bool editor_run(const char *path, uint32_t line, int input, struct text *error);

#endif
