// Costs of the shown event outside a table, as in pictures and headings.
#include "prowl/base/sort.h"
#include "prowl/model/heap_log.h"
#include "prowl/view/format.h"
#include "prowl/view/shorten.h"
#include "prowl/view/timeline/time_text.h"

#include <math.h>

void format_figure(struct text *out, const struct result *result, int64_t cost,
                   const struct text_style *style) {
    if (style->costs != COST_PERCENT)
        format_cost(out, cost, result_event(result), style->charset);
    text_add(out, style->costs == COST_BOTH ? " " : "");
    if (style->costs != COST_ABSOLUTE)
        format_percent(out, cost, result->costs[SIDE_CURRENT]->whole, style->precision);
}

void format_change(struct text *out, const struct result *result, int64_t change,
                   const struct text_style *style) {
    int64_t whole = result_scaled_base(result, result->costs[SIDE_BASE]->total);
    bool absolute = style->costs != COST_PERCENT || !whole || !change;
    if (absolute) {
        text_add(out, change > 0 ? "+" : "");
        format_cost(out, change, result_event(result), style->charset);
    }
    if (style->costs != COST_ABSOLUTE && whole && change) {
        text_add(out, absolute ? " " : "");
        format_change_percent(out, change, whole, style->precision);
    }
}

void format_totals(struct text *out, const struct result *result, const struct text_style *style) {
    const struct costs *costs = result->costs[SIDE_CURRENT];
    text_add_span(out, costs_title(costs));
    text_add(out, " ");
    format_cost(out, costs->total, result_event(result), style->charset);
    if (result->costs[SIDE_BASE]) {
        int64_t base = result->costs[SIDE_BASE]->total;
        text_add(out, ", base ");
        format_cost(out, base, result_event(result), style->charset);
        if (base)
            text_addf(out, " (%+.*f%%)", style->precision,
                      100 * ((double)costs->total - (double)base) / fabs((double)base));
    }
    if (costs->parts.count < result->profile->own_part_count)
        text_addf(out, "  parts %zu/%zu", costs->parts.count, result->profile->own_part_count);
}

static void describe_snapshots(const struct result *result, struct text *out) {
    const struct costs *costs = result->costs[SIDE_CURRENT];
    const struct heap_log *log =
        costs->is_growth ? costs->profile->parts.items[*costs->parts.items].heap_log : NULL;
    if (!log || !log->is_sparse)
        return;
    size_t first = VEC_FIRST_FROM(&log->ticks, 0, struct heap_tick, time, costs->window.from),
           end = VEC_FIRST_FROM(&log->ticks, first, struct heap_tick, time, costs->window.to);
    if (first == end) {
        text_add(out, " (no snapshot in it has stacks)");
        return;
    }
    text_add(out, " (snapshots at ");
    format_brief_moment(out, log->ticks.items[first - (first > 0)].time, result_span(result));
    text_add(out, " and ");
    format_brief_moment(out, log->ticks.items[end - 1].time, result_span(result));
    text_add(out, ")");
}

static void describe_window(const struct result *result, struct text *out) {
    struct window window = result->selection.window;
    text_add(out, "window ");
    if (window.from != INT64_MIN)
        format_brief_moment(out, window.from, result_span(result));
    text_add(out, "..");
    if (window.to != INT64_MAX)
        format_brief_moment(out, window.to, result_span(result));
    describe_snapshots(result, out);
    bool untimed = false;
    for (size_t part = 0; part < result->profile->parts.count; part++)
        untimed |= result->selection.active.items[part] && !result->profile->parts.items[part].timed;
    text_add(out, untimed ? " (untimed parts count whole)  " : "  ");
}

// One that a key has made of a long name reads better as that name.
static void describe_pattern(struct text *out, const char *source) {
    enum { LONGEST_NAME = 30 };
    struct text name = {0};
    if (strchr(source, '\\') && pattern_is_exact(source, &name))
        text_add_span(out, brief_name(text_span(&name), false, LONGEST_NAME, LONGEST_NAME));
    else
        text_add(out, source);
    text_free(&name);
}

void format_selection(struct text *out, const struct result *result) {
    const struct selection *selection = &result->selection;
    const struct costs *costs = result->costs[SIDE_CURRENT];
    size_t start = out->length;
    if (choices_find(&result->choices, RULE_LAST))
        text_addf(out, "last %s  ", choices_find(&result->choices, RULE_LAST));
    else if (!window_is_all(selection->window))
        describe_window(result, out);
    VEC_EACH (const struct rule, rule, &result->choices.rules)
        if (rule->kind == RULE_LABEL || rule->kind == RULE_SPLIT)
            text_addf(out, "%s %s  ", rule->kind == RULE_LABEL ? "label" : "split by", rule->text);
    VEC_EACH (const struct filter, filter, &selection->filters) {
        text_addf(out, "%s ", filter_kind_name(filter->kind));
        describe_pattern(out, pattern_source(filter->pattern));
        text_add(out, filter->kind != FILTER_HIDE && costs->has_graph
                          ? " (parts without stacks count whole)  "
                          : "  ");
    }
    text_add(out, selection->hide_kernel ? "kernel hidden  " : "");
    text_add(out, selection->hide_allocators ? "allocators hidden  " : "");
    text_add(out, costs->estimated ? "(hidden costs are estimated shares)  " : "");
    text_add(out, selection->fold_recursion ? "recursion folded  " : "");
    text_add(out, selection->merge_templates ? "templates merged  " : "");
    text_add(out, choices_find(&result->choices, RULE_MERGE_LINES) ? "lines merged  " : "");
    text_add(out, selection->show_inlined ? "inlined shown  " : "");
    text_add(out, !selection->cycles && costs->has_graph ? "cycles off  " : "");
    text_add(out, result->selection.scale_base && result->costs[SIDE_BASE] ? "base scaled  " : "");
    if (out->length > start)
        text_truncate(out, out->length - strlen("  "));
}
