#include "prowl/read/live/command.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { EXEC_FAILED = 127, STOP_WAIT_MS = 2000, STOP_STEP_MS = 5 };

static int create_output(struct live_command *command, struct text *error) {
    const char *directory = getenv("TMPDIR");
    struct text path = {0};
    text_addf(&path, "%s/prowl-output-XXXXXX", directory && *directory ? directory : "/tmp");
    int output = mkostemp(path.data, O_CLOEXEC | O_APPEND);
    if (output >= 0)
        command->output_path = text_release(&path);
    else
        text_fail(error, "can't make a file for the command's output: %s; set TMPDIR to a place with room",
                  strerror(errno));
    text_free(&path);
    return output;
}

// In the child.
_Noreturn static void wait_and_exec(char *const arguments[], int gate, int output) {
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    signal(SIGPIPE, SIG_DFL);
    signal(SIGTERM, SIG_DFL);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    if (output >= 0) {
        setsid();
        dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
        dup2(output, STDERR_FILENO);
    }
    dup2(STDERR_FILENO, STDOUT_FILENO);
    char go;
    if (read(gate, &go, sizeof go) == sizeof go) {
        execvp(arguments[0], arguments);
        int error = errno;
        send(gate, &error, sizeof error, MSG_NOSIGNAL);
    }
    _exit(EXEC_FAILED);
}

bool live_command_prepare(struct live_command *command, char *const arguments[], bool hides_output,
                          struct text *error) {
    int output = hides_output ? create_output(command, error) : -1, gate[2] = {-1, -1};
    if (hides_output && output < 0)
        return false;
    signal(SIGCHLD, SIG_DFL); // if it is ignored, no status is kept
    pid_t pid = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, gate) == 0 ? fork() : -1;
    if (pid == 0) {
        close(gate[0]);
        wait_and_exec(arguments, gate[1], output);
    }
    if (pid < 0) {
        text_fail(error, "can't start a process: %s", strerror(errno));
        close(gate[0]);
    }
    command->pid = MAX(pid, 0);
    command->gate = gate[0];
    close(gate[1]);
    if (output >= 0)
        close(output);
    return pid > 0;
}

int live_command_release(struct live_command *command) {
    int error = 0;
    send(command->gate, "", 1, MSG_NOSIGNAL);
    while (recv(command->gate, &error, sizeof error, 0) < 0 && errno == EINTR) // an exec closes the other end
        continue;
    close(command->gate);
    command->gate = -1;
    return error;
}

bool live_command_check_end(struct live_command *command) {
    if (!command->has_ended && waitpid(command->pid, &command->status, WNOHANG) == command->pid)
        command->has_ended = true;
    return command->has_ended;
}

void live_command_stop(struct live_command *command, bool is_ending) {
    if (!command->pid || live_command_check_end(command))
        return;
    command->was_stopped = !is_ending;
    if (command->gate >= 0)
        close(command->gate);
    else if (!is_ending)
        kill(command->output_path ? -command->pid : command->pid, SIGTERM);
    for (int waited = 0; waited < STOP_WAIT_MS && !live_command_check_end(command); waited += STOP_STEP_MS)
        poll(NULL, 0, STOP_STEP_MS);
}

bool live_command_describe_end(const struct live_command *command, struct text *out) {
    if (!command->has_ended)
        return false;
    int status = command->status;
    if (WIFEXITED(status))
        text_addf(out, "exited with status %d", WEXITSTATUS(status));
    else if (command->was_stopped && WTERMSIG(status) == SIGTERM)
        text_add(out, "was ended with the sampling");
    else
        text_addf(out, "was killed by signal %d (%s)", WTERMSIG(status), strsignal(WTERMSIG(status)));
    return true;
}
