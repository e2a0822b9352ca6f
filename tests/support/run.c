#include "support/run.h"

#include "prowl/base/text.h"
#include "prowl/base/vec.h"
#include "support/test.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

// Long enough for valgrind on a busy machine; a hang still ends.
enum { TIME_LIMIT_SECONDS = 300 };

static const char *keep(struct text *text) {
    static string_vec kept;
    return VEC_PUSH(&kept, text_release(text));
}

const char *formatted(const char *format, ...) {
    struct text text = {0};
    va_list arguments;
    va_start(arguments, format);
    text_add_formatted(&text, format, arguments);
    va_end(arguments);
    return keep(&text);
}

static const char *setting(const char *name) {
    const char *value = getenv(name);
    if (!value) {
        fprintf(stderr, "%s is not set; start tests with tests/run\n", name);
        exit(1);
    }
    return value;
}

const char *prowl_path(void) {
    return setting("PROWL");
}

const char *scratch_path(const char *name) {
    const char *path = formatted("%s/%s", setting("SCRATCH"), name);
    for (const char *slash = path; (slash = strchr(slash + 1, '/'));)
        mkdir(formatted("%.*s", (int)(slash - path), path), 0700);
    return path;
}

const char *scratch_bytes(const char *name, struct span content) {
    const char *path = scratch_path(name);
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(content.data, 1, content.length, file), content.length);
    assert_int_equal(fclose(file), 0);
    return path;
}

const char *scratch_file(const char *name, const char *content) {
    return scratch_bytes(name, span_of(content));
}

struct span file_content(const char *path) {
    FILE *file = fopen(path, "rb");
    if (!file)
        fail_msg("can't read %s", path);
    struct text text = {0};
    char block[1 << 14];
    for (size_t count; (count = fread(block, 1, sizeof block, file)) > 0;)
        text_add_span(&text, (struct span){block, count});
    fclose(file);
    size_t length = text.length;
    return (struct span){keep(&text), length};
}

static void feed_standard_input(const char *path) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        _exit(126);
    if (fork() == 0) {
        dup2(ends[1], STDOUT_FILENO);
        execlp("cat", "cat", path, (char *)NULL);
        _exit(126);
    }
    dup2(ends[0], STDIN_FILENO);
}

static _Noreturn void become(struct command command, const char *out, const char *err) {
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    if (command.input)
        feed_standard_input(command.input);
    dup2(open(out, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600), STDOUT_FILENO);
    dup2(open(err, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600), STDERR_FILENO);
    alarm(TIME_LIMIT_SECONDS);
    if (!command.directory || chdir(command.directory) == 0)
        execvp(command.arguments[0], (char *const *)command.arguments);
    _exit(127);
}

struct outcome run_command(struct command command) {
    const char *out = scratch_path(".stdout"), *err = scratch_path(".stderr");
    pid_t child = fork();
    if (child == 0)
        become(command, out, err);
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    return (struct outcome){WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status),
                            file_content(out).data, file_content(err).data};
}

const char *output_of(struct outcome outcome) {
    if (outcome.status != 0)
        fail_msg("exit status %d: %s", outcome.status, outcome.err);
    return outcome.out;
}

static struct span cell_under(struct span header, struct span line, struct span key) {
    while (header.length) {
        struct span cell = span_take_until(&line, '\t');
        if (span_equals(span_take_until(&header, '\t'), key))
            return cell;
    }
    fail_msg("no column %.*s", SPAN_QUOTE(key));
    return line;
}

const char *columns_of(const char *tsv, const char *keys) {
    struct span rest = span_of(tsv), header = span_take_line(&rest);
    struct text picked = {0};
    while (rest.length) {
        struct span line = span_take_line(&rest);
        for (struct span wanted = span_of(keys); wanted.length;) {
            text_add_span(&picked, cell_under(header, line, span_take_word(&wanted)));
            text_add_char(&picked, wanted.length ? '|' : '\n');
        }
    }
    return keep(&picked);
}

void require_program(const char *name) {
    for (struct span path = span_of(setting("PATH")); path.length;) {
        struct span directory = span_take_until(&path, ':');
        if (access(formatted("%.*s/%s", (int)directory.length, directory.data, name), X_OK) == 0)
            return;
    }
    skip();
}
