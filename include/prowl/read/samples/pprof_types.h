// The sample types of a pprof profile, as events.
#ifndef PROWL_READ_SAMPLES_PPROF_TYPES_H
#define PROWL_READ_SAMPLES_PPROF_TYPES_H
#include "prowl/read/samples/pprof_file.h"

struct pprof_type {
    uint32_t event;
    int64_t factor; // from the file's unit to the event's
};

typedef VEC(struct pprof_type) pprof_types;

// Adds one for each of the file's. Returns the default event, or NO_ID after refusing the file.
uint32_t pprof_types_add(const struct pprof_file *file, pprof_types *types);

#endif
