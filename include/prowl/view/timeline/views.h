// The views of what happened when. They obey the active parts and the window, and `query->track`.
#ifndef PROWL_VIEW_TIMELINE_VIEWS_H
#define PROWL_VIEW_TIMELINE_VIEWS_H

#include "prowl/model/time/timeline.h"
#include "prowl/view/table.h"

struct table *tracks_view(const struct result *result, const struct query *query);
struct table *slices_view(const struct result *result, const struct query *query);
struct table *counters_view(const struct result *result, const struct query *query);
struct table *messages_view(const struct result *result, const struct query *query);
struct table *threads_view(const struct result *result, const struct query *query);
// A row's time is that of the wait.
struct table *waits_view(const struct result *result, const struct query *query);
// Frames that overlap the window are listed whole.
struct table *frames_view(const struct result *result, const struct query *query);
// Loads that overlap the window count whole. A row's time is that of the image's longest.
struct table *pixmaps_view(const struct result *result, const struct query *query);
// A row's time is that of the function's longest call.
struct table *durations_view(const struct result *result, const struct query *query);

// For the views above.

// Whether the query asks for a track. Frames are inferred rather than recorded, and have their own view.
bool query_wants_track(const struct query *query, const struct timeline_track *track);
// Notes why a table of `what`, such as "slices", is empty, and what its timeline leaves out.
void explain_timeline_table(struct table *table, const struct timeline *timeline, const struct query *query,
                            const char *what);

#endif
