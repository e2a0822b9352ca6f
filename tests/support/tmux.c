#include "support/tmux.h"

#include "prowl/base/clock.h"
#include "prowl/base/vec.h"
#include "support/test.h"

#include <unistd.h>

enum { PATIENCE_SECONDS = 60, POLL_MICROSECONDS = 20000 };

// A server that is shutting down keeps its socket for a moment, so each gets a new one.
static unsigned server;

static struct outcome run_tmux(const char *const *arguments) {
    VEC(const char *) all = {0};
    const char *const first[] = {"tmux",      "-u", "-f",
                                 "/dev/null", "-S", scratch_path(formatted("tmux%u", server))};
    for (size_t i = 0; i < COUNT_OF(first); i++)
        VEC_PUSH(&all, first[i]);
    do
        VEC_PUSH(&all, *arguments);
    while (*arguments++);
    struct outcome outcome = run_command((struct command){.arguments = all.items});
    VEC_FREE(&all);
    return outcome;
}

const char *tmux_command(const char *const *arguments) {
    return output_of(run_tmux(arguments));
}

int tmux_stop(__attribute__((unused)) void **state) {
    if (server)
        run_tmux(ARGUMENTS("kill-server"));
    return 0;
}

void tmux_start(int width, int height) {
    require_program("tmux");
    tmux_stop(NULL);
    server++;
    tmux_command(ARGUMENTS("new-session", "-d", "-x", formatted("%d", width), "-y", formatted("%d", height),
                           "env", "-u", "NO_COLOR", "-u", "VISUAL", "-u", "ENV", "PS1=ready>", "sh", "-i"));
    tmux_wait_for("ready>");
}

void tmux_type(const char *line) {
    TMUX_KEYS("-l", line);
    TMUX_KEYS("Enter");
}

static const char *wait_for(const char *const *question, const char *text, bool wanted) {
    int64_t deadline = clock_nanoseconds() + PATIENCE_SECONDS * INT64_C(1000000000);
    for (;; usleep(POLL_MICROSECONDS)) {
        const char *answer = tmux_command(question);
        if ((strstr(answer, text) != NULL) == wanted)
            return answer;
        if (clock_nanoseconds() > deadline)
            fail_msg("\"%s\" never %s:\n%s", text, wanted ? "appeared in" : "left", answer);
    }
}

const char *tmux_wait_for(const char *text) {
    return wait_for(ARGUMENTS("capture-pane", "-p"), text, true);
}

const char *tmux_wait_until_gone(const char *text) {
    return wait_for(ARGUMENTS("capture-pane", "-p"), text, false);
}

void tmux_wait_for_state(const char *format, const char *value) {
    wait_for(ARGUMENTS("display-message", "-p", formatted("<%s>", format)), formatted("<%s>", value), true);
}
