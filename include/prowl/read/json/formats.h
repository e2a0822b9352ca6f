// The formats that are written in JSON.
#ifndef PROWL_READ_JSON_FORMATS_H
#define PROWL_READ_JSON_FORMATS_H
#include "prowl/read/reader.h"

extern const struct format trace_event_format, cpuprofile_format, speedscope_format;

enum json_dialect { DIALECT_NONE, DIALECT_TRACE_EVENT, DIALECT_CPUPROFILE, DIALECT_SPEEDSCOPE };

// Tells them apart by the first key that only one of them has.
enum json_dialect json_dialect_of(struct span head);

#endif
