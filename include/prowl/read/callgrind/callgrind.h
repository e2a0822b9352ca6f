// The Callgrind format, as written by Valgrind's tools, Xdebug, ruby-prof, pyprof2calltree, pprof and others.
#ifndef PROWL_READ_CALLGRIND_CALLGRIND_H
#define PROWL_READ_CALLGRIND_CALLGRIND_H

#include "prowl/read/reader.h"

extern const struct format callgrind_format;

#endif
