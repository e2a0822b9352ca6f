// Perfetto's traces: a row of protocol buffers, as its service, its SDK and Chromium write them.
#ifndef PROWL_READ_PERFETTO_PERFETTO_H
#define PROWL_READ_PERFETTO_PERFETTO_H
#include "prowl/read/reader.h"

extern const struct format perfetto_format;

#endif
