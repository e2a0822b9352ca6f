// The strip of a profile without a clock: its parts in order, as wide as their cost.
#include "prowl/base/checked.h"
#include "prowl/model/costs/compute.h"
#include "prowl/tui/panes/panes.h"
#include "prowl/tui/timeline/axis.h"

enum {
    WHOLE_EXTENT = 1000000000,
    LEAST_SHARE = 25, // with few parts, even one without cost gets this fraction of the width
    LEAST_SCREEN = 8,
};

struct part_strip {
    struct viewport viewport; // over the made-up times of `extents`
    int64_t anchor;           // where the selection began
    slice_vec extents;        // by part
    VEC(int64_t) costs;       // by part
    int64_t total;
};

static void refresh(struct pane *pane, unsigned changes, UNUSED struct table *table) {
    struct part_strip *strip = pane->state;
    if (!(changes & CHANGE_COSTS))
        return;
    const struct result *result = pane->result;
    size_t count = result->profile->own_part_count;
    VEC_RESIZE(&strip->costs, count);
    VEC_RESIZE(&strip->extents, count);
    if (count < 2)
        return;
    bool overflow = false;
    int64_t magnitude = 0;
    strip->total = 0;
    for (uint32_t part = 0; part < count; part++) {
        strip->costs.items[part] =
            costs_of_part(result->profile, part, result_event(result), WINDOW_ALL, &overflow);
        checked_add(&strip->total, strip->costs.items[part], &overflow);
        checked_add(&magnitude, checked_magnitude(strip->costs.items[part]), &overflow);
    }
    int64_t end = 0, least = WHOLE_EXTENT / MAX((int64_t)count * 4, LEAST_SHARE);
    for (size_t part = 0; part < count; part++) {
        int64_t width = checked_share(WHOLE_EXTENT, checked_magnitude(strip->costs.items[part]), magnitude);
        strip->extents.items[part] = (struct slice){.start = end, .end = end + MAX(width, least)};
        end = strip->extents.items[part].end;
    }
    viewport_lay_out(&strip->viewport, end - 1, strip->viewport.scale.columns);
}

static void close_strip(struct pane *pane) {
    struct part_strip *strip = pane->state;
    VEC_FREE(&strip->extents);
    VEC_FREE(&strip->costs);
}

static int height(struct pane *pane, int screen_height) {
    const struct part_strip *strip = pane->state;
    return strip->extents.count > 1 && screen_height >= LEAST_SCREEN;
}

static size_t part_at(const struct part_strip *strip, int64_t time) {
    return MIN(lane_first_reaching(&strip->extents, time + 1), strip->extents.count - 1);
}

// The cursor's part, or those of the selection.
static struct index_range chosen_parts(const struct part_strip *strip) {
    size_t cursor = part_at(strip, strip->viewport.cursor);
    size_t anchor = strip->viewport.selecting ? part_at(strip, strip->anchor) : cursor;
    return (struct index_range){MIN(cursor, anchor), MAX(cursor, anchor) + 1};
}

static void name_part(const struct profile *profile, size_t id, struct text *out) {
    const struct part *part = &profile->parts.items[id];
    string_id name = part->trigger ? part->trigger : part->name;
    text_addf(out, "%zu%s%s", id + 1, name ? " " : "", profile_string(profile, name));
}

static struct area area_of_parts(const struct part_strip *strip, struct area plot, struct index_range parts) {
    struct time_scale scale = strip->viewport.scale;
    int first = MAX(scale_column(scale, strip->extents.items[parts.first].start), 0);
    int end = scale_column(scale, strip->extents.items[parts.end - 1].end);
    return area_part(plot, first, 0, MAX(end - first, 1), 1);
}

static void draw_part(const struct result *result, size_t part, struct area box, struct text *label) {
    bool active = result->selection.active.items[part];
    style paint = active ? PAINT_PALETTE + (style)(part % PALETTE_SIZE) : PAINT_DIM;
    if (active)
        draw_box(box, "", paint, BOX_START | BOX_END);
    else
        draw_fill(box, area_glyphs(box)->shade, paint);
    // The number comes first and must stay whole, so the label is cut at its end.
    struct area inside = area_part(box, 1, 0, box.width - (box.canvas->coloured ? 1 : 2), 1);
    text_clear(label);
    name_part(result->profile, part, label);
    if ((int)strcspn(text_string(label), " ") <= inside.width)
        draw_text(inside, 0, 0, text_string(label),
                  active && box.canvas->coloured ? paint | STYLE_FILLED : paint);
}

static void draw(struct pane *pane, struct area area) {
    struct part_strip *strip = pane->state;
    int gutter = strip_gutter(area.width);
    struct area names = area_part(area, 1, 0, gutter - 2, area.height),
                plot = area_part(area, gutter, 0, area.width, area.height);
    struct viewport *viewport = &strip->viewport;
    viewport_lay_out(viewport, viewport->duration, plot.width);
    draw_text(names, 0, 0, "Parts", pane->focused ? PAINT_FOCUS : PAINT_TITLE);
    struct text label = {0};
    // A column belongs to the last part that begins in it or before.
    for (int x = 0; x <= MIN(scale_column(viewport->scale, viewport->duration), plot.width - 1);) {
        size_t part = part_at(strip, scale_time(viewport->scale, x + 1) - 1);
        struct area box = area_of_parts(strip, plot, (struct index_range){part, part + 1});
        draw_part(pane->result, part, box, &label);
        x = MAX(x + 1, box.x - plot.x + box.width);
    }
    text_free(&label);
    if (!pane->focused)
        return;
    size_t cursor = part_at(strip, viewport->cursor);
    if (viewport->selecting)
        draw_emphasis(area_of_parts(strip, plot, chosen_parts(strip)), STYLE_VISUAL);
    draw_emphasis(area_of_parts(strip, plot, (struct index_range){cursor, cursor + 1}), STYLE_CURSOR);
}

