#include "prowl/base/process.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

static int spawn(struct process *process, const char *const arguments[], int input, int output) {
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    if (input >= 0)
        posix_spawn_file_actions_adddup2(&files, input, STDIN_FILENO);
    else
        posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&files, output, STDOUT_FILENO);
    if (process->errors)
        posix_spawn_file_actions_adddup2(&files, fileno(process->errors), STDERR_FILENO);
    else
        posix_spawn_file_actions_addopen(&files, STDERR_FILENO, "/dev/null", O_WRONLY, 0);

    // The child must not inherit the signals that the explorer blocks or ignores.
    sigset_t none, all;
    sigemptyset(&none);
    sigfillset(&all);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);

    int failure =
        posix_spawnp(&process->pid, arguments[0], &files, &attributes, (char *const *)arguments, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    return failure;
}

static void close_errors(struct process *process) {
    if (process->errors)
        fclose(process->errors);
}

bool process_start(struct process *process, const char *const arguments[], int input, struct text *error) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) {
        text_fail(error, "can't run %s: %s", arguments[0], strerror(errno));
        return false;
    }
    *process = (struct process){.output = ends[0], .errors = tmpfile(), .name = arguments[0]};
    int failure = spawn(process, arguments, input, ends[1]);
    close(ends[1]);
    if (!failure)
        return true;
    close(ends[0]);
    close_errors(process);
    text_fail(error, "can't run %s: %s", arguments[0],
              failure == ENOENT ? "it is not installed" : strerror(failure));
    return false;
}

static int wait_for(struct process *process) {
    close(process->output);
    int status = 0;
    while (waitpid(process->pid, &status, 0) < 0 && errno == EINTR)
        continue;
    return status;
}

static void add_complaint(const struct process *process, struct text *error) {
    char start[400];
    ssize_t length = process->errors ? pread(fileno(process->errors), start, sizeof start, 0) : 0;
    struct span rest = span_trim((struct span){start, (size_t)MAX(length, 0)});
    for (const char *separator = ": "; rest.length; separator = " ") {
        text_add(error, separator);
        text_add_span(error, span_take_word(&rest));
    }
}

bool process_finish(struct process *process, struct text *error) {
    int status = wait_for(process);
    if (WIFSIGNALED(status))
        text_fail(error, "%s was ended by signal %d", process->name, WTERMSIG(status));
    else if (status)
        text_fail(error, "%s failed", process->name);
    if (status)
        add_complaint(process, error);
    close_errors(process);
    return status == 0;
}

void process_abandon(struct process *process) {
    kill(process->pid, SIGKILL);
    wait_for(process);
    close_errors(process);
}

void process_add_path(struct text *argument, const char *path) {
    text_addf(argument, "%s%s", path[0] == '/' ? "" : "./", path);
}
