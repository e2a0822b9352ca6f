// The sum and the peak of any run of a long sequence, in logarithmic time.
#ifndef PROWL_MODEL_TIME_RANGE_SUMMARY_H
#define PROWL_MODEL_TIME_RANGE_SUMMARY_H

#include "prowl/model/window.h"

struct sequence {
    double (*value)(const void *context, size_t index);
    const void *context;
    size_t count;
};

struct range_summary {
    double sum, peak;
    size_t peak_at; // the first item with that value; SIZE_MAX in the summary of nothing
};

#define RANGE_SUMMARY_EMPTY ((struct range_summary){.peak_at = SIZE_MAX})

// Serves one sequence. A zeroed index is ready: it is built when a long run is first asked for, and then
// takes under two bytes an item.
struct range_index {
    struct range_summary *tree;
};

struct range_summary range_summary_of(struct range_index *index, const struct sequence *sequence,
                                      struct index_range range);
void range_summary_add(struct range_summary *summary, size_t item, double value);
void range_index_free(struct range_index *index);

#endif
