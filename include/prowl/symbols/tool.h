// Runs a program that reads binaries, such as objdump, to its end.
#ifndef PROWL_SYMBOLS_TOOL_H
#define PROWL_SYMBOLS_TOOL_H

#include "prowl/base/text.h"

// Appends what it prints. Fails if it does, and ends it if the job is cancelled.
bool tool_run(const char *const arguments[], struct text *output, struct text *error);

#endif
