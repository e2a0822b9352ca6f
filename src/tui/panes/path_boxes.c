#include "prowl/tui/panes/path_boxes.h"

#include "prowl/view/format.h"
#include "prowl/view/function_columns.h"
#include "prowl/view/paths/views.h"
#include "prowl/view/shorten.h"

// A change gets a colour from this share of the path's own cost, or this share of the total.
enum { NOTICEABLE_OWN_PERCENT = 5, NOTICEABLE_TOTAL_PERCENT = 1 };
enum { LEAST_LABEL = 3, LEAST_NAME = 8, SHORT_NAME = 16 };

static bool has_changed(const struct call_tree *tree, uint32_t node) {
    double percents = 100 * (double)call_tree_weight(tree, node);
    return percents > (double)call_tree_cost(tree, node)->inclusive * NOTICEABLE_OWN_PERCENT ||
           percents > (double)call_tree_cost(tree, TREE_ROOT)->inclusive * NOTICEABLE_TOTAL_PERCENT;
}

style path_change_style(const struct call_tree *tree, uint32_t node) {
    return has_changed(tree, node) ? change_style((double)call_tree_change(tree, node)) : PAINT_DIM;
}

void add_brief_name(struct text *out, const struct costs *costs, uint32_t function, int wanted, int most) {
    text_add_span(out, brief_name(span_of(costs_function_name(costs, function)),
                                  costs->profile->functions.items[function].kind >= FUNCTION_PAINTING,
                                  (size_t)MAX(wanted, 0), (size_t)MAX(most, 0)));
    text_add(out, costs->profile->functions.items[function].inlined ? INLINED_MARK : "");
}

static void add_calls(struct text *out, const struct call_tree *tree, uint32_t node) {
    int64_t calls = call_tree_cost(tree, node)->calls;
    if (!calls)
        return;
    text_add(out, out->length ? "  " : "");
    format_calls(out, calls);
}

void add_brief_change(struct pane *pane, int64_t change, struct text *out) {
    struct text_style brief = pane->style;
    brief.costs = brief.costs == COST_BOTH ? COST_PERCENT : brief.costs;
    format_change(out, pane->result, change, &brief);
}

// The most telling figure, which comes before the end of a name.
static void add_main_figure(struct pane *pane, const struct call_tree *tree, uint32_t node,
                            struct text *out) {
    const struct result *result = pane->result;
    if (!result->costs[SIDE_BASE]) {
        format_figure(out, result, call_tree_cost(tree, node)->inclusive, &pane->style);
    } else if (call_tree_change(tree, node)) {
        add_brief_change(pane, call_tree_change(tree, node), out);
        if (path_status(tree, node)[0])
            text_addf(out, " %s", path_status(tree, node));
    }
}

int draw_path_label(struct pane *pane, struct area area, const struct call_tree *tree, uint32_t node,
                    style look) {
    const struct result *result = pane->result;
    if (area.width < LEAST_LABEL)
        return 0;
    struct text name = {0}, figures = {0}, shown = {0};
    add_main_figure(pane, tree, node, &figures);
    int room = area.width - text_columns(area, text_string(&figures)) - 1;
    bool keeps_figure = result->costs[SIDE_BASE] && figures.length && room >= LEAST_NAME;
    room = keeps_figure ? room : area.width;
    size_t main_length = figures.length;
    add_calls(&figures, tree, node);
    add_brief_name(&name, result->costs[SIDE_CURRENT], call_tree_node(tree, node)->function,
                   area.width - text_columns(area, text_string(&figures)) - 1, room);
    // The start of a name says more than a few letters from each end.
    (room < SHORT_NAME ? shorten_text : shorten_name)(&shown, text_string(&name), (size_t)room,
                                                      area.canvas->charset);
    int x = draw_text(area, 0, 0, text_string(&shown), look);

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
    const struct result *result = pane->result;
    const struct path_cost *cost = call_tree_node(tree, node)->cost;
    struct text_style both = pane->style;
    both.costs = COST_BOTH;
    format_figure(out, result, cost->inclusive, &both);
    if (result->costs[SIDE_BASE]) {
        text_add(out, "  base ");
        format_cost(out, result_scaled_base(result, cost[PROFILE_BASELINE].inclusive), result_event(result),
                    both.charset);
        text_add(out, "  ");
        format_change(out, result, call_tree_change(tree, node), &both);
        text_addf(out, "%s%s", path_status(tree, node)[0] ? " " : "", path_status(tree, node));
    } else if (tree->direction == TO_CALLEES) {
        text_add(out, "  self ");
        format_figure(out, result, cost->self, &pane->style);
    }
    add_calls(out, tree, node);
}
