#include "prowl/view/figures.h"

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
    if (style->costs != COST_ABSOLUTE && whole && change)
        text_addf(out, "%s%+.*f%%", absolute ? " " : "", style->precision,
                  100 * (double)change / fabs((double)whole));
}
