#include "prowl/tui/terminal/signals.h"

#include "prowl/base/fatal.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

static const int noted[] = {SIGWINCH, SIGTSTP, SIGCONT};
static const int deadly[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGTERM, SIGPIPE, SIGXCPU, SIGALRM,
                             SIGUSR1, SIGUSR2, SIGSEGV, SIGBUS,  SIGABRT, SIGFPE,  SIGILL};

// Handlers take no context.
static struct {
    struct rescue rescue;
    int pipe[2];
    struct sigaction old_noted[COUNT_OF(noted)], old_deadly[COUNT_OF(deadly)];
} caught;

static void rescue_terminal(void) {
    const struct rescue *rescue = &caught.rescue;
    tcsetattr(rescue->descriptor, TCSANOW, &rescue->modes);
    if (write(rescue->descriptor, rescue->sequence, strlen(rescue->sequence)) < 0)
        return; // the terminal has gone
}

static void die(int number) {
    rescue_terminal();
    for (size_t i = 0; i < COUNT_OF(deadly); i++)
        sigaction(deadly[i], &caught.old_deadly[i], NULL);
    raise(number);
}

static void note(int number) {
    int cause = errno;
    unsigned char byte = (unsigned char)number;
    if (write(caught.pipe[1], &byte, 1) < 0)
        errno = cause; // a full pipe wakes the loop anyway
}

int signals_catch(const struct rescue *rescue) {
    caught.rescue = *rescue;
    if (pipe2(caught.pipe, O_CLOEXEC | O_NONBLOCK) != 0)
        fatal("can't make a pipe: %s", strerror(errno));
    for (size_t i = 0; i < COUNT_OF(noted); i++)
        sigaction(noted[i], &(struct sigaction){.sa_handler = note, .sa_flags = SA_RESTART},
                  &caught.old_noted[i]);
    for (size_t i = 0; i < COUNT_OF(deadly); i++) {
        sigaction(deadly[i], NULL, &caught.old_deadly[i]);
        if (caught.old_deadly[i].sa_handler != SIG_IGN)
            sigaction(deadly[i], &(struct sigaction){.sa_handler = die, .sa_flags = SA_ONSTACK}, NULL);
    }
    fatal_prepare_thread();
    fatal_set_cleanup(rescue_terminal);
    return caught.pipe[0];
}

void signals_release(void) {
    fatal_set_cleanup(NULL);
    for (size_t i = 0; i < COUNT_OF(noted); i++)
        sigaction(noted[i], &caught.old_noted[i], NULL);
    for (size_t i = 0; i < COUNT_OF(deadly); i++)
        sigaction(deadly[i], &caught.old_deadly[i], NULL);
    close(caught.pipe[0]);
    close(caught.pipe[1]);
}

bool signals_take_stop(void) {
    bool stop = false;
    for (unsigned char number; read(caught.pipe[0], &number, 1) == 1;)
        stop |= number == SIGTSTP;
    return stop;
}
