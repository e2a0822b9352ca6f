#include "prowl/code/tools.h"

#include "prowl/base/jobs.h"
#include "prowl/symbols/tool.h"

enum { REMEMBERED_ANSWERS = 32 };

static void answer_free(struct tool_answer *answer) {
    text_free(&answer->command);
    text_free(&answer->output);
    text_free(&answer->error);
}

const struct tool_answer *tools_ask(struct tools *tools, const char *const arguments[]) {
    struct tool_answer asked = {0};
    for (const char *const *argument = arguments; *argument; argument++)
        text_add_span(&asked.command, (struct span){*argument, strlen(*argument) + 1});
    VEC_EACH (const struct tool_answer, answer, &tools->answers) {
        if (span_equals(text_span(&answer->command), text_span(&asked.command))) {
            answer_free(&asked);
            return answer;
        }
    }
    if (!job_cancelled())
        tool_run(arguments, &asked.output, &asked.error);
    if (job_cancelled()) {
        answer_free(&asked);
        return NULL;
    }
    if (tools->answers.count == REMEMBERED_ANSWERS) {
        answer_free(tools->answers.items);
        memmove(tools->answers.items, tools->answers.items + 1, --tools->answers.count * sizeof asked);
    }
    VEC_PUSH(&tools->answers, asked);
    return VEC_LAST(&tools->answers);
}

void tools_free(struct tools *tools) {
    VEC_EACH (struct tool_answer, answer, &tools->answers)
        answer_free(answer);
    VEC_FREE(&tools->answers);
}
