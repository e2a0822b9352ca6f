// The strip of a profile with a clock: the load over time, where the selected function runs, and the window.
#include "prowl/model/time/activity.h"
#include "prowl/model/time/occurrences.h"
#include "prowl/tui/panes/panes.h"
#include "prowl/tui/timeline/axis.h"
#include "prowl/view/timeline/time_text.h"

#include <math.h>

// Rows of the screen from which there is a strip, and from which the selected function has a row in it.
enum { LEAST_SCREEN = 8, ROOMY_SCREEN = 16 };

struct time_strip {
    struct viewport viewport;
    struct activity *activity;
    size_t most_rows; // of load
    struct occurrences occurrences;
    unsigned moment; // the serial of the last one seen
    bool is_zoomed_for_last;
    // As last drawn, since measuring many threads takes longer than all the rest of a frame.
    struct column_load *loads;
    struct time_scale loads_scale; // no columns once they are out of date
};

// A window on the newest samples would shrink to nothing, so the strip scrolls with it.
static void keep_last_in_sight(struct pane *pane, struct time_strip *strip) {
    enum { WINDOWS_SHOWN = 8 };
    struct viewport *viewport = &strip->viewport;
    int64_t end = viewport->duration, length = end - CLAMP(pane_costs(pane)->window.from, 0, end);
    bool wanted = choices_find(&pane->result->choices, RULE_LAST) && length < end / WINDOWS_SHOWN &&
                  viewport->scale.columns > 1;
    if (wanted && !strip->is_zoomed_for_last)
        viewport_fit(viewport, (struct window){end - WINDOWS_SHOWN * length, end});
    else if (!wanted && strip->is_zoomed_for_last)
        viewport_zoom(viewport, INT64_MIN);
    strip->is_zoomed_for_last = wanted && viewport->zoomed;
}

static void select_loads(struct pane *pane, struct time_strip *strip, size_t most_rows) {
    activity_select(strip->activity, pane_costs(pane), most_rows);
    strip->loads_scale.columns = 0;
}

static void refresh(struct pane *pane, unsigned changes, UNUSED struct table *table) {
    struct time_strip *strip = pane->state;
    const struct costs *costs = pane_costs(pane);
    if (changes & CHANGE_PROFILE) {
        activity_free(strip->activity);
        strip->activity = activity_new(costs->profile);
        viewport_lay_out(&strip->viewport, costs->profile->duration, strip->viewport.scale.columns);
    }
    if (changes & CHANGE_COSTS) {
        select_loads(pane, strip, MAX(strip->most_rows, 1));
        keep_last_in_sight(pane, strip);
    }
    if (changes & CHANGE_FUNCTION) {
        occurrences_free(&strip->occurrences);
        if (pane->query.function != NO_ID)
            strip->occurrences = occurrences_find(costs, pane->query.function);
    }
}

static void close_strip(struct pane *pane) {
    struct time_strip *strip = pane->state;
    activity_free(strip->activity);
    occurrences_free(&strip->occurrences);
    free(strip->loads);
}

// A single heap has all the room for its graph.
static int row_height(const struct time_strip *strip) {
    return activity_is_heap_size(strip->activity) && activity_row_count(strip->activity) == 1
               ? (int)strip->most_rows
               : 1;
}

static int height(struct pane *pane, int screen_height) {
    struct time_strip *strip = pane->state;
    if (screen_height < LEAST_SCREEN)
        return 0;
    size_t most_rows = screen_height < 30 ? 1 : screen_height < 45 ? 2 : 4;
    if (most_rows != strip->most_rows)
        select_loads(pane, strip, most_rows);
    strip->most_rows = most_rows;
    bool function_row = screen_height >= ROOMY_SCREEN && !activity_is_cpu_time(strip->activity);
    return (int)activity_row_count(strip->activity) * row_height(strip) + function_row + 1;
}

// Row after row; to be freed.
static struct column_load *measure(const struct time_strip *strip, struct time_scale scale) {
    size_t rows = activity_row_count(strip->activity), columns = (size_t)scale.columns;
    struct column_load *loads = NEW_ARRAY(struct column_load, rows * columns);
    for (size_t row = 0; row < rows; row++)
        activity_load(strip->activity, row, scale, loads + row * columns);
    return loads;
}

static double column_total(const struct time_strip *strip, const struct column_load *loads, int columns,
                           int column) {
    double total = 0;
    for (size_t row = 0; row < activity_row_count(strip->activity); row++)
        total += loads[row * (size_t)columns + (size_t)column].amount;
    return total;
}

static bool touches(struct window a, struct window b) {
    return a.from < b.to && b.from < a.to;
}

