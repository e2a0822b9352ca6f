#include "prowl/tui/panes/path_boxes.h"

#include "prowl/model/names.h"
#include "prowl/view/figures.h"
#include "prowl/view/shorten.h"
#include "prowl/view/tree_views.h"

// A change below one part in this many of the path's own cost gets no colour.
enum { NOTICEABLE_CHANGE = 100, LEAST_NAME = 8, SHORT_NAME = 12 };

static bool has_changed(const struct call_tree *tree, uint32_t node) {
    return call_tree_weight(tree, node) > call_tree_cost(tree, node)->inclusive / NOTICEABLE_CHANGE;
}

style path_style(const struct analysis *analysis, const struct call_tree *tree, uint32_t node) {
    if (!analysis->costs[SIDE_BASE])
        return function_style(analysis->profile, call_tree_node(tree, node)->function);
    return has_changed(tree, node) ? change_style((double)call_tree_change(tree, node)) : PAINT_DIM;
}

void add_brief_name(struct text *out, const struct costs *costs, uint32_t function, int width) {
    struct span name = span_of(costs_function_name(costs, function));
    if (name.length > (size_t)MAX(width, 0)) {
        const char *place = span_find(name, " (");
        struct span brief = place && span_ends_with(name, ")") && !span_find(name, "::")
                                ? span_between(name.data, place)
                                : name_qualified(name_without_hash(name));
        struct span owner = name_class(brief);
        if (brief.length > (size_t)MAX(width, 0) && owner.length)
            brief = span_between(span_end(owner) + strlen("::"), span_end(brief));
        name = brief.length ? brief : name;
    }
    text_add_span(out, name);
}

static void add_calls(struct text *out, const struct call_tree *tree, uint32_t node) {
    int64_t calls = call_tree_cost(tree, node)->calls;
    if (!calls)
        return;
    text_add(out, "  ");
    format_count(out, calls);
    text_add(out, calls == 1 ? " call" : " calls");
}

// The most telling figure, which comes before the end of a name.
static void add_main_figure(struct pane *pane, const struct call_tree *tree, uint32_t node,
                            struct text *out) {
    const struct analysis *analysis = pane_analysis(pane);
    if (!analysis->costs[SIDE_BASE]) {
        format_figure(out, analysis, call_tree_cost(tree, node)->inclusive, pane_text_style(pane));
    } else if (has_changed(tree, node)) {
        format_change(out, analysis, call_tree_change(tree, node), pane_text_style(pane));
        if (path_status(tree, node)[0])
            text_addf(out, " %s", path_status(tree, node));
    }
}

int draw_path_label(struct pane *pane, struct area area, const struct call_tree *tree, uint32_t node,
                    style look) {
    const struct analysis *analysis = pane_analysis(pane);
    struct text name = {0}, figures = {0}, shown = {0};
    add_main_figure(pane, tree, node, &figures);
    int room = area.width - text_columns(area, text_string(&figures)) - 1;
    bool keeps_figure = analysis->costs[SIDE_BASE] && figures.length && room >= LEAST_NAME;
    room = keeps_figure ? room : area.width;
    add_brief_name(&name, analysis->costs[SIDE_CURRENT], call_tree_node(tree, node)->function, room);
    // The start of a name says more than a few letters from each end.
    (room < SHORT_NAME ? shorten_text : shorten_name)(&shown, text_string(&name), (size_t)room,
                                                      area.canvas->charset);
    int x = draw_text(area, 0, 0, room < 3 ? text_string(&name) : text_string(&shown), look);

    size_t main_length = figures.length;
    add_calls(&figures, tree, node);
    if (x + 1 + text_columns(area, text_string(&figures)) > area.width)
        text_truncate(&figures, main_length);
    if (figures.length && x + 1 + text_columns(area, figures.data) <= area.width)
        x = draw_format(area, x, 0, look, " %s", figures.data);
    text_free(&name);
    text_free(&figures);
    text_free(&shown);
    return x;
}

void describe_path_costs(struct pane *pane, const struct call_tree *tree, uint32_t node, struct text *out) {
    const struct analysis *analysis = pane_analysis(pane);
    const struct path_cost *cost = call_tree_node(tree, node)->cost;
    struct text_style both = *pane_text_style(pane);
    both.costs = COST_BOTH;
    format_figure(out, analysis, cost->inclusive, &both);
    if (analysis->costs[SIDE_BASE]) {
        text_add(out, "  base ");
        format_cost(out, analysis_scaled_base(analysis, cost[PROFILE_BASELINE].inclusive),
                    analysis_event(analysis), both.charset);
        text_add(out, "  ");
        format_change(out, analysis, call_tree_change(tree, node), &both);
        text_addf(out, "%s%s", path_status(tree, node)[0] ? " " : "", path_status(tree, node));
    } else if (tree->direction == TO_CALLEES) {
        text_add(out, "  self ");
        format_figure(out, analysis, cost->self, pane_text_style(pane));
    }
    add_calls(out, tree, node);
}
