// The way out when nothing can be kept: no memory, or an exhausted id space.
#ifndef PROWL_BASE_FATAL_H
#define PROWL_BASE_FATAL_H

#include "prowl/base/common.h"

// Runs the cleanup, prints "prowl: MESSAGE" and exits with status 1. Any thread may call it.
PRINTF_LIKE(1) _Noreturn void fatal(const char *format, ...);

// Sets what `fatal` runs first, or NULL. The explorer restores the terminal there.
void fatal_set_cleanup(void (*cleanup)(void));
// Gives the calling thread a stack for signals, so that one which has overflowed its own can still clean up.
void fatal_prepare_thread(void);

#endif
