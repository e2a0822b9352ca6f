#include "prowl/tui/timeline/track_view.h"
#include "prowl/view/format.h"
#include "prowl/view/timeline/slice_text.h"

enum { MOST_FRAME_RATE = 120 };

static void measure_counter(const struct track *track, struct shown_track *shown) {
    VEC_EACH (const struct counter_point, point, &track->points) {
        shown->lowest = MIN(shown->lowest, point->value);
        shown->highest = MAX(shown->highest, point->value);
    }
    // Two ticks in one millisecond read as 1000 frames a second.
    if (track->unit == COUNTER_FRAME_RATE)
        shown->highest = MIN(shown->highest, MOST_FRAME_RATE);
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

// At the right of the gutter, if it fits. Returns the columns that it leaves.
static int draw_figure(struct area row, struct text *figure, style paint) {
    int x = row.width;
    if (figure->length && text_columns(row, figure->data) < row.width)
        x = draw_right(row, row.width, 0, figure->data, paint) - 1;
    text_free(figure);
    return x;
}

// A plot's value at the cursor, a thread's time on a CPU, or how many lanes of a thread have no row at this
// zoom. Returns the columns left for the name.
static int draw_track_figure(const struct track_view *view, size_t index, struct area names) {
    enum { LEAST_NAME = 20 };
    const struct timeline_track *entry = &view->timeline->tracks.items[index];
    const struct shown_track *shown = &view->tracks[index];
    size_t rows = shown[1].first_row - shown->first_row;
    struct text figure = {0};
    if (track_is_plot(entry->track))
        format_track_value(&figure, entry->track, view->viewport.cursor, names.canvas->charset);
    else if (entry->track->kind == TRACK_STATE && names.width >= LEAST_NAME)
        format_time(&figure, entry->running, names.canvas->charset);
    else if (rows < entry->track->lanes.count && names.height > 1 &&
             shown[1].first_row <= view->top + (size_t)view->page)
        text_addf(&figure, "+%zu deeper", entry->track->lanes.count - rows);
    int left = draw_figure(area_row(names, names.height - 1), &figure,
                           track_is_plot(entry->track) ? PAINT_ACCENT : PAINT_DIM);
    return names.height == 1 ? left : names.width;
}

// The image that a lane is about, unless the lane above is about it too.
static struct span image_name(const struct profile *profile, const struct track *track, size_t lane,
                              bool is_top) {
    string_id url = track->loads.items[track->lanes.items[lane].items[0].detail].url;
    bool repeats = !is_top && track->loads.items[track->lanes.items[lane - 1].items[0].detail].url == url;
    return repeats ? SPAN("") : span_basename(strings_span(&profile->strings, url));
}

static void draw_track_name(const struct track_view *view, size_t index, size_t first, struct area names,
                            bool focused) {
    const struct timeline_track *entry = &view->timeline->tracks.items[index];
    const struct track *track = entry->track;
    const struct glyphs *glyphs = area_glyphs(names);
    int room = draw_track_figure(view, index, names) - 1;
    if (first)
        draw_text(names, 0, 0, glyphs->up, PAINT_DIM);
    else if (track_is_plot(track) || track->lanes.count > 1)
        draw_text(names, 0, 0, view->tracks[index].folded ? glyphs->folded : glyphs->unfolded, PAINT_DIM);
    bool by_image = track->kind == TRACK_IMAGES && !view->tracks[index].folded;
    for (int y = 0; room > 0 && y < (by_image ? names.height : 1); y++) {
        struct span name = by_image ? image_name(view->timeline->profile, track, first + (size_t)y, y == 0)
                                    : span_of(entry->name);
        // The kind of a track is plain to see, and the title has its id.
        if (track->kind == TRACK_STATE && span_ends_with(name, " state"))
            name.length -= strlen(" state");
        const char *id = span_find_last(name, '(');
        if ((int)name.length > room && id && id > name.data &&
            (track->kind != TRACK_COUNTER || span_ends_with(name, ")")))
            name = span_trim_end(span_between(name.data, id));
        char *label = span_copy(name);
        draw_name(names, 1, y, room, label,
                  index == view->cursor.track && focused ? PAINT_FOCUS : PAINT_TITLE);
        free(label);
    }
}

// `first` is the first of the track's rows that is in view.
static void draw_track(struct track_view *view, size_t index, size_t first, struct area plot,
                       const struct lane_look *look) {
    const struct track *track = timeline_track(view->timeline, index);
    struct time_scale scale = view->viewport.scale;
    struct column_content *columns = NEW_ARRAY(struct column_content, (size_t)scale.columns);
    if (track->kind == TRACK_COUNTER)
        draw_counter(view, index, plot, columns);
    int rows = track_is_plot(track) ? plot.height : 1;
    for (int y = 0; track->kind != TRACK_COUNTER && y < plot.height; y += rows) {
        size_t lane = track_is_plot(track) ? 0 : first + (size_t)y;
        track_view_columns(view, index, lane, scale, columns);
        draw_lane(&(struct lane_painter){look, track, lane, columns, scale,
                                         area_part(plot, 0, y, plot.width, rows)});
    }
    free(columns);
}

static void draw_cursor(const struct track_view *view, struct area plot, bool focused) {
    const struct viewport *viewport = &view->viewport;
    struct area column = area_part(plot, viewport_cursor_column(viewport), 0, 1, plot.height);
    draw_cursor_line(column);
    if (viewport->selecting)
        draw_emphasis(area_of_span(plot, viewport->scale, viewport_selection(viewport)), STYLE_VISUAL);
    const struct slice *slice = track_view_slice(view);
    size_t row = slice && track_is_plot(track_view_track(view))
                     ? view->tracks[view->cursor.track + 1].first_row - 1
                     : track_view_cursor_row(view);
    int y = (int)(row - view->top);
    struct area cells =
        slice ? area_of_span(area_row(plot, y), viewport->scale, (struct window){slice->start, slice->end})
              : area_row(column, y);
    // Shading in the cursor's white would be a hole on a white screen.
    for (int x = 0; cells.canvas->coloured && cells.height && x < cells.width; x++)
        for (int level = 0; level < CROWD_LEVELS && cells.canvas->charset != CHARSET_ASCII; level++)
            if (strcmp(canvas_at(cells.canvas, cells.x + x, cells.y)->text,
                       time_glyphs(cells)->crowd[level]) == 0)
                draw_text(cells, x, 0, " ", PAINT_PLAIN);
    draw_emphasis(cells, focused ? STYLE_CURSOR : STYLE_CHOSEN);
}

static void scroll_to_cursor(struct track_view *view) {
    size_t page = (size_t)view->page, row = track_view_cursor_row(view), rows = track_view_row_count(view);
    size_t end =
        track_is_plot(track_view_track(view)) ? view->tracks[view->cursor.track + 1].first_row : row + 1;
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

void track_view_draw(struct track_view *view, struct area area, const struct lane_look *look) {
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
        draw_track_name(view, track, row - view->tracks[track].first_row,
                        area_part(names, 0, y, names.width, height), look->focused);
        draw_track(view, track, row - view->tracks[track].first_row,
                   area_part(plot, 0, y, plot.width, height), look);
        row = next;
    }
    draw_cursor(view, area_part(plot, 0, 0, plot.width, (int)(end - view->top)), look->focused);
}
