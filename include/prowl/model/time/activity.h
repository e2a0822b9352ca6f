// How much of the shown event falls in each column of time, and where one function runs: what the strip
// draws. It covers the whole trace for the active parts and labels, before stack filters.
#ifndef PROWL_MODEL_TIME_ACTIVITY_H
#define PROWL_MODEL_TIME_ACTIVITY_H

#include "prowl/model/time/columns.h"

struct activity;

struct column_load {
    double amount;           // in the event's unit; nanoseconds if `activity_is_cpu_time`
    enum function_kind kind; // of the largest contribution
    double largest;
};

// It may outlive the costs, and holds only indexes that are built on demand.
struct activity *activity_new(const struct profile *profile);
void activity_free(struct activity *activity);

// Takes on the parts and the event of `costs`. Threads get a row each. If there are more than `most_rows`,
// the busiest come first and the rest share the last.
void activity_select(struct activity *activity, const struct costs *costs, size_t most_rows);
size_t activity_row_count(const struct activity *activity);
// Appends a row's raw name.
void activity_row_name(const struct activity *activity, size_t row, struct text *out);
// A trace without functions shows how busy its CPUs were instead.
bool activity_is_cpu_time(const struct activity *activity);
// A heap shows the most bytes that it held in a column, whichever of its events is chosen.
bool activity_is_heap_size(const struct activity *activity);

// Fills `scale.columns` loads.
void activity_load(struct activity *activity, size_t row, struct time_scale scale, struct column_load *loads);

#endif
