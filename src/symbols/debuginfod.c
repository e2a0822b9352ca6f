#include "prowl/symbols/debuginfod.h"

#include "prowl/symbols/tool.h"

#include <stdlib.h>

bool debuginfod_is_set(void) {
    const char *urls = getenv("DEBUGINFOD_URLS");
    return urls && urls[0];
}

char *debuginfod_fetch(const char *kind, const char *build_id, const char *source) {
    // It would take anything but digits for the name of a file, and knows sources by absolute paths only.
    if (!debuginfod_is_set() || !build_id[0] || build_id[strspn(build_id, "0123456789abcdef")] ||
        (source && source[0] != '/'))
        return NULL;
    const char *const arguments[] = {"debuginfod-find", kind, build_id, source, NULL};
    struct text output = {0}, error = {0};
    char *path = tool_run(arguments, &output, &error) ? span_copy(span_trim_end(text_span(&output))) : NULL;
    text_free(&output);
    text_free(&error);
    return path;
}
