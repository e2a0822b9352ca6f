#include "prowl/model/time/mark_level.h"
#include "prowl/tui/timeline/track_view.h"
#include "prowl/view/shorten.h"
#include "prowl/view/timeline/slice_text.h"

// One row of slices being drawn.
struct lane_painter {
    const struct track_view_look *look;
    const struct track *track;
    const slice_vec *lane;
    const struct column_content *columns;
    struct time_scale scale;
    struct area area;
};

static style level_style(enum mark_level level) {
    return level >= LEVEL_CRITICAL ? PAINT_ERROR : level == LEVEL_WARNING ? PAINT_WARNING : PAINT_PLAIN;
}

static style state_style(const char *state) {
    if (strcmp(state, "running") == 0)
        return PAINT_FALL;
    if (strcmp(state, "runnable") == 0)
        return PAINT_WARNING;
    return strcmp(state, "sleeping") == 0 ? PAINT_DIM : PAINT_ERROR;
}

// Neighbours from one object would all look alike, so plain functions go by name.
static style slice_style(const struct lane_painter *painter, const struct slice *slice, const char *name) {
    const struct profile *profile = painter->look->costs->profile;
    if (painter->track->kind == TRACK_MARKS)
        return level_style(mark_level(name, &name));
    if (painter->track->kind == TRACK_STATE)
        return state_style(name);
    if (painter->track->kind != TRACK_THREAD)
        return palette_style(name);
    enum function_kind kind = profile->functions.items[stacks_function(&profile->stacks, slice->label)].kind;
    return kind == FUNCTION_PLAIN ? palette_style(name) : kind_style(kind);
}

static style slice_emphasis(const struct lane_painter *painter, const struct slice *slice) {
    const struct track_view_look *look = painter->look;
    if (look->search && slice_search_matches(look->search, painter->track, slice))
        return STYLE_MATCH;
    bool selected =
        look->function != NO_ID && slice_function(look->costs, painter->track, slice) == look->function;
    return selected ? STYLE_BOLD : 0;
}

// The columns from `x` on that one slice stands for; 0 if it is too short for a box, covering half of none.
static int box_width(const struct lane_painter *painter, int x) {
    size_t main = painter->columns[x].main;
    int end = x;
    bool wide = false;
    for (; end < painter->scale.columns && painter->columns[end].main == main; end++) {
        struct window time = slice_clip(&painter->lane->items[main], scale_span(painter->scale, end));
        wide |= time.to - time.from > (painter->scale.step - 1) / 2;
    }
    return wide ? end - x : 0;
}

// A mark's text runs on to the next mark.
static void draw_mark(const struct lane_painter *painter, int x, const char *name, style paint) {
    int end = x + 1;
    while (end < painter->scale.columns && !painter->columns[end].count)
        end++;
    draw_text(painter->area, x, 0, area_glyphs(painter->area)->mark, paint);
    if (end - x < 7)
        return;
    struct text shown = {0};
    shorten_text(&shown, name, (size_t)(end - x - 2), painter->area.canvas->charset);
    draw_text(painter->area, x + 1, 0, text_string(&shown), paint == PAINT_PLAIN ? PAINT_DIM : paint);
    text_free(&shown);
}

// A column of slices that are too short for a box.
static const char *sliver_glyph(const struct lane_painter *painter, const struct column_content *column) {
    if (column->count == 1)
        return area_glyphs(painter->area)->lines[LINE_VERTICAL];
    const struct time_glyphs *glyphs = time_glyphs(painter->area);
    int level = (int)(column->amount / (double)painter->scale.step * CROWD_LEVELS);
    return glyphs->crowd[MIN(level, CROWD_LEVELS - 1)];
}

