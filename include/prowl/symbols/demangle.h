// C++ and Rust names as their authors wrote them.
#ifndef PROWL_SYMBOLS_DEMANGLE_H
#define PROWL_SYMBOLS_DEMANGLE_H

#include "prowl/base/text.h"

// Appends the name as c++filt prints it, but without Rust's hashes. What a profiler added after it, such as
// "@plt", stays. False, with nothing added, if the name is not mangled.
bool demangle(struct text *out, struct span name);
// Likewise, but as perf prints it: without return type and parameters.
bool demangle_briefly(struct text *out, struct span name);

#endif
