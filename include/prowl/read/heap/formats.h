// The formats that follow a heap over time, for the table of formats.
#ifndef PROWL_READ_HEAP_FORMATS_H
#define PROWL_READ_HEAP_FORMATS_H
#include "prowl/read/reader.h"

extern const struct format heaptrack_format;
extern const struct format massif_format;

#endif
