// Runs objdump and addr2line, remembers their latest answers, and can do so without making anyone wait.
#ifndef PROWL_CODE_TOOLS_H
#define PROWL_CODE_TOOLS_H

#include "prowl/base/process.h"
#include "prowl/base/vec.h"

struct tool_run {
    struct text command; // the arguments, each terminated
    struct text input, output;
    struct text error; // empty unless it failed
};

// A zeroed one waits for each program.
struct tools {
    VEC(struct tool_run) finished; // oldest first
    struct tool_run wanted;
    struct process process;
    bool running;
    bool deferring; // a program is only run by `tools_work`
    bool deferred;  // an answer was put off since this was last cleared
};

// The answer, valid until the next call. NULL if it was put off: ask again once `tools_work` is done.
const struct tool_run *tools_run(struct tools *tools, const char *const arguments[], struct span input);

// Gives the program that was put off a few milliseconds. True once there is nothing left to wait for.
bool tools_work(struct tools *tools);

void tools_free(struct tools *tools);

#endif
