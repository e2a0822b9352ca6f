#include "prowl/tui/timeline/track_view.h"

enum {
    PLOT_ROWS = 2,
    MOST_STRAYS = 512,
    STEADY_LANES = 4, // a thread keeps this many rows even when they are empty, so that most never move
};

void track_view_free(struct track_view *view) {
    for (size_t i = 0; i < track_view_track_count(view); i++) {
        VEC_EACH (struct range_index, index, &view->tracks[i].indexes)
            range_index_free(index);
        VEC_FREE(&view->tracks[i].indexes);
    }
    free(view->tracks);
    free(view->hidden);
    timeline_free(view->timeline);
}

static void carry_over(struct track_view *view, const struct track_view *old) {
    struct strings names = {0};
    uint32_t *old_tracks = alloc_ids(track_view_track_count(old) + 1); // by name
    for (uint32_t i = 0; i < track_view_track_count(old); i++)
        old_tracks[strings_intern(&names, span_of(old->timeline->tracks.items[i].name))] = i;
    for (uint32_t i = 0; i < track_view_track_count(view); i++) {
        string_id name = strings_find(&names, span_of(view->timeline->tracks.items[i].name));
        uint32_t was = name == NO_ID ? NO_ID : old_tracks[name];
        if (was == NO_ID)
            continue;
        view->tracks[i].folded = old->tracks[was].folded;
        view->hidden[i] = old->hidden[was];
        if (was == old->cursor.track)
            view->cursor = (struct slice_ref){i, old->cursor.lane, SIZE_MAX};
    }
    free(old_tracks);
    strings_free(&names);
}

void track_view_set_timeline(struct track_view *view, struct timeline *timeline) {
    struct track_view old = *view;
    view->timeline = timeline;
    view->tracks = NEW_ARRAY(struct shown_track, timeline->tracks.count + 1);
    view->hidden = NEW_ARRAY(bool, timeline->tracks.count);
    view->cursor = (struct slice_ref){.index = SIZE_MAX};
    view->longest_name = 0;
    view->has_states = false;
    VEC_EACH (const struct timeline_track, track, &timeline->tracks) {
        view->longest_name = MAX(view->longest_name, (int)strlen(track->name) + (track->running ? 2 : 0));
        view->has_states |= track->track->kind == TRACK_STATE;
    }
    carry_over(view, &old);
    track_view_free(&old);
    viewport_lay_out(&view->viewport, timeline->profile->duration, view->viewport.scale.columns);
    if (!timeline->tracks.count)
        return;
    view->hidden[view->cursor.track] = false;
    track_view_count_rows(view);
    track_view_go_to_row(view, track_view_cursor_row(view));
}

// A few stray calls, or samples in the kernel, would push the next thread off the screen.
static bool is_worth_a_row(const slice_vec *lane, struct time_scale scale) {
    struct index_range range =
        lane_range(lane, (struct window){scale.from, scale_time(scale, scale.columns)});
    if (range.first + MOST_STRAYS < range.end)
        return true;
    int64_t time = 0;
    for (size_t i = range.first; i < range.end && time < scale.step; i++)
        time += lane->items[i].end - lane->items[i].start;
    return time >= scale.step;
}

