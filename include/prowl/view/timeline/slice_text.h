// What is known about one slice or counter, in words. The text is raw.
#ifndef PROWL_VIEW_TIMELINE_SLICE_TEXT_H
#define PROWL_VIEW_TIMELINE_SLICE_TEXT_H

#include "prowl/model/time/columns.h"
#include "prowl/view/format.h"

// A counter's value or a frame's length at a time; "-" if there is none.
void format_track_value(struct text *out, const struct track *track, int64_t time, enum charset charset);

struct slice_info {
    const struct timeline *timeline;
    struct slice_ref ref;
    struct column_content children; // of its whole span in the lane below
    struct window in_view;          // sets the digits of its start
    enum charset charset;
};

// Mostly its name.
const char *slice_title(const struct slice_info *info);
// "312 µs  self 20 µs  at 1.09s"
void describe_slice_briefly(struct text *out, const struct slice_info *info);
// Its arguments, who held the CPU during a wait, or what ran longest in a frame.
void describe_circumstances(struct text *out, const struct slice_info *info);
// "prio 120  was sleeping  woken by audio (20)"; nothing unless it is a scheduler's slice.
void describe_scheduling(struct text *out, const struct slice_info *info);
// Lines of the details page.
void describe_slice(struct text *page, const struct slice_info *info);

// Likewise, about the calls of a function made of ranges; nothing for any other.
void describe_durations(struct text *page, const struct costs *costs, uint32_t function,
                        enum charset charset);

#endif
