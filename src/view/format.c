// Numbers as people read them.
#include "prowl/view/format.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

static uint64_t magnitude(int64_t value) {
    return value < 0 ? 0 - (uint64_t)value : (uint64_t)value;
}

void format_count(struct text *out, int64_t count) {
    char digits[24];
    int length = snprintf(digits, sizeof digits, "%" PRIu64, magnitude(count));
    text_add(out, count < 0 ? "-" : "");
    for (int i = 0; i < length; i++) {
        if (i > 0 && (length - i) % 3 == 0)
            text_add_char(out, ',');
        text_add_char(out, digits[i]);
    }
}

void format_calls(struct text *out, int64_t calls) {
    format_count(out, calls);
    text_add(out, calls == 1 ? " call" : " calls");
}

void format_real(struct text *out, double value, int digits) {
    if (fabs(value) < 1e18 && value == trunc(value))
        format_count(out, (int64_t)value);
    else
        text_addf(out, "%.*g", digits, value);
}

// Three significant digits, in the largest unit that leaves a whole part.
static void format_scaled(struct text *out, double value, double step, const char *const *units,
                          size_t count) {
    size_t unit = 0;
    for (; unit + 1 < count && fabs(value) >= 999.5; unit++)
        value /= step;
    int decimals = unit == 0 ? 0 : (fabs(value) < 9.995) + (fabs(value) < 99.95);
    text_addf(out, "%.*f %s", decimals, value, units[unit]);
}

static void format_nanoseconds(struct text *out, double nanoseconds, enum charset charset) {
    const char *const units[] = {"ns", charset == CHARSET_ASCII ? "us" : "µs", "ms", "s"};
    format_scaled(out, nanoseconds, 1000, units, COUNT_OF(units));
}

void format_time(struct text *out, int64_t nanoseconds, enum charset charset) {
    format_nanoseconds(out, (double)nanoseconds, charset);
}

void format_instant(struct text *out, int64_t nanoseconds) {
    static const char *const units[] = {"ns", "us", "ms", "s"};
    uint64_t size = magnitude(nanoseconds), step = 1;
    size_t unit = 0;
    for (; unit + 1 < COUNT_OF(units) && (size >= step * 1000 || size == 0); unit++)
        step *= 1000;
    text_addf(out, "%s%" PRIu64, nanoseconds < 0 ? "-" : "", size / step);
    text_add(out, size % step ? "." : "");
    for (size %= step; size; size %= step) {
        step /= 10;
        text_add_char(out, (char)('0' + size / step));
    }
    text_add(out, units[unit]);
}

void format_bytes(struct text *out, int64_t bytes) {
    static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB", "PiB"};
    format_scaled(out, (double)bytes, 1024, units, COUNT_OF(units));
}

void format_cost(struct text *out, int64_t cost, const struct event *event, enum charset charset) {
    int64_t step = event_nanoseconds(event);
    if (step && cost)
        format_nanoseconds(out, (double)cost * (double)step, charset);
    else if (strcmp(event->unit, "bytes") == 0 && cost)
        format_bytes(out, cost);
    else
        format_count(out, cost);
}

void format_percent(struct text *out, int64_t part, int64_t whole, int precision) {
    if (whole == 0) {
        text_add(out, "-");
        return;
    }
    double percent = 100 * (double)part / (double)whole, least = pow(10, -precision);
    if (part != 0 && fabs(percent) < least / 2)
        text_addf(out, "%s%.*f%%", percent < 0 ? ">-" : "<", precision, least);
    else
        text_addf(out, "%s%.*f%%", whole > 0 && part > whole ? "!" : "", precision, part ? percent : 0);
}

// Unlike a cost, a change may well pass 100%.
void format_change_percent(struct text *out, int64_t change, int64_t whole, int precision) {
    if (change == 0 || whole == 0)
        text_add(out, change ? "-" : "0");
    else
        text_addf(out, "%+.*f%%", precision, 100 * (double)change / fabs((double)whole));
}

void format_progress(struct text *out, uint64_t done, uint64_t total, int64_t elapsed_nanoseconds,
                     size_t width) {
    enum { WIDEST_BAR = 30, FIGURES_WIDTH = 36 };
    size_t start = out->length;
    double rate = (double)done * 1e9 / (double)MAX(elapsed_nanoseconds, 1);
    if (total) {
        double share = (double)MIN(done, total) / (double)total;
        size_t bar = width > FIGURES_WIDTH ? MIN(width - FIGURES_WIDTH, WIDEST_BAR) : 0;
        size_t filled = (size_t)(share * (double)bar);
        text_add(out, bar ? "[" : "");
        text_add_repeated(out, "#", filled);
        text_add_repeated(out, " ", bar - filled);
        text_addf(out, "%s%3.0f%%", bar ? "] " : "", floor(100 * share));
    } else {
        format_bytes(out, (int64_t)done);
    }
    text_add(out, "  ");
    format_bytes(out, (int64_t)fmin(rate, 1e18));
    text_add(out, "/s");
    if (done && total > done)
        text_addf(out, "  %.0f s left", ceil((double)(total - done) / rate));
    text_truncate(out, start + width);
}

void page_add_field(struct text *page, const char *label, const char *raw) {
    enum { LABEL_WIDTH = 10 };
    if (!*raw)
        return;
    text_addf(page, "%-*s  ", LABEL_WIDTH, label);
    visible_add(page, span_of(raw), CHARSET_UTF8);
    text_add_char(page, '\n');
}
