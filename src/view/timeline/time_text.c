#include "prowl/view/timeline/time_text.h"

#include "prowl/view/format.h"

#include <inttypes.h>
#include <math.h>

enum { PLACES_IN_SPAN = 1000 };

struct window result_span(const struct result *result) {
    struct window window = result->selection.window;
    int64_t end = result->profile->duration;
    return (struct window){CLAMP(window.from, 0, end), CLAMP(window.to, 0, end)};
}

void format_moment(struct text *out, int64_t nanoseconds, struct window span) {
    static const char *const units[] = {"ns", "us", "ms", "s"};
    size_t unit = 0;
    int64_t whole = 1;
    for (; unit + 1 < COUNT_OF(units) && span.to >= whole * 1000; unit++)
        whole *= 1000;
    int decimals = 3 * (int)unit;
    int64_t step = 1;
    for (; decimals > 0 && (double)step * 10 * PLACES_IN_SPAN <= (double)span.to - (double)span.from;
         decimals--)
        step *= 10;
    int64_t time = MAX(nanoseconds, 0), steps = time / step + (2 * (time % step) >= step);
    text_addf(out, "%" PRId64, steps / (whole / step));
    if (decimals)
        text_addf(out, ".%0*" PRId64, decimals, steps % (whole / step));
    text_add(out, units[unit]);
}

void format_brief_moment(struct text *out, int64_t time, struct window span) {
    struct text exact = {0}, rounded = {0};
    format_instant(&exact, time);
    format_moment(&rounded, time, span);
    text_add(out, text_string(exact.length <= rounded.length || time < 0 ? &exact : &rounded));
    text_free(&exact);
    text_free(&rounded);
}

void format_span(struct text *out, struct window span) {
    format_brief_moment(out, span.from, span);
    text_add(out, "..");
    format_brief_moment(out, span.to, span);
}

void format_counter_value(struct text *out, double value, enum counter_unit unit) {
    if (unit == COUNTER_BYTES && fabs(value) < 0x1p62) {
        format_bytes(out, (int64_t)value);
    } else if (unit == COUNTER_KILOHERTZ) {
        text_addf(out, value < 1e6 ? "%.4g MHz" : "%.3g GHz", value / (value < 1e6 ? 1e3 : 1e6));
    } else if (unit == COUNTER_PIXELS && value >= 1e6) {
        text_addf(out, "%.3g Mpx", value / 1e6);
    } else {
        format_real(out, value, 6);
        text_addf(out, "%s%s", unit ? " " : "", unit == COUNTER_PIXELS ? "px" : counter_unit_name(unit));
    }
}
