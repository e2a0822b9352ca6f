// Times and counter values as the screen shows them.
#ifndef PROWL_VIEW_TIMELINE_TIME_TEXT_H
#define PROWL_VIEW_TIMELINE_TIME_TEXT_H

#include "prowl/view/result.h"

// The time that a result covers: its window, within the trace.
struct window result_span(const struct result *result);

// A moment with the digits that place it to a thousandth of a span: "0.742s". All moments of one span get the
// same unit and decimals, so they line up.
void format_moment(struct text *out, int64_t nanoseconds, struct window span);
// Likewise, or exact if that is no longer.
void format_brief_moment(struct text *out, int64_t time, struct window span);
// "0.4s..1.1s"
void format_span(struct text *out, struct window span);

// "1.2 MiB", "62 fps"
void format_counter_value(struct text *out, double value, enum counter_unit unit);

#endif
