// Runs objdump, and remembers its latest answers.
#ifndef PROWL_CODE_TOOLS_H
#define PROWL_CODE_TOOLS_H

#include "prowl/base/text.h"
#include "prowl/base/vec.h"

struct tool_answer {
    struct text command; // the arguments, each terminated
    struct text output;
    struct text error; // empty unless it failed
};

// A zeroed one has no answers.
struct tools {
    VEC(struct tool_answer) answers; // oldest first
};

// The answer, valid until the next call. NULL if the job was cancelled.
const struct tool_answer *tools_ask(struct tools *tools, const char *const arguments[]);
// Leaves it empty.
void tools_free(struct tools *tools);

#endif
