#include "prowl/view/pictures/viewport.h"

#include "prowl/base/checked.h"

// The first of 1, 2, 5, 10, 20… that is at least `least`; INT64_MAX if there is none.
static int64_t round_number_from(int64_t least) {
    static const int64_t digits[] = {1, 2, 5};
    for (int64_t power = 1;; power *= 10) {
        for (size_t i = 0; i < COUNT_OF(digits); i++)
            if (digits[i] * power >= least)
                return digits[i] * power;
        if (power > INT64_MAX / 10)
            return INT64_MAX;
    }
}

// The last of that series that is at most `most`; 1 if there is none.
static int64_t round_number_up_to(int64_t most) {
    int64_t number = 1;
    for (int64_t next; (next = round_number_from(number + 1)) <= most;)
        number = next;
    return number;
}

// The step, of two significant digits, at which both ends of `length` fit in `columns`.
static int64_t step_for(int64_t length, int columns) {
    int64_t below = length / columns, power = 1;
    for (; below >= 100; below /= 10)
        power *= 10;
    bool overflow = false;
    return checked_multiply(below + 1, power, &overflow);
}

static int64_t whole_step(const struct viewport *viewport) {
    return step_for(viewport->duration, viewport->scale.columns);
}

// Puts `time` in a column, as far as the ends of the trace allow.
static void place(struct viewport *viewport, int64_t time, int64_t column) {
    struct time_scale *scale = &viewport->scale;
    int64_t last_first = viewport->duration / scale->step - (scale->columns - 1);
    scale->from = CLAMP(time / scale->step - column, 0, last_first) * scale->step;
}

static void set_step(struct viewport *viewport, int64_t step) {
    viewport->zoomed = step < whole_step(viewport);
    viewport->scale.step = viewport->zoomed ? step : whole_step(viewport);
}

void viewport_lay_out(struct viewport *viewport, int64_t duration, int columns) {
    bool follows = viewport->zoomed && duration > viewport->duration && !viewport->selecting &&
                   scale_column(viewport->scale, viewport->duration) < viewport->scale.columns;
    viewport->duration = MAX(duration, 0);
    if (follows)
        viewport_pan(viewport, duration / viewport->scale.step - viewport->scale.from / viewport->scale.step -
                                   (viewport->scale.columns - 1));
    viewport->scale.columns = MAX(columns, 1);
    set_step(viewport, viewport->zoomed ? viewport->scale.step : INT64_MAX);
    place(viewport, viewport->scale.from, 0);
    viewport_go(viewport, viewport->cursor);
}

int viewport_cursor_column(const struct viewport *viewport) {
    return scale_column(viewport->scale, viewport->cursor);
}

struct window viewport_cursor_span(const struct viewport *viewport) {
    return scale_span(viewport->scale, viewport_cursor_column(viewport));
}

void viewport_go(struct viewport *viewport, int64_t time) {
    viewport->cursor = CLAMP(time, 0, viewport->duration);
    int column = viewport_cursor_column(viewport);
    if (column < 0 || column == viewport->scale.columns)
        place(viewport, viewport->cursor, viewport->scale.columns / 2);
}

static void shift_cursor(struct viewport *viewport, int64_t columns) {
    int64_t time = scale_time((struct time_scale){viewport->cursor, viewport->scale.step, 0}, columns);
    viewport->cursor = CLAMP(time, 0, viewport->duration);
}

void viewport_move(struct viewport *viewport, int64_t columns) {
    shift_cursor(viewport, columns);
    int column = viewport_cursor_column(viewport);
    place(viewport, viewport->cursor, CLAMP(column, 0, viewport->scale.columns - 1));
}

void viewport_pan(struct viewport *viewport, int64_t columns) {
    int column = viewport_cursor_column(viewport);
    shift_cursor(viewport, columns);
    place(viewport, viewport->cursor, column);
}

void viewport_zoom(struct viewport *viewport, int64_t steps) {
    int column = viewport_cursor_column(viewport);
    for (; steps > 0 && viewport->scale.step > 1; steps--)
        set_step(viewport, round_number_up_to(viewport->scale.step - viewport->scale.step / 3 - 1));
    for (; steps < 0 && viewport->zoomed; steps++)
        set_step(viewport, round_number_from(checked_share(viewport->scale.step, 3, 2)));
    place(viewport, viewport->cursor, column);
}

void viewport_fit(struct viewport *viewport, struct window span) {
    span.from = CLAMP(span.from, 0, viewport->duration);
    span.to = CLAMP(span.to, span.from, viewport->duration);
    int columns = viewport->scale.columns;
    set_step(viewport, step_for(span.to - span.from, columns - columns / 8));
    place(viewport, span.from + (span.to - span.from) / 2, columns / 2);
    viewport_go(viewport, CLAMP(viewport->cursor, span.from, span.to - 1));
}

void viewport_toggle_fit(struct viewport *viewport, struct window span) {
    struct time_scale before = viewport->scale;
    viewport_fit(viewport, span);
    if (viewport->scale.from == before.from && viewport->scale.step == before.step)
        viewport_zoom(viewport, INT64_MIN);
}

void viewport_select(struct viewport *viewport) {
    viewport->selecting = true;
    viewport->anchor = viewport_cursor_span(viewport);
}

struct window viewport_selection(const struct viewport *viewport) {
    struct window span = viewport_cursor_span(viewport);
    return (struct window){MIN(span.from, viewport->anchor.from), MAX(span.to, viewport->anchor.to)};
}

int64_t viewport_tick(const struct viewport *viewport, int columns) {
    bool overflow = false;
    return round_number_from(checked_multiply(viewport->scale.step, columns, &overflow));
}
