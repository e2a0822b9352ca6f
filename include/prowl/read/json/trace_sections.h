// What prowl/sections.h says about itself in a trace: its overhead, and what it dropped.
#ifndef PROWL_READ_JSON_TRACE_SECTIONS_H
#define PROWL_READ_JSON_TRACE_SECTIONS_H
#include "prowl/read/json/trace_event.h"

struct section_overhead {
    int64_t inside;  // of a section, between its own start and end
    int64_t outside; // in the section around it
};

// By process. A zeroed table is empty.
struct section_overheads {
    struct id_map pids;
    VEC(struct section_overhead) list; // beside `pids`
};

// Takes the metadata event "prowl_sections".
void section_overheads_add(struct section_overheads *overheads, struct reader *reader,
                           const struct trace_event *event);

// Once the file's thread tracks are built: records the event `overhead`, and derives `corrected` from it.
void section_overheads_charge(const struct section_overheads *overheads, struct reader *reader);

void section_overheads_free(struct section_overheads *overheads);

#endif
