#include "prowl/tui/panes/graph_picture.h"

#include "prowl/tui/panes/path_boxes.h"
#include "prowl/view/format.h"
#include "prowl/view/function_columns.h"

static void draw_across(struct area area, int from, int to, int y, style look) {
    for (int x = from; x < to; x++)
        draw_line(area, x, y, LINE_HORIZONTAL, look);
}

static void draw_frame(struct area box, style look) {
    int right = box.width - 1, bottom = box.height - 1;
    for (int y = 0; y <= bottom; y++) {
        unsigned sides = (y > 0 ? LINE_UP : 0) | (y < bottom ? LINE_DOWN : 0);
        bool is_edge = sides != LINE_VERTICAL;
        draw_line(box, 0, y, sides | (is_edge ? LINE_RIGHT : 0), look);
        draw_across(box, 1, is_edge ? right : 0, y, look);
        draw_line(box, right, y, sides | (is_edge ? LINE_LEFT : 0), look);
    }
}

// From a caller's box to its callee's, with one bend in the gap between their columns.
static void draw_arrow(struct area area, const struct graph_box *caller, const struct graph_box *callee,
                       int box_height) {
    int from = caller->y + box_height / 2, to = callee->y + box_height / 2;
    int start = caller->x + caller->width, bend = start + 1;
    if (box_height > 1)
        draw_line(area, start - 1, from, LINE_RIGHT, PAINT_BORDER);
    draw_across(area, start, bend, from, PAINT_BORDER);
    for (int y = MIN(from, to); y <= MAX(from, to); y++)
        draw_line(area, bend, y,
                  (y == from ? LINE_LEFT : 0U) | (y == to ? LINE_RIGHT : 0U) |
                      (y > MIN(from, to) ? LINE_UP : 0U) | (y < MAX(from, to) ? LINE_DOWN : 0U),
                  PAINT_BORDER);
    draw_across(area, bend + 1, callee->x - 1, to, PAINT_BORDER);
    draw_text(area, callee->x - 1, to, area_glyphs(area)->right, PAINT_CALL);
}

// Returns its colour.
static style add_figure(struct text *out, struct pane *pane, const struct graph_call *call) {
    const struct result *result = pane->result;
    if (call->recursive) {
        text_add(out, "recursive");
        return PAINT_DIM;
    }
    if (!result->costs[SIDE_BASE]) {
        format_figure(out, result, call->cost, &pane->style);
        return heat_style((double)call->cost / (double)MAX(result->costs[SIDE_CURRENT]->whole, 1));
    }
    add_brief_change(pane, call->change, out);
    const char *status = function_status(result, call->function);
    text_addf(out, "%s%s", status[0] ? " " : "", status);
    return change_style((double)call->change);
}

static int draw_function(struct pane *pane, struct area line, int x, const struct graph_box *box) {
    const struct costs *costs = pane_costs(pane);
    bool matched =
        pane->search && pattern_matches(pane->search, costs_function_name(costs, box->call.function));
    struct text name = {0};
    add_brief_name(&name, costs, box->call.function, line.width - x, line.width - x);
    x = draw_name(line, x, 0, line.width - x, text_string(&name),
                  (box->place.distance ? PAINT_PLAIN : PAINT_ACCENT | STYLE_BOLD) |
                      (matched ? STYLE_MATCH : 0));
    text_free(&name);
    return x;
}

static void draw_framed(struct pane *pane, struct area area, const struct graph_box *box) {
    struct text text = {0};
    draw_frame(area, box->place.distance ? PAINT_BORDER : PAINT_ACCENT);
    struct area inside = area_part(area, 1, 0, area.width - 2, area.height);
    style heat = add_figure(&text, pane, &box->call);
    int x = draw_format(inside, 0, 0, heat, " %s ", text.data);
    text_clear(&text);
    format_calls(&text, box->call.calls);
    text_add(&text, " ");
    if (box->call.calls && x + text_columns(area, text.data) <= inside.width)
        draw_text(inside, draw_right(inside, inside.width, 0, text.data, PAINT_DIM) - 1, 0, " ", PAINT_DIM);
    draw_function(pane, area_part(inside, 0, 1, inside.width - 1, 1), 1, box);
    text_clear(&text);
    if (!box->place.distance) {
        const struct result *result = pane->result;
        text_add(&text, "self ");
        format_figure(&text, result, result->costs[SIDE_CURRENT]->functions[box->call.function].self,
                      &pane->style);
    } else if (box->unshown) {
        text_addf(&text, "%zu more %s%s", box->unshown,
                  box->place.direction == TO_CALLEES ? "callee" : "caller", box->unshown > 1 ? "s" : "");
    }
    if (text.length)
        draw_format(inside, 0, 2, PAINT_DIM, " %s ", text.data);
    text_free(&text);
}

// `leads_on` says that a line leaves the box on the right.
static void draw_unframed(struct pane *pane, struct area line, const struct graph_box *box, bool leads_on) {
    struct text text = {0};
    style heat = add_figure(&text, pane, &box->call);
    int x = draw_format(line, 0, 0, heat, "%*s%s ", MAX(6 - text_columns(line, text.data), 1), "", text.data);
    x = draw_function(pane, line, x, box);
    text_clear(&text);
    text_addf(&text, " +%zu", box->unshown);
    if (box->unshown && x + (int)text.length <= line.width)
        x = draw_text(line, x, 0, text.data, PAINT_DIM);
    if (leads_on)
        draw_across(line, x + 1, line.width, 0, PAINT_BORDER);
    text_free(&text);
}

static bool leads_on(const struct call_graph *graph, const struct graph_box *box) {
    if (!box->place.distance)
        return graph->wings[TO_CALLEES].shown > 0;
    return box->place.direction == TO_CALLERS ||
           (box != VEC_LAST(&graph->boxes) && box[1].place.distance > box->place.distance);
}

void graph_picture_draw(const struct call_graph *graph, const struct graph_box *cursor, struct pane *pane,
                        struct area area) {
    VEC_EACH (const struct graph_box, box, &graph->boxes) {
        struct area own = area_part(area, box->x, box->y, box->width, graph->box_height);
        if (graph->box_height > 1)
            draw_framed(pane, own, box);
        else
            draw_unframed(pane, own, box, leads_on(graph, box));
    }
    VEC_EACH (const struct graph_box, box, &graph->boxes) {
        const struct graph_box *inner = &graph->boxes.items[box->inner];
        bool is_callee = box->place.direction == TO_CALLEES;
        if (box->place.distance)
            draw_arrow(area, is_callee ? inner : box, is_callee ? box : inner, graph->box_height);
    }
    int frame = graph->box_height / 2;
    draw_emphasis(area_part(area, cursor->x + frame, cursor->y + frame, cursor->width - 2 * frame, 1),
                  pane->focused ? STYLE_CURSOR : STYLE_CHOSEN);
}

void graph_picture_draw_heading(const struct call_graph *graph, struct area line) {
    for (enum direction direction = TO_CALLEES; direction <= TO_CALLERS; direction++) {
        const struct graph_wing *wing = &graph->wings[direction];
        const char *name = direction == TO_CALLEES ? "Callees" : "Callers";
        if (wing->shown < wing->calls->rows.count)
            draw_format(line, wing->x + 1, 0, PAINT_HEADING, "%s %zu-%zu of %zu", name, wing->first + 1,
                        wing->first + wing->shown, wing->calls->rows.count);
        else if (wing->shown)
            draw_text(line, wing->x + 1, 0, name, PAINT_HEADING);
    }
}
