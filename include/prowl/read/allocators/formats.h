// The profiles that gperftools and jemalloc write, for the table of formats.
#ifndef PROWL_READ_ALLOCATORS_FORMATS_H
#define PROWL_READ_ALLOCATORS_FORMATS_H
#include "prowl/read/reader.h"

extern const struct format gperftools_cpu_format;
// Go writes it too, when asked for `debug=1`.
extern const struct format gperftools_heap_format;
extern const struct format jemalloc_format;

#endif
