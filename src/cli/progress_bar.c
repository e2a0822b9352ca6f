#include "prowl/cli/progress_bar.h"

#include "prowl/base/clock.h"
#include "prowl/cli/messages.h"
#include "prowl/view/format.h"

#include <stdio.h>
#include <unistd.h>

enum { FIRST_DRAW_MS = 400, REDRAW_MS = 100 };

// Carriage returns and spaces only, so that it works on any terminal.
void run_with_progress_bar(struct job *job) {
    if (!isatty(STDERR_FILENO)) {
        job->run(job);
        return;
    }
    struct job_queue *queue = job_queue_new(1);
    struct text line = {0};
    int drawn = 0;
    for (job_start(queue, job); !job_queue_collect(queue, drawn ? REDRAW_MS : FIRST_DRAW_MS);) {
        text_clear(&line);
        format_progress(&line, job->progress.done, job->progress.total, clock_nanoseconds() - job->started,
                        MAX(terminal_columns(STDERR_FILENO), 2) - 1);
        drawn = MAX(drawn, (int)line.length);
        fprintf(stderr, "\r%-*s", drawn, line.data);
    }
    if (drawn)
        fprintf(stderr, "\r%*s\r", drawn, "");
    text_free(&line);
    job_queue_free(queue);
}