static void draw_wide(const struct lane_painter *painter, const struct slice *slice, struct area box,
                      const char *name, style paint) {
    if (painter->track->kind == TRACK_STATE && paint == PAINT_DIM) {
        draw_fill(box, time_glyphs(box)->asleep, paint);
        return;
    }
    struct time_scale scale = painter->scale;
    draw_box(box, name, paint,
             (slice->start >= scale.from ? BOX_START : 0) |
                 (slice->end <= scale_time(scale, scale.columns) ? BOX_END : 0));
}

// Draws what begins in column `x`, and returns the column after it.
static int draw_item(const struct lane_painter *painter, int x) {
    const struct column_content *column = &painter->columns[x];
    if (!column->count)
        return x + 1;
    const struct slice *slice = &painter->lane->items[column->main];
    const char *name = slice_name(painter->look->costs->profile, painter->track, slice);
    style paint = slice_style(painter, slice, name);
    int width = box_width(painter, x);
    struct area cells = area_part(painter->area, x, 0, MAX(width, 1), 1);
    if (painter->track->kind == TRACK_MARKS)
        draw_mark(painter, x, name, paint);
    else if (width)
        draw_wide(painter, slice, cells, name, paint);
    else
        draw_fill(cells, sliver_glyph(painter, column), paint);
    draw_emphasis(cells, slice_emphasis(painter, slice));
    return x + MAX(width, 1);
}

static void measure_counter(const struct track *track, struct shown_track *shown) {
    VEC_EACH (const struct counter_point, point, &track->points) {
        shown->lowest = MIN(shown->lowest, point->value);
        shown->highest = MAX(shown->highest, point->value);
    }
    shown->measured = true;
}

// The plot keeps one scale, that of the whole track, so that panning doesn't change its shape.
static void draw_counter(struct track_view *view, size_t index, struct area plot,
                         struct column_content *columns) {
    const struct timeline_track *entry = &view->timeline->tracks.items[index];
    struct shown_track *shown = &view->tracks[index];
    if (!shown->measured)
        measure_counter(entry->track, shown);
    struct time_scale scale = view->viewport.scale;
    track_view_columns(view, index, 0, scale, columns);
    int last = MIN(scale_column(scale, view->viewport.duration), scale.columns - 1);
    // The top eighth of a row stays free, to part the plot from the one above.
    double full = (shown->highest - shown->lowest) / (1 - 1.0 / (GLYPH_STEPS * plot.height));
    for (int x = 0; x <= last; x++)
        if (columns[x].main != SIZE_MAX)
            draw_spark(plot, x, (columns[x].amount - shown->lowest) / full, palette_style(entry->name));
}

// Returns the columns left for the name on that row.
static int draw_counter_value(const struct track_view *view, size_t index, struct area row) {
    struct text text = {0};
    format_counter(&text, timeline_track(view->timeline, index), view->viewport.cursor);
    int x = 0;
    if (text_columns(row, text_string(&text)) <= row.width)
        x = draw_right(row, row.width, 0, text_string(&text), PAINT_ACCENT) - 1;
    text_free(&text);
    return x;
}

static void draw_track_name(const struct track_view *view, size_t index, struct area names, bool focused) {
    const struct timeline_track *entry = &view->timeline->tracks.items[index];
    bool counter = entry->track->kind == TRACK_COUNTER, current = index == view->cursor.track;
    int room = names.width;
    if (counter) {
        int left = draw_counter_value(view, index, area_row(names, names.height - 1));
        room = names.height == 1 ? left : room;
    }
    const struct glyphs *glyphs = area_glyphs(names);
    if (view->tracks[index].first_row < view->top)
        draw_text(names, 0, 0, glyphs->up, PAINT_DIM);
    else if (counter || entry->track->lanes.count > 1)
        draw_text(names, 0, 0, view->tracks[index].folded ? glyphs->folded : glyphs->unfolded, PAINT_DIM);
    // States are plain to see, so that word is the first to go.
    struct span name = span_of(entry->name);
    if (entry->track->kind == TRACK_STATE && (int)name.length >= room && span_ends_with(name, " state"))
        name.length -= strlen(" state");
    char *label = span_copy(name);
    if (room > 1)
        draw_name(names, 1, 0, room - 1, label, current && focused ? PAINT_FOCUS : PAINT_TITLE);
    free(label);
}

