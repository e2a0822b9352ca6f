// What the readers of traces share: the clock, and frames, tracks and details found by their text.
#ifndef PROWL_READ_TRACE_TRACE_H
#define PROWL_READ_TRACE_TRACE_H
#include "prowl/read/extent.h"
#include "prowl/read/reader.h"

// Start one as `{.reader = reader}`.
struct trace {
    struct reader *reader;
    struct extent extent;
    id_vec frames; // by name: the frame plus one, or 0
    struct id_map track_names;
    id_vec tracks;       // beside `track_names`
    size_t detail_bytes; // memory taken by details so far
    struct text scratch;
};

// The frame of the function that has this name and nothing else.
uint32_t trace_frame(struct trace *trace, string_id name);

// The track of this kind and name that belongs to no part, added if new.
PRINTF_LIKE(3) uint32_t trace_track(struct trace *trace, enum track_kind kind, const char *format, ...);

// Longer details are cut.
enum { DETAIL_BYTES = 300 };

// Keeps a text for the details view. Gives 0 once details have taken their share of memory.
string_id trace_detail(struct trace *trace, struct span text);

// The details of a slice's begin and end as one.
string_id trace_join_details(struct trace *trace, string_id first, string_id second);

// Whether `text` is a decimal number that a counter can hold.
bool trace_counter_value(struct span text, double *value);

void trace_free(struct trace *trace);

#endif
