// The state of the Timeline pane: its tracks as rows, what is folded or hidden, and the cursor.
#ifndef PROWL_TUI_TIMELINE_BOARD_H
#define PROWL_TUI_TIMELINE_BOARD_H

#include "prowl/model/time/slice_links.h"
#include "prowl/model/time/slice_search.h"
#include "prowl/tui/timeline/axis.h"

struct shown_track {
    bool folded;
    size_t first_row;
    VEC(struct range_index) indexes; // by lane, or one for a counter; none until drawn
    bool measured;                   // a counter's range, which includes 0:
    double lowest, highest;
};

struct board {
    struct timeline *timeline;
    struct shown_track *tracks; // by track, and one more that only has `first_row`
    bool *hidden;               // by track; never all of them
    struct viewport viewport;
    struct slice_ref cursor; // `index` is SIZE_MAX between slices, and on a counter
    size_t top;              // the first row in view
    int page;                // rows in view when last drawn
    int longest_name;        // in bytes
    int gutter;              // the columns before the plot, which name the tracks
};

// Takes over a timeline. Tracks of the same name stay folded, hidden and under the cursor.
void board_set_timeline(struct board *board, struct timeline *timeline);
void board_free(struct board *board);

static inline size_t board_track_count(const struct board *board) {
    return board->timeline ? board->timeline->tracks.count : 0;
}

// The rest need at least one track.

static inline size_t board_row_count(const struct board *board) {
    return board->tracks[board->timeline->tracks.count].first_row;
}

static inline const struct track *board_track(const struct board *board) {
    return timeline_track(board->timeline, board->cursor.track);
}

// The slice under the cursor, or NULL.
static inline const struct slice *board_slice(const struct board *board) {
    return board->cursor.index == SIZE_MAX ? NULL : timeline_slice(board->timeline, board->cursor);
}

// Call after folding, hiding, zooming or panning. The cursor keeps its place on screen, or moves to a row
// that is still there.
void board_count_rows(struct board *board);
size_t board_cursor_row(const struct board *board);
size_t board_track_at(const struct board *board, size_t row);

// What the columns of a lane, or of a counter, hold.
void board_columns(struct board *board, size_t track, size_t lane, struct time_scale scale,
                   struct column_content *columns);

// Selects the slice or counter sample that stands for the cursor's column.
void board_select_column(struct board *board);
// Moves to a row, or the last, and selects the slice at the cursor's time or else that of its column.
void board_go_to_row(struct board *board, size_t row);
// Selects a slice, and unfolds, shows and scrolls what it takes to see it.
void board_go_to_slice(struct board *board, struct slice_ref ref);
// To the next or previous slice of the lane, or sample of the counter. False if there is none.
bool board_step(struct board *board, int64_t steps);

// Goes to what a row of some table, or the strip, stands for: a slice, a track or a time.
void board_go_to_place(struct board *board, const struct costs *costs, struct row place);
// The reverse: what the cursor is on.
struct row board_place(const struct board *board, const struct costs *costs);

// Vertical motions, folding and hiding. False if the action is none of them.
bool board_act(struct board *board, struct request request);

// What else drawing needs to know.
struct board_look {
    const struct costs *costs;
    uint32_t function;           // the selected one
    struct slice_search *search; // NULL for none
    bool focused;
};

// Fits the axis and the tracks to a size; `board_draw` then draws them in an area of that size.
void board_lay_out(struct board *board, int width, int height);
void board_draw(struct board *board, struct area area, const struct board_look *look);

#endif
