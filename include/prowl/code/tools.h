// Runs programs such as objdump, and remembers their latest answers.
#ifndef PROWL_CODE_TOOLS_H
#define PROWL_CODE_TOOLS_H

#include "prowl/base/process.h"
#include "prowl/base/vec.h"

struct tool_run {
    struct text command; // the arguments, each terminated
    struct text input, output;
    struct text error; // empty unless it failed
};

// A zeroed one is empty.
struct tools {
    VEC(struct tool_run) finished; // oldest first
};

// The answer, valid until the next call. NULL if the job was cancelled, which ends the program.
const struct tool_run *tools_run(struct tools *tools, const char *const arguments[], struct span input);
void tools_free(struct tools *tools);

#endif
