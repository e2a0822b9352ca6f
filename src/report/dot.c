// The call graph of the costliest functions, in Graphviz's language.
#include "prowl/base/checked.h"
#include "prowl/base/sort.h"
#include "prowl/model/paths/reach.h"
#include "prowl/report/writers.h"
#include "prowl/view/function_columns.h"
#include "prowl/view/shorten.h"

// Unless a number of functions is asked for. Graphviz lays out many more slowly, and illegibly.
enum { USUAL_FUNCTIONS = 80, NAME_COLUMNS = 60 };

struct drawing {
    FILE *out;
    const struct result *result;
    const struct text_style *style;
    struct id_map drawn; // functions, numbered as their nodes are
    struct text label;
};

struct candidate {
    int64_t rank; // the lowest is drawn first
    uint32_t function;
};

static int64_t weight_of(const struct result *result, uint32_t function) {
    const struct costs *base = result->costs[SIDE_BASE];
    return MAX(checked_magnitude(result->costs[SIDE_CURRENT]->functions[function].inclusive),
               base ? checked_magnitude(result_scaled_base(result, base->functions[function].inclusive)) : 0);
}

// Around a selected function, its callers and callees are ranked by the cost that they share with it.
static void choose_functions(struct drawing *drawing, const struct result *result, uint32_t selected,
                             size_t most) {
    struct reach *above = NULL, *below = NULL;
    if (selected != NO_ID) {
        above = reach_compute(result_paths(result, SIDE_CURRENT), selected, TO_CALLERS);
        below = reach_compute(result_paths(result, SIDE_CURRENT), selected, TO_CALLEES);
        id_map_add(&drawing->drawn, selected);
    }
    VEC(struct candidate) candidates = {0};
    for (uint32_t id = 0; id < result->profile->functions.count; id++) {
        if (!above && result_lists(result, id))
            VEC_PUSH(&candidates, (struct candidate){-weight_of(result, id), id});
        else if (above && (above[id].distance || below[id].distance))
            VEC_PUSH(&candidates, (struct candidate){-MAX(checked_magnitude(above[id].inclusive),
                                                          checked_magnitude(below[id].inclusive)),
                                                     id});
    }
    VEC_SORT_BY(&candidates, struct candidate, rank);
    for (size_t i = 0; i < candidates.count && drawing->drawn.count < most; i++)
        id_map_intern(&drawing->drawn, candidates.items[i].function);
    VEC_FREE(&candidates);
    free(above);
    free(below);
}

// Writes and clears the label, which is safe text but for its line breaks.
static void write_label(struct drawing *drawing) {
    fputs("label=\"", drawing->out);
    for (const char *at = text_string(&drawing->label); *at; at++) {
        if (*at == '\n')
            fputs("\\n", drawing->out);
        else if (*at == '&')
            fputs("&amp;", drawing->out);
        else
            fprintf(drawing->out, *at == '"' || *at == '\\' ? "\\%c" : "%c", *at);
    }
    fputc('"', drawing->out);
    text_clear(&drawing->label);
}

static void add_calls(struct drawing *drawing, int64_t calls) {
    if (!calls)
        return;
    text_add(&drawing->label, "\n");
    format_calls(&drawing->label, calls);
}

static double share_of(int64_t cost, int64_t whole) {
    return whole ? MIN((double)checked_magnitude(cost) / (double)checked_magnitude(whole), 1) : 0;
}

static void add_ratios(struct drawing *drawing, uint32_t function) {
    struct costs *const *sums = &drawing->result->costs[SIDE_RATIOS];
    VEC_EACH (const struct ratio, ratio, &drawing->result->selection.ratios) {
        double value;
        if (ratio_value(ratio, sums[0]->functions[function].inclusive, sums[1]->functions[function].inclusive,
                        &value)) {
            text_add(&drawing->label, "\n");
            visible_add(&drawing->label, span_of(ratio->name), drawing->style->charset);
            text_addf(&drawing->label, " %.3g", value);
        }
        sums += 2;
    }
}

