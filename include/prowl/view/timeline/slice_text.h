// What is known about one slice or counter, in words. The text is raw.
#ifndef PROWL_VIEW_TIMELINE_SLICE_TEXT_H
#define PROWL_VIEW_TIMELINE_SLICE_TEXT_H

#include "prowl/model/time/columns.h"
#include "prowl/view/format.h"

// A counter's value at a time, or "-" before its first sample.
void format_counter(struct text *out, const struct track *track, int64_t time);

struct slice_info {
    const struct timeline *timeline;
    struct slice_ref ref;
    struct column_content children; // of its whole span in the lane below
    enum charset charset;
};

// All but its name, on one line: "312 µs  self 20 µs  at 1.09s".
void describe_slice_briefly(struct text *out, const struct slice_info *info);
// Lines of the details page.
void describe_slice(struct text *page, const struct slice_info *info);

// Likewise, about the calls of a function made of ranges; nothing for any other.
void describe_durations(struct text *page, const struct costs *costs, uint32_t function,
                        enum charset charset);

#endif
