// Costs of the shown event outside a table, as in pictures and headings.
#include "prowl/view/format.h"

#include <math.h>

void format_figure(struct text *out, const struct analysis *analysis, int64_t cost,
                   const struct text_style *style) {
    if (style->costs != COST_PERCENT)
        format_cost(out, cost, analysis_event(analysis), style->charset);
    text_add(out, style->costs == COST_BOTH ? " " : "");
    if (style->costs != COST_ABSOLUTE)
        format_percent(out, cost, analysis->costs[SIDE_CURRENT]->total, style->precision);
}

void format_change(struct text *out, const struct analysis *analysis, int64_t change,
                   const struct text_style *style) {
    int64_t whole = analysis_scaled_base(analysis, analysis->costs[SIDE_BASE]->total);
    bool absolute = style->costs != COST_PERCENT || !whole || !change;
    if (absolute) {
        text_add(out, change > 0 ? "+" : "");
        format_cost(out, change, analysis_event(analysis), style->charset);
    }
    if (style->costs != COST_ABSOLUTE && whole && change) {
        text_add(out, absolute ? " " : "");
        format_change_percent(out, change, whole, style->precision);
    }
}

void format_totals(struct text *out, const struct analysis *analysis, const struct text_style *style) {
    const struct costs *costs = analysis->costs[SIDE_CURRENT];
    text_addf(out, "%s ", analysis_event(analysis)->name);
    format_cost(out, costs->total, analysis_event(analysis), style->charset);
    if (analysis->costs[SIDE_BASE]) {
        int64_t base = analysis->costs[SIDE_BASE]->total;
        text_add(out, ", base ");
        format_cost(out, base, analysis_event(analysis), style->charset);
        if (base)
            text_addf(out, " (%+.*f%%)", style->precision,
                      100 * ((double)costs->total - (double)base) / fabs((double)base));
    }
    if (costs->parts.count < analysis->profile->own_part_count)
        text_addf(out, "  parts %zu/%zu", costs->parts.count, analysis->profile->own_part_count);
}