static void write_node(struct drawing *drawing, uint32_t node, bool selected) {
    const struct result *result = drawing->result;
    const struct costs *costs = result->costs[SIDE_CURRENT], *base = result->costs[SIDE_BASE];
    uint32_t function = (uint32_t)drawing->drawn.keys[node];
    const struct function_cost *cost = &costs->functions[function];
    struct text *label = &drawing->label;
    shorten_name(label, costs_function_name(costs, function), NAME_COLUMNS, drawing->style->charset);
    text_add(label, result->profile->functions.items[function].inlined ? INLINED_MARK : "");
    if (cost->cycle)
        text_addf(label, " <cycle %u>", cost->cycle);
    text_add(label, "\n");
    format_figure(label, result, cost->inclusive, drawing->style);
    text_add(label, ", self ");
    format_figure(label, result, cost->self, drawing->style);
    add_calls(drawing, cost->calls);
    add_ratios(drawing, function);
    int64_t heat = cost->self;
    if (base) {
        heat = result_change(result, cost->inclusive, base->functions[function].inclusive);
        text_add(label, "\n");
        format_change(label, result, heat, drawing->style);
        text_addf(label, " %s", function_status(result, function));
    }
    fprintf(drawing->out, "  f%u [", node);
    write_label(drawing);
    // Hue, saturation and value: from white to red, or to blue for a fall.
    fprintf(drawing->out, ", fillcolor=\"%.2f %.2f 1\"%s];\n", heat < 0 ? 0.58 : 0.04,
            MIN(2 * share_of(heat, costs->whole), 0.7), selected ? ", penwidth=3" : "");
}

static bool counts_nested_cost(const struct costs *costs, const struct edge_cost *edge) {
    uint32_t cycle = costs->functions[edge->caller].cycle;
    return costs->has_graph &&
           (edge->caller == edge->callee || (cycle && cycle == costs->functions[edge->callee].cycle));
}

static void write_edges(struct drawing *drawing, uint32_t node) {
    const struct costs *costs = drawing->result->costs[SIDE_CURRENT];
    uint32_t function = (uint32_t)drawing->drawn.keys[node];
    for (uint32_t i = costs->outgoing.first[function]; i < costs->outgoing.first[function + 1]; i++) {
        const struct edge_cost *edge = &costs->edges.items[costs->outgoing.ids[i]];
        uint32_t callee = id_map_find(&drawing->drawn, edge->callee);
        if (callee == NO_ID)
            continue;
        bool nested = counts_nested_cost(costs, edge);
        if (nested)
            text_add(&drawing->label, "recursive");
        else
            format_figure(&drawing->label, drawing->result, edge->inclusive, drawing->style);
        add_calls(drawing, edge->calls);
        fprintf(drawing->out, "  f%u -> f%u [", node, callee);
        write_label(drawing);
        fprintf(drawing->out, ", penwidth=%.1f];\n",
                nested ? 1 : 1 + 4 * share_of(edge->inclusive, costs->whole));
    }
}

void write_dot(FILE *out, const struct result *result, const struct query *query,
               const struct report_request *request) {
    struct drawing drawing = {.out = out, .result = result, .style = &request->style};
    choose_functions(&drawing, result, query->function, request->limit ? request->limit : USUAL_FUNCTIONS);
    size_t listed = 0;
    for (uint32_t id = 0; id < result->profile->functions.count; id++)
        listed += result_lists(result, id);

    struct text title = {0};
    format_totals(&title, result, drawing.style);
    text_addf(&title, "  %zu of %zu functions  ", drawing.drawn.count, listed);
    format_selection(&title, result);
    visible_add(&drawing.label, span_trim_end(text_span(&title)), drawing.style->charset);
    fputs("digraph calls {\n  graph [fontname=sans, labelloc=t, ", out);
    write_label(&drawing);
    fputs("];\n  node [fontname=sans, shape=box, style=filled];\n  edge [fontname=sans, fontsize=10];\n",
          out);
    for (uint32_t node = 0; node < drawing.drawn.count; node++)
        write_node(&drawing, node, drawing.drawn.keys[node] == query->function);
    for (uint32_t node = 0; node < drawing.drawn.count; node++)
        write_edges(&drawing, node);
    fputs("}\n", out);
    text_free(&title);
    text_free(&drawing.label);
    id_map_free(&drawing.drawn);
}