// Heights are shares of the highest column in view, so that the slow moments of a quiet trace stand out.
static void draw_loads(struct pane *pane, struct time_strip *strip, struct area names, struct area plot) {
    struct time_scale scale = strip->viewport.scale;
    struct time_scale known = strip->loads_scale;
    if (known.from != scale.from || known.step != scale.step || known.columns != scale.columns) {
        free(strip->loads);
        strip->loads = measure(strip, strip->loads_scale = scale);
    }
    const struct column_load *loads = strip->loads;
    int rows = (int)activity_row_count(strip->activity);
    double peak = 0;
    for (int i = 0; i < rows * scale.columns; i++)
        peak = MAX(peak, fabs(loads[i].amount));
    struct text name = {0};
    for (int y = 0; y < rows; y++) {
        text_clear(&name);
        activity_row_name(strip->activity, (size_t)y, &name);
        draw_name(names, 0, y, names.width, text_string(&name), pane->focused ? PAINT_FOCUS : PAINT_TITLE);
        for (int x = 0; peak > 0 && x < scale.columns; x++) {
            const struct column_load *load = &loads[y * scale.columns + x];
            bool counts =
                strip->viewport.selecting || touches(scale_span(scale, x), pane_costs(pane)->window);
            draw_spark(area_part(plot, 0, y, plot.width, row_height(strip)), x, fabs(load->amount) / peak,
                       counts ? kind_style(load->kind) : PAINT_DIM);
        }
    }
    text_clear(&name);
    format_bytes(&name, (int64_t)MIN(peak, 0x1p62));
    if (row_height(strip) > 1)
        draw_text(names, 0, 1, text_string(&name), PAINT_DIM);
    text_free(&name);
}

static void draw_function(struct pane *pane, const struct time_strip *strip, struct area name,
                          struct area plot) {
    if (pane->query.function == NO_ID)
        return;
    draw_text(name, 0, 0, "selected", PAINT_ACCENT);
    struct time_scale scale = strip->viewport.scale;
    double *runs = NEW_ARRAY(double, (size_t)scale.columns), most = 0;
    occurrences_mark(&strip->occurrences, scale, runs);
    for (int x = 0; x < scale.columns; x++)
        most = MAX(most, runs[x]);
    for (int x = 0; x < scale.columns; x++)
        if (runs[x] > 0 && strip->occurrences.held.count)
            draw_spark(plot, x, runs[x] / most, PAINT_ACCENT);
        else if (runs[x] > 0)
            draw_text(plot, x, 0, time_glyphs(plot)->runs, PAINT_ACCENT);
    free(runs);
}

static void follow_moment(struct pane *pane, struct time_strip *strip) {
    struct moment moment = pane->moment;
    if (moment.serial != strip->moment && moment.row.timed)
        viewport_go(&strip->viewport, moment.row.time.from);
    strip->moment = moment.serial;
}

static void point_at_cursor(struct pane *pane, struct time_strip *strip) {
    struct row row = ROW_DEFAULT;
    row.timed = true;
    row.time = viewport_cursor_span(&strip->viewport);
    pane_point_at(pane, row);
    strip->moment = pane->moment.serial;
}

// Hiding only moves cost between functions, so it leaves the load true.
static bool drops_stacks(const struct pane *pane) {
    VEC_EACH (const struct filter, filter, &pane->result->selection.filters)
        if (filter->kind != FILTER_HIDE)
            return true;
    return false;
}

static void draw(struct pane *pane, struct area area) {
    struct time_strip *strip = pane->state;
    int gutter = strip_gutter(area.width);
    struct area names = area_part(area, 1, 0, gutter - 2, area.height),
                plot = area_part(area, gutter, 0, area.width, area.height);
    struct viewport *viewport = &strip->viewport;
    viewport_lay_out(viewport, viewport->duration, plot.width);
    follow_moment(pane, strip);
    int load_rows = (int)activity_row_count(strip->activity) * row_height(strip), axis = plot.height - 1;
    draw_loads(pane, strip, names, plot);
    if (load_rows < axis)
        draw_function(pane, strip, area_row(names, load_rows), area_row(plot, load_rows));
    if (drops_stacks(pane))
        draw_text(names, 0, axis, "unfiltered", PAINT_WARNING);
    else
        draw_step(area_row(names, axis), viewport);
    draw_axis(area_row(plot, axis), viewport, pane_costs(pane)->window, pane->focused);
    if (viewport->selecting)
        draw_emphasis(area_of_span(area_part(plot, 0, 0, plot.width, axis), viewport->scale,
                                   viewport_selection(viewport)),
                      STYLE_VISUAL);
    if (pane->focused)
        draw_cursor_line(area_part(plot, viewport_cursor_column(viewport), 0, 1, axis));
}

