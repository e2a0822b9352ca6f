// Cuts time into the columns of a screen, and says what each holds. A column costs O(log n).
#ifndef PROWL_MODEL_TIME_COLUMNS_H
#define PROWL_MODEL_TIME_COLUMNS_H

#include "prowl/model/time/range_summary.h"
#include "prowl/model/time/timeline.h"

// Whole nanoseconds to a column, so that panning shifts the picture and never changes it.
struct time_scale {
    int64_t from, step; // `step` is at least 1
    int columns;
};

// Where a column begins; it may be off the screen.
int64_t scale_time(struct time_scale scale, int64_t column);
// The column that holds a time: -1 before the first, `columns` after the last.
int scale_column(struct time_scale scale, int64_t time);

static inline struct window scale_span(struct time_scale scale, int column) {
    return (struct window){scale_time(scale, column), scale_time(scale, (int64_t)column + 1)};
}

struct column_content {
    size_t count;
    // What stands for the column: the slice that fills most of it, the gravest mark, the longest frame, the
    // heaviest sample or the highest counter value. SIZE_MAX if there is none.
    size_t main;
    double amount; // the time that slices cover, the samples' weight, or that counter value
};

// Sleep and idle time count for nothing, so that they never hide a short run.
bool slice_is_idle(const struct profile *profile, const struct track *track, const struct slice *slice);

// Each of these fills `scale.columns` items. An index serves one lane or counter.

void lane_columns(const struct profile *profile, const struct track *track, size_t lane,
                  struct range_index *index, struct time_scale scale, struct column_content *columns);
// Between samples, `main` lies outside the column.
void counter_columns(const struct track *track, struct range_index *index, struct time_scale scale,
                     struct column_content *columns);

struct dominant {
    const struct slice *slice; // one of that name
    double share;              // of the time that slices cover
};

// The name whose slices take most of the time in a span, which must hold some. In a crowd it is an estimate.
struct dominant lane_dominant(const struct profile *profile, const struct track *track, size_t lane,
                              struct window span);

#endif
