// Costs of the shown event outside a table, as in pictures and headings.
#include "prowl/view/format.h"

#include <math.h>

void format_figure(struct text *out, const struct result *result, int64_t cost,
                   const struct text_style *style) {
    if (style->costs != COST_PERCENT)
        format_cost(out, cost, result_event(result), style->charset);
    text_add(out, style->costs == COST_BOTH ? " " : "");
    if (style->costs != COST_ABSOLUTE)
        format_percent(out, cost, result->costs[SIDE_CURRENT]->total, style->precision);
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
    text_addf(out, "%s ", result_event(result)->name);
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
