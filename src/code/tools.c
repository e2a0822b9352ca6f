#include "prowl/code/tools.h"

#include <errno.h>
#include <poll.h>
#include <unistd.h>

enum {
    REMEMBERED_RUNS = 32,
    READS_PER_TURN = 32,
    MOST_OUTPUT_MIB = 256,
};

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

static void drop_wanted(struct tools *tools) {
    if (tools->running)
        process_abandon(&tools->process);
    tools->running = false;
    run_free(&tools->wanted);
}

static bool start(struct tools *tools) {
    struct tool_run *run = &tools->wanted;
    // From a file, so that neither side can block on the other.
    FILE *input = tmpfile();
    if (!input || fputs(text_string(&run->input), input) < 0 || fseek(input, 0, SEEK_SET) != 0) {
        text_fail(&run->error, "can't write a temporary file: %s", strerror(errno));
    } else {
        VEC(const char *) arguments = {0};
        for (struct span rest = text_span(&run->command); rest.length;)
            VEC_PUSH(&arguments, span_take_until(&rest, '\0').data);
        VEC_PUSH(&arguments, NULL);
        tools->running = process_start(&tools->process, arguments.items, fileno(input), &run->error);
        VEC_FREE(&arguments);
    }
    if (input)
        fclose(input);
    return tools->running;
}

// False once the output has ended.
static bool read_output(struct tools *tools, int timeout_ms) {
    struct pollfd output = {.fd = tools->process.output, .events = POLLIN};
    for (int i = 0; i < READS_PER_TURN && poll(&output, 1, timeout_ms) > 0; i++) {
        char block[1 << 16];
        ssize_t count = read(output.fd, block, sizeof block);
        if (count <= 0 || tools->wanted.output.length > (size_t)MOST_OUTPUT_MIB << 20)
            return count < 0 && errno == EINTR;
        text_add_span(&tools->wanted.output, (struct span){block, (size_t)count});
    }
    return true;
}

static bool advance(struct tools *tools, int timeout_ms) {
    if (tools->running || start(tools)) {
        if (read_output(tools, timeout_ms))
            return false;
        process_finish(&tools->process, &tools->wanted.error);
        tools->running = false;
    }
    if (tools->finished.count == REMEMBERED_RUNS) {
        run_free(tools->finished.items);
        memmove(tools->finished.items, tools->finished.items + 1,
                --tools->finished.count * sizeof tools->wanted);
    }
    VEC_PUSH(&tools->finished, tools->wanted);
    tools->wanted = (struct tool_run){0};
    return true;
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
    // Of the answers that one question needs, the first is worked on first.
    if (asks_the_same(&tools->wanted, &asked) || (tools->deferring && tools->deferred)) {
        run_free(&asked);
    } else {
        drop_wanted(tools);
        tools->wanted = asked;
    }
    if (tools->deferring) {
        tools->deferred = true;
        return NULL;
    }
    while (!advance(tools, -1))
        continue;
    return VEC_LAST(&tools->finished);
}

bool tools_work(struct tools *tools) {
    return !tools->wanted.command.length || advance(tools, 1);
}

void tools_free(struct tools *tools) {
    drop_wanted(tools);
    VEC_EACH (struct tool_run, run, &tools->finished)
        run_free(run);
    VEC_FREE(&tools->finished);
}
