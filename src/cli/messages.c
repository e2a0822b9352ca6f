#include "prowl/cli/messages.h"

#include <stdio.h>
#include <sys/ioctl.h>

enum { USUAL_COLUMNS = 80 };

void say(const char *message, enum charset charset) {
    struct text shown = {0};
    visible_add(&shown, span_of(message), charset);
    fprintf(stderr, "prowl: %s\n", text_string(&shown));
    text_free(&shown);
}

void say_diagnostics(const struct diagnostics *diagnostics, enum charset charset) {
    bool failed = diagnostics_have(diagnostics, SEVERITY_ERROR);
    struct text line = {0};
    VEC_EACH (const struct diagnostic, diagnostic, &diagnostics->list) {
        if (failed && diagnostic->severity != SEVERITY_ERROR)
            continue;
        text_clear(&line);
        diagnostic_describe(diagnostic, &line);
        say(text_string(&line), charset);
    }
    text_free(&line);
}

size_t terminal_columns(int descriptor) {
    struct winsize size;
    if (ioctl(descriptor, TIOCGWINSZ, &size) != 0)
        return 0;
    return size.ws_col ? size.ws_col : USUAL_COLUMNS;
}
