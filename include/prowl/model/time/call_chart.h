// Turns a thread's samples into nested slices, by comparing each stack with the one before.
#ifndef PROWL_MODEL_TIME_CALL_CHART_H
#define PROWL_MODEL_TIME_CALL_CHART_H

#include "prowl/model/label_rules.h"

// Start one as `{.profile = profile, .event = event, .room = slices}` and use it for every thread.
struct chart_builder {
    const struct profile *profile;
    const struct event *event;
    const struct label_filter *labels; // may be NULL
    size_t room;                       // slices that may still be made
    bool cut;                          // a chart ends early for lack of room
    uint32_t *depths;                  // by call path
};

// Whether a part has timed samples of the event, and no ranges that would show its stacks better.
// A scheduler trace gets none: a stack would be drawn on through the sleep that its state track shows.
bool part_has_call_chart(const struct profile *profile, uint32_t part, const struct event *event);

// Fills the empty thread track `chart` from the samples of `chart->part`. A frame stays open while the
// stack up to it repeats; all close at the last sample.
void call_chart_build(struct chart_builder *builder, struct track *chart);

void chart_builder_free(struct chart_builder *builder);

#endif
