#include "prowl/tui/loader.h"

#include "prowl/base/clock.h"
#include "prowl/base/fatal.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

// As much as a main thread has; musl would give far less.
enum { STACK_BYTES = 8 << 20 };

static void *load(void *argument) {
    struct loader *loader = argument;
    const struct explorer_request *request = loader->request;
    loader->result = request->load(request->context, &loader->progress, &loader->query, &loader->errors);
    close(loader->done_writer);
    return NULL;
}

struct loader *loader_start(const struct explorer_request *request) {
    struct loader *loader = NEW(struct loader);
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        fatal("can't make a pipe: %s", strerror(errno));
    loader->request = request;
    loader->query = request->query;
    loader->started = clock_nanoseconds();
    loader->done = ends[0];
    loader->done_writer = ends[1];
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    int failure = pthread_create(&loader->thread, &attributes, load, loader);
    pthread_attr_destroy(&attributes);
    if (failure)
        fatal("can't start a thread: %s", strerror(failure));
    return loader;
}

void loader_finish(struct loader *loader) {
    pthread_join(loader->thread, NULL);
    close(loader->done);
}

void loader_free(struct loader *loader) {
    result_release(loader->result);
    diagnostics_free(&loader->errors);
    free(loader);
}

void loader_describe(const struct loader *loader, size_t width, struct text *out) {
    format_progress(out, loader->progress.done, loader->progress.total, clock_nanoseconds() - loader->started,
                    width);
}
