// Runs a request's `load` on a thread of its own.
#ifndef PROWL_TUI_LOADER_H
#define PROWL_TUI_LOADER_H

#include "prowl/tui/loop.h"

#include <pthread.h>

struct loader {
    const struct explorer_request *request;
    struct progress progress;
    int64_t started;
    int done; // a descriptor that becomes readable when the load ends

    // Results, once `loader_finish` has returned.
    const struct result *result;
    struct query query;
    struct diagnostics errors;

    pthread_t thread;
    int done_writer;
};

struct loader *loader_start(const struct explorer_request *request);
// Waits for the thread.
void loader_finish(struct loader *loader);
// Also frees the results that were not taken.
void loader_free(struct loader *loader);

// Appends a bar with the rate and the time left.
void loader_describe(const struct loader *loader, size_t width, struct text *out);

#endif
