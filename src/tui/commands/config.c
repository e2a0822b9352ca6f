#include "prowl/tui/commands/config.h"

#include "prowl/base/alloc.h"
#include "prowl/tui/commands/commands.h"
#include "prowl/tui/commands/write.h"

#include <errno.h>
#include <stdio.h>

static char *usual_path(void) {
    const char *home = getenv("XDG_CONFIG_HOME");
    if (!home || home[0] != '/')
        return expand_home("~/.config/prowl/config");
    struct text path = {0};
    text_addf(&path, "%s/prowl/config", home);
    return text_release(&path);
}

// Each mistake is listed with its own line, where repeats in a profile would only be counted.
static void complain(struct explorer *explorer, enum severity severity, const char *path, uint64_t line,
                     const char *message) {
    VEC_PUSH(&explorer->config_problems.list,
             (struct diagnostic){severity, "config", alloc_string(path), line, alloc_string(message), 1});
}

static void run_line(struct explorer *explorer, struct span line, const char *path, uint64_t number) {
    if (number == 1)
        span_skip(&line, BYTE_ORDER_MARK);
    line = span_trim(line);
    if (span_starts_with(line, "#"))
        return;
    char *command = span_copy(line);
    struct text error = {0};
    explorer->verdict = RULE_FITS;
    if (!command_run(explorer, command, &error)) {
        // One file serves all profiles, and most of them lack the events that a line names.
        bool excused = explorer->verdict == RULE_UNSUITED;
        complain(explorer, excused ? SEVERITY_NOTE : SEVERITY_WARNING, path, number, text_string(&error));
    }
    text_free(&error);
    free(command);
}

static void run_file(struct explorer *explorer, const char *path, bool may_be_missing) {
    FILE *file = fopen(path, "re");
    if (!file) {
        if (!may_be_missing || (errno != ENOENT && errno != ENOTDIR))
            complain(explorer, SEVERITY_WARNING, path, 0, strerror(errno));
        return;
    }
    char *line = NULL;
    size_t capacity = 0;
    uint64_t number = 0;
    for (ssize_t length; (length = getline(&line, &capacity, file)) >= 0;)
        run_line(explorer, (struct span){line, (size_t)length}, path, ++number);
    if (ferror(file))
        complain(explorer, SEVERITY_WARNING, path, 0, strerror(errno));
    free(line);
    fclose(file);
}

void config_run(struct explorer *explorer, const char *path) {
    char *chosen = path ? alloc_string(path) : usual_path();
    if (*chosen)
        run_file(explorer, chosen, !path);
    free(chosen);
}