// `first` is the first of the track's rows that is in view.
static void draw_track(struct track_view *view, size_t index, size_t first, struct area plot,
                       const struct track_view_look *look) {
    const struct track *track = timeline_track(view->timeline, index);
    struct time_scale scale = view->viewport.scale;
    struct column_content *columns = NEW_ARRAY(struct column_content, (size_t)scale.columns);
    if (track->kind == TRACK_COUNTER)
        draw_counter(view, index, plot, columns);
    for (int y = 0; track->kind != TRACK_COUNTER && y < plot.height; y++) {
        size_t lane = first + (size_t)y;
        track_view_columns(view, index, lane, scale, columns);
        const struct lane_painter painter = {look,    track, &track->lanes.items[lane],
                                             columns, scale, area_row(plot, y)};
        for (int x = 0; x < scale.columns;)
            x = draw_item(&painter, x);
    }
    free(columns);
}

static void draw_cursor(const struct track_view *view, struct area plot, bool focused) {
    const struct viewport *viewport = &view->viewport;
    struct area column = area_part(plot, viewport_cursor_column(viewport), 0, 1, plot.height);
    draw_cursor_line(column);
    if (viewport->selecting)
        draw_emphasis(area_of_span(plot, viewport->scale, viewport_selection(viewport)), STYLE_VISUAL);
    int y = (int)(track_view_cursor_row(view) - view->top);
    const struct slice *slice = track_view_slice(view);
    draw_emphasis(
        slice ? area_of_span(area_row(plot, y), viewport->scale, (struct window){slice->start, slice->end})
              : area_row(column, y),
        focused ? STYLE_CURSOR : STYLE_CHOSEN);
}

static void scroll_to_cursor(struct track_view *view) {
    size_t page = (size_t)view->page, row = track_view_cursor_row(view), rows = track_view_row_count(view);
    size_t end = track_view_track(view)->kind == TRACK_COUNTER
                     ? view->tracks[view->cursor.track + 1].first_row
                     : row + 1;
    bool jumped = row + 2 < view->top || row > view->top + page + 1;
    if (jumped)
        view->top = row - MIN(row, page / 2);
    view->top = MIN(MAX(view->top + page, end), MAX(rows, page)) - page;
    view->top = MIN(view->top, row);
}

void track_view_lay_out(struct track_view *view, int width, int height) {
    view->gutter = width < 30 ? 0 : CLAMP(view->longest_name + 2, 13, MAX(width * 4 / 15, 13));
    view->page = MAX(height - 1, 1);
    viewport_lay_out(&view->viewport, view->viewport.duration, width - view->gutter);
}

void track_view_draw(struct track_view *view, struct area area, const struct track_view_look *look) {
    track_view_count_rows(view);
    scroll_to_cursor(view);
    draw_step(area_part(area, 1, 0, view->gutter - 2, 1), &view->viewport);
    draw_axis(area_part(area, view->gutter, 0, area.width, 1), &view->viewport, look->costs->window, true);
    struct area names = area_part(area, 0, 1, view->gutter - 1, area.height);
    struct area plot = area_part(area, view->gutter, 1, area.width, area.height);
    size_t end = MIN(view->top + (size_t)plot.height, track_view_row_count(view));
    for (size_t row = view->top; row < end;) {
        size_t track = track_view_track_at(view, row), next = MIN(view->tracks[track + 1].first_row, end);
        int y = (int)(row - view->top), height = (int)(next - row);
        draw_track_name(view, track, area_part(names, 0, y, names.width, height), look->focused);
        draw_track(view, track, row - view->tracks[track].first_row,
                   area_part(plot, 0, y, plot.width, height), look);
        row = next;
    }
    draw_cursor(view, area_part(plot, 0, 0, plot.width, (int)(end - view->top)), look->focused);
}
