// Numbers, names and cells as people read them. Output is safe for a terminal.
#ifndef PROWL_VIEW_FORMAT_H
#define PROWL_VIEW_FORMAT_H

#include "prowl/base/visible.h"
#include "prowl/view/table.h"

enum cost_style {
    COST_PERCENT,
    COST_ABSOLUTE,
    COST_BOTH, // "1,204 41.2%"
};

enum { MOST_DECIMALS = 6 };

struct text_style {
    enum cost_style costs;
    int precision; // decimals of a percentage
    enum charset charset;
};

// "1,204"
void format_count(struct text *out, int64_t count);
// "1 call", "1,204 calls"
void format_calls(struct text *out, int64_t calls);
// A whole number as a count, and any other with that many significant digits.
void format_real(struct text *out, double value, int digits);
// "1.84 s", "312 µs"
void format_time(struct text *out, int64_t nanoseconds, enum charset charset);
// A moment, with all the digits it has: "1.369086s". A window takes it back.
void format_instant(struct text *out, int64_t nanoseconds);
// "12.3 MiB"
void format_bytes(struct text *out, int64_t bytes);
// In the event's unit: a time, bytes or a count.
void format_cost(struct text *out, int64_t cost, const struct event *event, enum charset charset);
// "41.2%"; "<0.1%" rather than a false zero; "!" in front above 100%; "-" if `whole` is 0.
void format_percent(struct text *out, int64_t part, int64_t whole, int precision);

// "+141.2%"; "0" for no change; "-" if `whole` is 0.
void format_change_percent(struct text *out, int64_t change, int64_t whole, int precision);
// "[####    ] 41%  312 MiB/s  8 s left" in at most `width` columns; `total` may be 0.
void format_progress(struct text *out, uint64_t done, uint64_t total, int64_t elapsed_nanoseconds,
                     size_t width);

// A cost of the shown event as the style asks: a share of the total, an amount or both.
void format_figure(struct text *out, const struct result *result, int64_t cost,
                   const struct text_style *style);

// Likewise for a change, which has a sign and is a share of the baseline's total.
void format_change(struct text *out, const struct result *result, int64_t change,
                   const struct text_style *style);
// "Ir 3,312,926", with the baseline's total when comparing and the active parts if some are off; raw.
void format_totals(struct text *out, const struct result *result, const struct text_style *style);

// The window, filters and switches in force, such as "window 0.4 s..1.1 s  hide malloc"; raw.
void format_selection(struct text *out, const struct result *result);

// A whole cell, not indented or shortened.
void format_cell(struct text *out, struct table *table, size_t row, size_t column,
                 const struct text_style *style);
// A column's title; a second event's column is named after that event.
void format_title(struct text *out, const struct table *table, size_t column, enum charset charset);
// The share of its whole that a cost cell is, for bars and heat; negative for a fall.
double cell_share(struct table *table, size_t row, size_t column);

// Appends a line of a label and a value, unless that is empty.
void page_add_field(struct text *page, const char *label, const char *raw);

#endif
