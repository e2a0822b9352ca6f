// Costs of the shown event outside a table, as in pictures.
#ifndef PROWL_VIEW_FIGURES_H
#define PROWL_VIEW_FIGURES_H

#include "prowl/view/format.h"

// A cost as the style asks: a share of the total, an amount or both.
void format_figure(struct text *out, const struct analysis *analysis, int64_t cost,
                   const struct text_style *style);

// Likewise for a change, which has a sign and is a share of the baseline's total.
void format_change(struct text *out, const struct analysis *analysis, int64_t change,
                   const struct text_style *style);

#endif
