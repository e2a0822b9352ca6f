#include "prowl/code/tools.h"

#include "prowl/base/jobs.h"

#include <errno.h>
#include <poll.h>
#include <unistd.h>

enum { REMEMBERED_RUNS = 32, MOST_OUTPUT_MIB = 256, CANCEL_POLL_MS = 5 };

static void run_free(struct tool_run *run) {
    text_free(&run->command);
    text_free(&run->input);
    text_free(&run->output);
    text_free(&run->error);
}

static bool asks_the_same(const struct tool_run *a, const struct tool_run *b) {
    return span_equals(text_span(&a->command), text_span(&b->command)) &&
           span_equals(text_span(&a->input), text_span(&b->input));
}

static bool start(struct process *process, struct tool_run *run, const char *const arguments[]) {
    // From a file, so that neither side can block on the other.
    FILE *input = tmpfile();
    bool started = input && fputs(text_string(&run->input), input) >= 0 && fseek(input, 0, SEEK_SET) == 0
                       ? process_start(process, arguments, fileno(input), &run->error)
                       : text_fail(&run->error, "can't write a temporary file: %s", strerror(errno));
    if (input)
        fclose(input);
    return started;
}

static void read_output(struct process *process, struct tool_run *run) {
    struct pollfd output = {.fd = process->output, .events = POLLIN};
    while (!job_cancelled()) {
        char block[1 << 16];
        if (poll(&output, 1, CANCEL_POLL_MS) <= 0)
            continue;
        ssize_t count = read(output.fd, block, sizeof block);
        if (count <= 0 || run->output.length > (size_t)MOST_OUTPUT_MIB << 20) {
            process_finish(process, &run->error);
            return;
        }
        text_add_span(&run->output, (struct span){block, (size_t)count});
    }
    process_abandon(process);
}

const struct tool_run *tools_run(struct tools *tools, const char *const arguments[], struct span input) {
    struct tool_run asked = {0};
    for (const char *const *argument = arguments; *argument; argument++)
        text_add_span(&asked.command, (struct span){*argument, strlen(*argument) + 1});
    text_add_span(&asked.input, input);
    VEC_EACH (const struct tool_run, run, &tools->finished) {
        if (asks_the_same(run, &asked)) {
            run_free(&asked);
            return run;
        }
    }
    struct process process;
    if (!job_cancelled() && start(&process, &asked, arguments))
        read_output(&process, &asked);
    if (job_cancelled()) {
        run_free(&asked);
        return NULL;
    }
    if (tools->finished.count == REMEMBERED_RUNS) {
        run_free(tools->finished.items);
        memmove(tools->finished.items, tools->finished.items + 1, --tools->finished.count * sizeof asked);
    }
    VEC_PUSH(&tools->finished, asked);
    return VEC_LAST(&tools->finished);
}

void tools_free(struct tools *tools) {
    VEC_EACH (struct tool_run, run, &tools->finished)
        run_free(run);
    VEC_FREE(&tools->finished);
}
