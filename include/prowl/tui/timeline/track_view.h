// The state of the Timeline pane: its tracks as rows, what is folded or hidden, and the cursor.
#ifndef PROWL_TUI_TIMELINE_TRACK_VIEW_H
#define PROWL_TUI_TIMELINE_TRACK_VIEW_H

#include "prowl/model/time/slice_links.h"
#include "prowl/model/time/slice_search.h"
#include "prowl/tui/timeline/axis.h"
#include "prowl/tui/timeline/lane.h"

struct shown_track {
    bool folded;
    size_t first_row;
    VEC(struct range_index) indexes; // by lane, or one for a counter; none until drawn
    bool measured;                   // a counter's range, which includes 0:
    double lowest, highest;
};

struct track_view {
    struct timeline *timeline;
    struct shown_track *tracks; // by track, and one more that only has `first_row`
    bool *hidden;               // by track; never all of them
    struct viewport viewport;
    struct slice_ref cursor; // `index` is SIZE_MAX between slices, and on a counter
    size_t top;              // the first row in view
    int page;                // rows in view when last drawn
    int longest_name;        // in bytes
    bool has_states;
    int gutter; // the columns before the plot, which name the tracks
};

// Takes over a timeline. Tracks of the same name stay folded, hidden and under the cursor.
void track_view_set_timeline(struct track_view *view, struct timeline *timeline);
void track_view_free(struct track_view *view);

static inline size_t track_view_track_count(const struct track_view *view) {
    return view->timeline ? view->timeline->tracks.count : 0;
}

// A plot is one stop for the cursor, however many rows it has.
static inline bool track_is_plot(const struct track *track) {
    return track->kind == TRACK_COUNTER || track->kind == TRACK_FRAMES;
}

// The rest need at least one track.

static inline size_t track_view_row_count(const struct track_view *view) {
    return view->tracks[view->timeline->tracks.count].first_row;
}

static inline const struct track *track_view_track(const struct track_view *view) {
    return timeline_track(view->timeline, view->cursor.track);
}

// The slice under the cursor, or NULL.
static inline const struct slice *track_view_slice(const struct track_view *view) {
    return view->cursor.index == SIZE_MAX ? NULL : timeline_slice(view->timeline, view->cursor);
}

// Call after folding, hiding, zooming or panning. The cursor keeps its place on screen, or moves to a row
// that is still there.
void track_view_count_rows(struct track_view *view);
size_t track_view_cursor_row(const struct track_view *view);
size_t track_view_track_at(const struct track_view *view, size_t row);

// What the columns of a lane, or of a counter, hold.
void track_view_columns(struct track_view *view, size_t track, size_t lane, struct time_scale scale,
                        struct column_content *columns);

// Selects the slice or counter sample that stands for the cursor's column.
void track_view_select_column(struct track_view *view);
// Moves to a row, or the last, and selects the slice at the cursor's time or else that of its column.
void track_view_go_to_row(struct track_view *view, size_t row);
// Selects a slice, and unfolds, shows and scrolls what it takes to see it.
void track_view_go_to_slice(struct track_view *view, struct slice_ref ref);
// To the next or previous slice of the lane, or sample of the counter. False if there is none.
bool track_view_step(struct track_view *view, int64_t steps);

// Goes to what a row of some table, or the strip, stands for: a slice, a track or a time.
void track_view_go_to_place(struct track_view *view, const struct costs *costs, struct row place);
// The reverse: what the cursor is on.
struct row track_view_place(const struct track_view *view, const struct costs *costs);

// Vertical motions, folding and hiding. False if the action is none of them.
bool track_view_act(struct track_view *view, struct request request);

// Fits the axis and the tracks to a size; `track_view_draw` then draws them in an area of that size.
void track_view_lay_out(struct track_view *view, int width, int height);
void track_view_draw(struct track_view *view, struct area area, const struct lane_look *look);

#endif