enum part_change { KEEP, ACTIVATE, DEACTIVATE, FLIP };

static void change_parts(struct pane *pane, struct part_strip *strip, enum part_change chosen,
                         enum part_change others) {
    struct index_range range = chosen_parts(strip);
    bool *active = NEW_ARRAY(bool, strip->extents.count);
    for (size_t part = 0; part < strip->extents.count; part++) {
        enum part_change change = part >= range.first && part < range.end ? chosen : others;
        bool was = pane->result->selection.active.items[part];
        active[part] = change == KEEP ? was : change == FLIP ? !was : change == ACTIVATE;
    }
    strip->viewport.selecting = false;
    pane_set_parts(pane, active, chosen == ACTIVATE && others == DEACTIVATE);
    free(active);
}

static void step(struct part_strip *strip, int64_t parts) {
    int64_t part = (int64_t)part_at(strip, strip->viewport.cursor) + parts;
    const struct slice *extent = &strip->extents.items[CLAMP(part, 0, (int64_t)strip->extents.count - 1)];
    viewport_go(&strip->viewport, extent->start + (extent->end - extent->start) / 2);
}

static bool cancel(struct pane *pane, struct part_strip *strip) {
    if (strip->viewport.selecting)
        strip->viewport.selecting = false;
    else if (pane_costs(pane)->parts.count < strip->extents.count)
        change_parts(pane, strip, ACTIVATE, ACTIVATE);
    else
        return false;
    return true;
}

static void go_to_costliest(struct part_strip *strip) {
    size_t costliest = 0;
    for (size_t part = 1; part < strip->costs.count; part++)
        if (strip->costs.items[part] > strip->costs.items[costliest])
            costliest = part;
    step(strip, (int64_t)costliest - (int64_t)part_at(strip, strip->viewport.cursor));
}

static bool act(struct pane *pane, struct request request) {
    struct part_strip *strip = pane->state;
    if (strip->extents.count < 2)
        return false;
    switch (request.action) {
    case ACTION_LEFT:
    case ACTION_RIGHT:
        step(strip, request.action == ACTION_LEFT ? -request.count : request.count);
        return true;
    case ACTION_HOTTEST:
        go_to_costliest(strip);
        return true;
    case ACTION_VISUAL:
        strip->viewport.selecting = !strip->viewport.selecting;
        strip->anchor = strip->viewport.cursor;
        return true;
    case ACTION_TOGGLE:
        change_parts(pane, strip, FLIP, KEEP);
        return true;
    case ACTION_INVERT:
        change_parts(pane, strip, FLIP, FLIP);
        return true;
    case ACTION_OPEN:
        change_parts(pane, strip, ACTIVATE, DEACTIVATE);
        pane_order(pane, ORDER_LEAVE, 0, NULL);
        return true;
    case ACTION_CANCEL:
        return cancel(pane, strip);
    default:
        return strip_leave(pane, &strip->viewport, request) || viewport_act(&strip->viewport, request);
    }
}

static bool mouse(struct pane *pane, struct mouse event) {
    struct part_strip *strip = pane->state;
    event.x -= strip_gutter(pane->width);
    bool dragged = viewport_mouse(&strip->viewport, event);
    // The last instant of a column lies in the part that is drawn there.
    if (event.kind != MOUSE_RELEASE)
        viewport_go(&strip->viewport, viewport_cursor_span(&strip->viewport).to - 1);
    if (event.kind == MOUSE_PRESS)
        strip->anchor = strip->viewport.cursor;
    if (dragged)
        change_parts(pane, strip, ACTIVATE, DEACTIVATE);
    else if (event.kind == MOUSE_DOUBLE)
        change_parts(pane, strip, FLIP, KEEP);
    return true;
}

static void describe_status(struct pane *pane, struct text *out) {
    struct part_strip *strip = pane->state;
    if (strip->extents.count < 2)
        return;
    const struct result *result = pane->result;
    struct index_range range = chosen_parts(strip);
    int64_t cost = 0;
    bool overflow = false;
    for (size_t part = range.first; part < range.end; part++)
        checked_add(&cost, strip->costs.items[part], &overflow);
    format_percent(out, cost, strip->total, pane->style.precision);
    if (range.end - range.first > 1) {
        text_addf(out, " in parts %zu-%zu", range.first + 1, range.end);
        return;
    }
    text_add(out, result->selection.active.items[range.first] ? " in part " : " in inactive part ");
    name_part(result->profile, range.first, out);
}

const struct pane_type part_strip_pane = {
    .name = "strip",
    .hints = "{toggle} on/off  {open} only this  {cancel} all  {visual} select  {invert} invert",
    .state_size = sizeof(struct part_strip),
    .refresh = refresh,
    .close = close_strip,
    .height = height,
    .draw = draw,
    .act = act,
    .mouse = mouse,
    .describe_status = describe_status,
};
