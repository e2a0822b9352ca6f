#include "prowl/base/fatal.h"

#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

// Process-wide, like a signal handler: an allocation can fail anywhere.
static void (*_Atomic registered_cleanup)(void);

void fatal_set_cleanup(void (*cleanup)(void)) {
    registered_cleanup = cleanup;
}

void fatal_prepare_thread(void) {
    static _Thread_local char bytes[32 << 10];
    stack_t old;
    // A sanitizer sets one of its own, and unmaps it later.
    if (sigaltstack(NULL, &old) == 0 && old.ss_flags & SS_DISABLE)
        sigaltstack(&(stack_t){.ss_sp = bytes, .ss_size = sizeof bytes}, NULL);
}

void fatal(const char *format, ...) {
    // Never unlocked, so that only the first failing thread reports.
    flockfile(stderr);
    void (*cleanup)(void) = registered_cleanup;
    registered_cleanup = NULL;
    if (cleanup)
        cleanup();
    va_list arguments;
    va_start(arguments, format);
    fputs("prowl: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    _exit(1);
}