// One deep stack must not leave a screen of empty rows everywhere else. Under an empty lane all are empty.
static size_t lanes_in_view(const struct track *track, struct time_scale scale) {
    size_t low = MIN(track->lanes.count, STEADY_LANES), high = track->lanes.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (is_worth_a_row(&track->lanes.items[middle], scale))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static size_t row_count_of(const struct track_view *view, size_t index) {
    const struct track *track = timeline_track(view->timeline, index);
    if (view->hidden[index] || view->tracks[index].folded)
        return !view->hidden[index];
    if (track_is_plot(track))
        return PLOT_ROWS;
    // Labels can leave a call without those around it.
    const struct timeline_track *entry = &view->timeline->tracks.items[index];
    if (track->kind != TRACK_THREAD || (entry->own && !entry->is_chart))
        return track->lanes.count;
    size_t cursor_rows = index == view->cursor.track ? MIN(view->cursor.lane + 1, track->lanes.count) : 0;
    return MAX(lanes_in_view(track, view->viewport.scale), cursor_rows);
}

void track_view_count_rows(struct track_view *view) {
    struct shown_track *current = &view->tracks[view->cursor.track];
    size_t before = current->first_row;
    for (size_t i = 0; i < track_view_track_count(view); i++)
        view->tracks[i + 1].first_row = view->tracks[i].first_row + row_count_of(view, i);
    if (view->top)
        view->top = MAX(view->top + current->first_row, before) - before;
    size_t rows = current[1].first_row - current->first_row;
    if (view->cursor.lane >= rows)
        track_view_go_to_row(view, current->first_row + MAX(rows, 1) - 1);
}

size_t track_view_cursor_row(const struct track_view *view) {
    return view->tracks[view->cursor.track].first_row + view->cursor.lane;
}

size_t track_view_track_at(const struct track_view *view, size_t row) {
    size_t low = 0, high = track_view_track_count(view) - 1;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (view->tracks[middle + 1].first_row <= row)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void track_view_columns(struct track_view *view, size_t track, size_t lane, struct time_scale scale,
                        struct column_content *columns) {
    const struct track *info = timeline_track(view->timeline, track);
    struct shown_track *shown = &view->tracks[track];
    VEC_RESIZE(&shown->indexes, MAX(info->lanes.count, 1));
    if (info->kind == TRACK_COUNTER)
        counter_columns(info, shown->indexes.items, scale, columns);
    else
        lane_columns(view->timeline->profile, info, lane, &shown->indexes.items[lane], scale, columns);
}

// Moves the cursor as little as it takes to be inside a slice.
static void enter_slice(struct track_view *view, const struct slice *slice) {
    viewport_go(&view->viewport, CLAMP(view->viewport.cursor, slice->start, slice->end - 1));
}

void track_view_select_column(struct track_view *view) {
    struct window span = viewport_cursor_span(&view->viewport);
    struct column_content content;
    track_view_columns(view, view->cursor.track, view->cursor.lane,
                       (struct time_scale){span.from, view->viewport.scale.step, 1}, &content);
    const struct track *track = track_view_track(view);
    view->cursor.index = track->kind == TRACK_COUNTER ? SIZE_MAX : content.main;
    if (track_view_slice(view))
        enter_slice(view, track_view_slice(view));
    else if (content.count)
        viewport_go(&view->viewport, track->points.items[content.main].time);
}

void track_view_go_to_row(struct track_view *view, size_t row) {
    row = MIN(row, track_view_row_count(view) - 1);
    size_t track = track_view_track_at(view, row);
    view->cursor = (struct slice_ref){(uint32_t)track, .index = SIZE_MAX};
    if (track_view_track(view)->kind == TRACK_COUNTER)
        return;
    if (!track_is_plot(track_view_track(view)))
        view->cursor.lane = (uint32_t)(row - view->tracks[track].first_row);
    int64_t time = view->viewport.cursor;
    struct index_range here =
        lane_range(&track_view_track(view)->lanes.items[view->cursor.lane], (struct window){time, time + 1});
    if (here.first < here.end)
        view->cursor.index = here.end - 1;
    else
        track_view_select_column(view);
}

void track_view_go_to_slice(struct track_view *view, struct slice_ref ref) {
    view->cursor = ref;
    view->hidden[ref.track] = false;
    view->tracks[ref.track].folded &= ref.lane == 0;
    enter_slice(view, timeline_slice(view->timeline, ref));
    track_view_count_rows(view);
}

// Where `steps` lead from between the items before `range` and those after it; SIZE_MAX if nowhere.
static size_t step_from(struct index_range range, int64_t steps, size_t count) {
    if (steps < 0)
        return range.first ? range.first - MIN(range.first, (size_t)-steps) : SIZE_MAX;
    return range.end < count ? MIN(range.end + (size_t)steps, count) - 1 : SIZE_MAX;
}

bool track_view_step(struct track_view *view, int64_t steps) {
    const struct track *track = track_view_track(view);
    struct window now = {view->viewport.cursor, view->viewport.cursor + 1};
    if (track->kind == TRACK_COUNTER) {
        size_t point = step_from(counter_range(track, now), steps, track->points.count);
        if (point != SIZE_MAX)
            viewport_go(&view->viewport, track->points.items[point].time);
        return point != SIZE_MAX;
    }
    const slice_vec *lane = &track->lanes.items[view->cursor.lane];
    size_t index = view->cursor.index;
    index = step_from(index != SIZE_MAX ? (struct index_range){index, index + 1} : lane_range(lane, now),
                      steps, lane->count);
    if (index == SIZE_MAX)
        return false;
    view->cursor.index = index;
    viewport_go(&view->viewport, lane->items[index].start);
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

static bool find_slice(const struct track_view *view, const struct costs *costs, struct row place,
                       struct slice_ref *ref) {
    const struct track *track = timeline_track(view->timeline, ref->track);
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

void track_view_go_to_place(struct track_view *view, const struct costs *costs, struct row place) {
    if (place.timed)
        viewport_go(&view->viewport, place.time.from);
    for (struct slice_ref ref = {0}; ref.track < track_view_track_count(view); ref.track++) {
        const struct track *track = timeline_track(view->timeline, ref.track);
        bool named = place.track && track->name == place.track && track->part == place.part;
        bool may_hold = named || (!place.track && place.function != NO_ID);
        if (place.timed && may_hold && find_slice(view, costs, place, &ref)) {
            track_view_go_to_slice(view, ref);
            return;
        }
        if (named) {
            view->hidden[ref.track] = false;
            uint32_t lane = ref.track == view->cursor.track ? view->cursor.lane : 0;
            view->cursor = (struct slice_ref){ref.track, lane, SIZE_MAX};
            track_view_count_rows(view);
            break;
        }
    }
    track_view_go_to_row(view, track_view_cursor_row(view));
}

struct row track_view_place(const struct track_view *view, const struct costs *costs) {
    const struct track *track = track_view_track(view);
    const struct slice *slice = track_view_slice(view);
    struct row place = ROW_DEFAULT;
    place.part = track->part;
    place.track = track->name;
    place.timed = true;
    place.time = (struct window){view->viewport.cursor, view->viewport.cursor};
    if (slice) {
        place.function = slice_function(costs, track, slice);
        place.time = (struct window){slice->start, slice->end};
    }
    return place;
}
