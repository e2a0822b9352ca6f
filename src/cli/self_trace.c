#include "prowl/cli/self_trace.h"

#include "prowl/sections.h"

#include <sys/stat.h>

// Enough for the pieces of a file of 20 GB.
#define TRACE_BYTES ((size_t)8 << 20)

static const char *trace_path(void) {
    const char *path = getenv("PROWL_TRACE");
    return path && path[0] ? path : NULL;
}

bool self_trace_start(bool force, struct text *error) {
    const char *path = trace_path();
    struct stat status;
    if (!path)
        return true;
    if (!force && stat(path, &status) == 0 && status.st_size > 0)
        return text_fail(error, "PROWL_TRACE: %s exists; remove it, or replace it with --force", path);
    prowl_sections_name_thread("main");
    return prowl_sections_start(TRACE_BYTES) == 0 || text_fail(error, "PROWL_TRACE: %s", strerror(errno));
}

bool self_trace_finish(struct text *error) {
    const char *path = trace_path();
    return !path || prowl_sections_write(path) == 0 ||
           text_fail(error, "PROWL_TRACE: can't write %s: %s", path, strerror(errno));
}
