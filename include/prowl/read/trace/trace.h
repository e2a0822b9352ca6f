// What the readers of traces share: the clock, and frames, tracks and labels found by their text.
#ifndef PROWL_READ_TRACE_TRACE_H
#define PROWL_READ_TRACE_TRACE_H
#include "prowl/read/extent.h"
#include "prowl/read/reader.h"

// A process or thread id. Some producers give words, which are kept as string ids at the bottom of the range.
typedef int64_t task_id;

#define TASK_WORDS_END (INT64_MIN + UINT32_MAX)

// The id as it is shown. It may be written in `digits`.
const char *task_id_text(const struct profile *profile, task_id id, char digits[static 24]);

// Start one as `{.reader = reader}`.
struct trace {
    struct reader *reader;
    struct extent extent;
    bool is_unordered;     // by design, so events out of time order deserve no warning
    id_vec frames;         // by name: the frame plus one, or 0
    struct id_map sources; // a name and a source
    id_vec source_frames;  // beside `sources`
    struct id_map track_names;
    id_vec tracks; // beside `track_names`
    struct id_map label_keys;
    id_vec value_counts; // beside `label_keys`: the strings that each has added
    size_t label_bytes;  // memory taken by labels so far
    int64_t time_cut;    // from slices that outlast their parents
    size_t slices_cut;
    struct text scratch;
};

// The frame of the function that has this name. A `source`, unless it is 0, is FILE:LINE; the first
// gives the function its file.
uint32_t trace_frame(struct trace *trace, string_id name, string_id source);

// The track of this kind and name that belongs to no part, added if new.
PRINTF_LIKE(3) uint32_t trace_track(struct trace *trace, enum track_kind kind, const char *format, ...);

// Longer values, and longer free text, are cut.
enum { LABEL_BYTES = 1000, FREE_TEXT_BYTES = 300 };

// One without a key is free text, such as a nested argument written out.
struct trace_argument {
    struct span key, value;
};

// The label set of a slice. Once labels have taken their share of memory, new ones are left out, with a note.
uint32_t trace_labels(struct trace *trace, const struct trace_argument *arguments, size_t count);

// The labels of a slice's begin and end as one set.
uint32_t trace_join_labels(struct trace *trace, uint32_t first, uint32_t second);

// Whether `text` is a decimal number that a counter can hold.
bool trace_counter_value(struct span text, double *value);

void trace_free(struct trace *trace);

#endif
