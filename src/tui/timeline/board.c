#include "prowl/tui/timeline/board.h"

enum {
    COUNTER_ROWS = 2,
    MOST_STRAYS = 512,
    STEADY_LANES = 4, // a thread keeps this many rows even when they are empty, so that most never move
};

void board_free(struct board *board) {
    for (size_t i = 0; i < board_track_count(board); i++) {
        VEC_EACH (struct range_index, index, &board->tracks[i].indexes)
            range_index_free(index);
        VEC_FREE(&board->tracks[i].indexes);
    }
    free(board->tracks);
    free(board->hidden);
    timeline_free(board->timeline);
}

static void carry_over(struct board *board, const struct board *old) {
    struct strings names = {0};
    uint32_t *old_tracks = alloc_ids(board_track_count(old) + 1); // by name
    for (uint32_t i = 0; i < board_track_count(old); i++)
        old_tracks[strings_intern(&names, span_of(old->timeline->tracks.items[i].name))] = i;
    for (uint32_t i = 0; i < board_track_count(board); i++) {
        string_id name = strings_find(&names, span_of(board->timeline->tracks.items[i].name));
        uint32_t was = name == NO_ID ? NO_ID : old_tracks[name];
        if (was == NO_ID)
            continue;
        board->tracks[i].folded = old->tracks[was].folded;
        board->hidden[i] = old->hidden[was];
        if (was == old->cursor.track)
            board->cursor = (struct slice_ref){i, old->cursor.lane, SIZE_MAX};
    }
    free(old_tracks);
    strings_free(&names);
}

void board_set_timeline(struct board *board, struct timeline *timeline) {
    struct board old = *board;
    board->timeline = timeline;
    board->tracks = NEW_ARRAY(struct shown_track, timeline->tracks.count + 1);
    board->hidden = NEW_ARRAY(bool, timeline->tracks.count);
    board->cursor = (struct slice_ref){.index = SIZE_MAX};
    board->longest_name = 0;
    VEC_EACH (const struct timeline_track, track, &timeline->tracks)
        board->longest_name = MAX(board->longest_name, (int)strlen(track->name));
    carry_over(board, &old);
    board_free(&old);
    viewport_lay_out(&board->viewport, timeline->profile->duration, board->viewport.scale.columns);
    if (!timeline->tracks.count)
        return;
    board->hidden[board->cursor.track] = false;
    board_count_rows(board);
    board_go_to_row(board, board_cursor_row(board));
}

// In a call chart, a few stray samples in the kernel would push the next thread off the screen.
static bool is_worth_a_row(const slice_vec *lane, struct time_scale scale, bool is_chart) {
    struct index_range range =
        lane_range(lane, (struct window){scale.from, scale_time(scale, scale.columns)});
    if (!is_chart || range.first + MOST_STRAYS < range.end)
        return range.first < range.end;
    for (size_t i = range.first; i < range.end; i++)
        if (lane->items[i].end - lane->items[i].start >= scale.step)
            return true;
    return false;
}

