#include "prowl/tui/terminal/editor.h"

#include "prowl/base/vec.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

static string_vec editor_command(const char *path, uint32_t line) {
    const char *const choices[] = {getenv("VISUAL"), getenv("EDITOR"), "vi"};
    string_vec words = {0};
    for (size_t i = 0; i < COUNT_OF(choices) && !words.count; i++) {
        struct span rest = span_of(choices[i] ? choices[i] : "");
        for (struct span word; (word = span_take_word(&rest)).length;)
            VEC_PUSH(&words, span_copy(word));
    }
    struct text option = {0};
    text_addf(&option, "+%u", line);
    VEC_PUSH(&words, text_release(&option));
    VEC_PUSH(&words, alloc_string(path));
    VEC_PUSH(&words, NULL);
    return words;
}

// Unlike ignoring a signal, this isn't passed on to the editor.
static void overlook(int number) {
    (void)number;
}

// Returns an error number.
static int spawn_and_wait(char *const *words, int input, int *status) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    pid_t pid;
    int failure = posix_spawnp(&pid, words[0], &actions, NULL, words, environ);
    posix_spawn_file_actions_destroy(&actions);
    while (!failure && waitpid(pid, status, 0) < 0 && errno == EINTR)
        continue;
    return failure;
}

bool editor_run(const char *path, uint32_t line, int input, struct text *error) {
    string_vec words = editor_command(path, line);
    struct sigaction overlooking = {.sa_handler = overlook, .sa_flags = SA_RESTART}, interrupt, quit;
    sigaction(SIGINT, &overlooking, &interrupt);
    sigaction(SIGQUIT, &overlooking, &quit);
    int status = 0, failure = spawn_and_wait(words.items, input, &status);
    sigaction(SIGINT, &interrupt, NULL);
    sigaction(SIGQUIT, &quit, NULL);
    if (failure)
        text_fail(error, "can't run %s: %s; set $EDITOR", words.items[0], strerror(failure));
    else if (status != 0)
        text_fail(error, "%s ended with an error", words.items[0]);
    string_vec_free(&words);
    return !failure && status == 0;
}
