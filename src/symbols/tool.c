#include "prowl/symbols/tool.h"

#include "prowl/base/jobs.h"
#include "prowl/base/process.h"

#include <errno.h>
#include <poll.h>
#include <unistd.h>

enum { MOST_OUTPUT = 256 << 20, CANCEL_CHECK_MS = 20 };

bool tool_run(const char *const arguments[], struct text *output, struct text *error) {
    struct process process;
    if (!process_start(&process, arguments, -1, error))
        return false;
    struct pollfd pipe = {.fd = process.output, .events = POLLIN};
    while (!job_cancelled() && output->length < MOST_OUTPUT) {
        if (poll(&pipe, 1, CANCEL_CHECK_MS) <= 0)
            continue;
        char block[1 << 16];
        ssize_t count = read(pipe.fd, block, sizeof block);
        if (count > 0)
            text_add_span(output, (struct span){block, (size_t)count});
        else if (count == 0 || errno != EINTR)
            return process_finish(&process, error);
    }
    process_abandon(&process);
    return text_fail(error, "%s was stopped", arguments[0]);
}
