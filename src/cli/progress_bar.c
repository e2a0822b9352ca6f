#include "prowl/cli/progress_bar.h"

#include "prowl/base/clock.h"
#include "prowl/cli/messages.h"
#include "prowl/view/format.h"

#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

enum { FIRST_DRAW_MS = 400, REDRAW_MS = 100 };

struct progress_bar {
    const struct progress *progress;
    pthread_t thread;
    int stop[2]; // a pipe; closing it wakes the thread
};

// Carriage returns and spaces only, so that it works on any terminal.
static void *draw_until_stopped(void *argument) {
    const struct progress_bar *bar = argument;
    int64_t start = clock_nanoseconds();
    struct pollfd stop = {.fd = bar->stop[0], .events = POLLIN};
    struct text line = {0};
    int drawn = 0;
    while (poll(&stop, 1, drawn ? REDRAW_MS : FIRST_DRAW_MS) <= 0) {
        text_clear(&line);
        format_progress(&line, bar->progress->done, bar->progress->total, clock_nanoseconds() - start,
                        MAX(terminal_columns(STDERR_FILENO), 2) - 1);
        drawn = MAX(drawn, (int)line.length);
        fprintf(stderr, "\r%-*s", drawn, line.data);
    }
    if (drawn)
        fprintf(stderr, "\r%*s\r", drawn, "");
    text_free(&line);
    return NULL;
}

struct progress_bar *progress_bar_start(const struct progress *progress) {
    struct progress_bar *bar = NEW(struct progress_bar);
    bar->progress = progress;
    if (isatty(STDERR_FILENO) && pipe2(bar->stop, O_CLOEXEC) == 0) {
        if (pthread_create(&bar->thread, NULL, draw_until_stopped, bar) == 0)
            return bar;
        close(bar->stop[0]);
        close(bar->stop[1]);
    }
    free(bar);
    return NULL;
}

void progress_bar_stop(struct progress_bar *bar) {
    if (!bar)
        return;
    close(bar->stop[1]);
    pthread_join(bar->thread, NULL);
    close(bar->stop[0]);
    free(bar);
}