// The highest column in view; or, given a direction, the nearest that way with at least half its load.
static void go_to_peak(struct time_strip *strip, int direction) {
    int columns = strip->viewport.scale.columns, cursor = viewport_cursor_column(&strip->viewport),
        target = 0;
    struct column_load *loads = measure(strip, strip->viewport.scale);
    for (int x = 1; x < columns; x++)
        if (column_total(strip, loads, columns, x) > column_total(strip, loads, columns, target))
            target = x;
    if (direction) {
        double least = column_total(strip, loads, columns, target) / 2;
        target = cursor + direction;
        while (target >= 0 && target < columns && column_total(strip, loads, columns, target) < least)
            target += direction;
    }
    if (target >= 0 && target < columns)
        viewport_move(&strip->viewport, target - cursor);
    free(loads);
}

static struct window chosen_span(const struct viewport *viewport) {
    return viewport->selecting ? viewport_selection(viewport) : viewport_cursor_span(viewport);
}

static void apply_window(struct pane *pane, struct viewport *viewport) {
    struct window window = chosen_span(viewport);
    viewport->selecting = false;
    pane_set_window(pane, window);
    pane_order(pane, ORDER_LEAVE, 0, NULL);
}

static bool move(struct pane *pane, struct time_strip *strip, struct request request) {
    switch (request.action) {
    case ACTION_HOTTEST:
        go_to_peak(strip, 0);
        return true;
    case ACTION_NEXT_COSTLY:
    case ACTION_PREVIOUS_COSTLY:
        for (int i = 0; i < MIN(request.count, strip->viewport.scale.columns); i++)
            go_to_peak(strip, request.action == ACTION_NEXT_COSTLY ? 1 : -1);
        return true;
    case ACTION_FIT:
        viewport_toggle_fit(&strip->viewport, strip->viewport.selecting ? viewport_selection(&strip->viewport)
                                                                        : pane_costs(pane)->window);
        return true;
    default:
        return viewport_act(&strip->viewport, request);
    }
}

static bool act(struct pane *pane, struct request request) {
    struct time_strip *strip = pane->state;
    follow_moment(pane, strip);
    if (request.action == ACTION_OPEN)
        apply_window(pane, &strip->viewport);
    else if (strip_leave(pane, &strip->viewport, request) || selection_act(pane, &strip->viewport, request))
        return true;
    else if (move(pane, strip, request))
        point_at_cursor(pane, strip);
    else
        return false;
    return true;
}

static bool mouse(struct pane *pane, struct mouse event) {
    struct time_strip *strip = pane->state;
    event.x -= strip_gutter(pane->width);
    follow_moment(pane, strip);
    bool dragged = viewport_mouse(&strip->viewport, event);
    point_at_cursor(pane, strip);
    if (dragged)
        apply_window(pane, &strip->viewport);
    else if (event.kind == MOUSE_DOUBLE)
        pane_set_window(pane, WINDOW_ALL);
    return true;
}

static void describe_status(struct pane *pane, struct text *out) {
    struct time_strip *strip = pane->state;
    const struct costs *costs = pane_costs(pane);
    struct window span = chosen_span(&strip->viewport);
    struct column_load *loads =
        measure(strip, (struct time_scale){span.from, MAX(span.to - span.from, 1), 1});
    int64_t amount = (int64_t)CLAMP(column_total(strip, loads, 1, 0), -0x1p62, 0x1p62);
    free(loads);
    const struct event *event = costs->event;
    format_span(out, span);
    if (activity_is_cpu_time(strip->activity)) {
        text_add(out, ": running ");
        format_time(out, amount, pane->style.charset);
    } else if (activity_is_heap_size(strip->activity)) {
        text_add(out, ": up to ");
        format_bytes(out, amount);
    } else {
        text_addf(out, ": %.*s ", SPAN_QUOTE(event_title(event)));
        format_cost(out, amount, event, pane->style.charset);
        text_add(out, drops_stacks(pane) ? " unfiltered" : "");
    }
}

const struct pane_type time_strip_pane = {
    .name = "strip",
    .hints = "{visual} select  {open} apply  {cancel} clear  {zoom-in}{zoom-out} zoom  {hottest} peak",
    .state_size = sizeof(struct time_strip),
    .refresh = refresh,
    .close = close_strip,
    .height = height,
    .draw = draw,
    .act = act,
    .mouse = mouse,
    .describe_status = describe_status,
};
