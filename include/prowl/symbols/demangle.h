// C++ and Rust names as their authors wrote them.
#ifndef PROWL_SYMBOLS_DEMANGLE_H
#define PROWL_SYMBOLS_DEMANGLE_H

#include "prowl/base/text.h"

// Appends the name as perf prints it: without return type, parameters or hash. What a profiler added after
// it, such as "@plt", stays. False, with nothing added, if the name is not mangled.
bool demangle(struct text *out, struct span name);

#endif