// One deep stack must not leave a screen of empty rows everywhere else. Under an empty lane all are empty.
static size_t lanes_in_view(const struct track *track, struct time_scale scale, bool is_chart) {
    size_t low = MIN(track->lanes.count, STEADY_LANES), high = track->lanes.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (is_worth_a_row(&track->lanes.items[middle], scale, is_chart))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static size_t row_count_of(const struct board *board, size_t index) {
    const struct track *track = timeline_track(board->timeline, index);
    if (board->hidden[index] || board->tracks[index].folded)
        return !board->hidden[index];
    if (track->kind != TRACK_THREAD)
        return track->kind == TRACK_COUNTER ? COUNTER_ROWS : track->lanes.count;
    size_t cursor_rows = index == board->cursor.track ? MIN(board->cursor.lane + 1, track->lanes.count) : 0;
    size_t lanes =
        lanes_in_view(track, board->viewport.scale, board->timeline->tracks.items[index].chart != NULL);
    return MAX(lanes, cursor_rows);
}

void board_count_rows(struct board *board) {
    struct shown_track *current = &board->tracks[board->cursor.track];
    size_t before = current->first_row;
    for (size_t i = 0; i < board_track_count(board); i++)
        board->tracks[i + 1].first_row = board->tracks[i].first_row + row_count_of(board, i);
    if (board->top)
        board->top = MAX(board->top + current->first_row, before) - before;
    size_t rows = current[1].first_row - current->first_row;
    if (board->cursor.lane >= rows)
        board_go_to_row(board, current->first_row + MAX(rows, 1) - 1);
}

size_t board_cursor_row(const struct board *board) {
    return board->tracks[board->cursor.track].first_row + board->cursor.lane;
}

size_t board_track_at(const struct board *board, size_t row) {
    size_t low = 0, high = board_track_count(board) - 1;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (board->tracks[middle + 1].first_row <= row)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void board_columns(struct board *board, size_t track, size_t lane, struct time_scale scale,
                   struct column_content *columns) {
    const struct track *info = timeline_track(board->timeline, track);
    struct shown_track *shown = &board->tracks[track];
    VEC_RESIZE(&shown->indexes, MAX(info->lanes.count, 1));
    if (info->kind == TRACK_COUNTER)
        counter_columns(info, shown->indexes.items, scale, columns);
    else
        lane_columns(board->timeline->profile, info, lane, &shown->indexes.items[lane], scale, columns);
}

// Moves the cursor as little as it takes to be inside a slice.
static void enter_slice(struct board *board, const struct slice *slice) {
    viewport_go(&board->viewport, CLAMP(board->viewport.cursor, slice->start, slice->end - 1));
}

void board_select_column(struct board *board) {
    struct window span = viewport_cursor_span(&board->viewport);
    struct column_content content;
    board_columns(board, board->cursor.track, board->cursor.lane,
                  (struct time_scale){span.from, board->viewport.scale.step, 1}, &content);
    const struct track *track = board_track(board);
    board->cursor.index = track->kind == TRACK_COUNTER ? SIZE_MAX : content.main;
    if (board_slice(board))
        enter_slice(board, board_slice(board));
    else if (content.count)
        viewport_go(&board->viewport, track->points.items[content.main].time);
}

void board_go_to_row(struct board *board, size_t row) {
    row = MIN(row, board_row_count(board) - 1);
    size_t track = board_track_at(board, row);
    board->cursor = (struct slice_ref){(uint32_t)track, .index = SIZE_MAX};
    if (board_track(board)->kind == TRACK_COUNTER)
        return;
    board->cursor.lane = (uint32_t)(row - board->tracks[track].first_row);
    int64_t time = board->viewport.cursor;
    struct index_range here =
        lane_range(&board_track(board)->lanes.items[board->cursor.lane], (struct window){time, time + 1});
    if (here.first < here.end)
        board->cursor.index = here.end - 1;
    else
        board_select_column(board);
}

void board_go_to_slice(struct board *board, struct slice_ref ref) {
    board->cursor = ref;
    board->hidden[ref.track] = false;
    board->tracks[ref.track].folded &= ref.lane == 0;
    enter_slice(board, timeline_slice(board->timeline, ref));
    board_count_rows(board);
}

// Where `steps` lead from between the items before `range` and those after it; SIZE_MAX if nowhere.
static size_t step_from(struct index_range range, int64_t steps, size_t count) {
    if (steps < 0)
        return range.first ? range.first - MIN(range.first, (size_t)-steps) : SIZE_MAX;
    return range.end < count ? MIN(range.end + (size_t)steps, count) - 1 : SIZE_MAX;
}

bool board_step(struct board *board, int64_t steps) {
    const struct track *track = board_track(board);
    struct window now = {board->viewport.cursor, board->viewport.cursor + 1};
    if (track->kind == TRACK_COUNTER) {
        size_t point = step_from(counter_range(track, now), steps, track->points.count);
        if (point != SIZE_MAX)
            viewport_go(&board->viewport, track->points.items[point].time);
        return point != SIZE_MAX;
    }
    const slice_vec *lane = &track->lanes.items[board->cursor.lane];
    size_t index = board->cursor.index;
    index = step_from(index != SIZE_MAX ? (struct index_range){index, index + 1} : lane_range(lane, now),
                      steps, lane->count);
    if (index == SIZE_MAX)
        return false;
    board->cursor.index = index;
    viewport_go(&board->viewport, lane->items[index].start);
    return true;
}

// Tables give a slice's time clipped to the window.
static bool is_place(const struct costs *costs, const struct track *track, const struct slice *slice,
                     struct row place) {
    struct window clipped = slice_clip(slice, costs->window);
    return (place.time.from == slice->start || place.time.from == clipped.from) &&
           (place.time.to == slice->end || place.time.to == clipped.to) &&
           slice_function(costs, track, slice) == place.function;
}

static bool find_slice(const struct board *board, const struct costs *costs, struct row place,
                       struct slice_ref *ref) {
    const struct track *track = timeline_track(board->timeline, ref->track);
    for (ref->lane = 0; ref->lane < track->lanes.count; ref->lane++) {
        const slice_vec *lane = &track->lanes.items[ref->lane];
        for (ref->index = lane_first_reaching(lane, place.time.to);
             ref->index < lane->count && lane->items[ref->index].start <= place.time.from; ref->index++) {
            if (is_place(costs, track, &lane->items[ref->index], place))
                return true;
        }
    }
    return false;
}

void board_go_to_place(struct board *board, const struct costs *costs, struct row place) {
    if (place.timed)
        viewport_go(&board->viewport, place.time.from);
    for (struct slice_ref ref = {0}; ref.track < board_track_count(board); ref.track++) {
        const struct track *track = timeline_track(board->timeline, ref.track);
        bool named = place.track && track->name == place.track && track->part == place.part;
        bool may_hold = named || (!place.track && place.function != NO_ID);
        if (place.timed && may_hold && find_slice(board, costs, place, &ref)) {
            board_go_to_slice(board, ref);
            return;
        }
        if (named) {
            board->hidden[ref.track] = false;
            uint32_t lane = ref.track == board->cursor.track ? board->cursor.lane : 0;
            board->cursor = (struct slice_ref){ref.track, lane, SIZE_MAX};
            board_count_rows(board);
            break;
        }
    }
    board_go_to_row(board, board_cursor_row(board));
}

struct row board_place(const struct board *board, const struct costs *costs) {
    const struct track *track = board_track(board);
    const struct slice *slice = board_slice(board);
    struct row place = ROW_DEFAULT;
    place.part = track->part;
    place.track = track->name;
    place.timed = true;
    place.time = (struct window){board->viewport.cursor, board->viewport.cursor};
    if (slice) {
        place.function = slice_function(costs, track, slice);
        place.time = (struct window){slice->start, slice->end};
    }
    return place;
}
