#include "prowl/base/limits.h"
#include "prowl/view/pictures/viewport.h"
#include "support/test.h"

enum { MILLISECOND = 1000000 };

static struct viewport viewport_of(int64_t duration, int columns) {
    struct viewport viewport = {0};
    viewport_lay_out(&viewport, duration, columns);
    return viewport;
}

TEST(the_whole_trace_fits_with_a_round_step) {
    // 1840 ms in 68 columns is 27.06 ms each.
    struct viewport viewport = viewport_of(INT64_C(1840) * MILLISECOND, 68);
    assert_int_equal(viewport.scale.from, 0);
    assert_int_equal(viewport.scale.step, 28 * MILLISECOND);
}

TEST(the_last_instant_is_on_screen) {
    struct viewport viewport = viewport_of(1000, 10);
    viewport_go(&viewport, 1000);
    assert_int_equal(viewport.scale.from, 0);
    assert_int_equal(viewport_cursor_column(&viewport), 9);
}

TEST(zooming_reaches_nanoseconds_and_comes_back_with_the_cursor_in_its_column) {
    struct viewport viewport = viewport_of(INT64_C(3600000) * MILLISECOND, 80);
    viewport_go(&viewport, 1234567890123);
    int column = viewport_cursor_column(&viewport);
    viewport_zoom(&viewport, 1000);
    assert_int_equal(viewport.scale.step, 1);
    assert_int_equal(viewport.scale.from, 1234567890123 - column);
    viewport_zoom(&viewport, -1000);
    assert_false(viewport.zoomed);
    assert_int_equal(viewport.cursor, 1234567890123);
}

TEST(the_longest_trace_zooms_out_in_a_single_column) {
    struct viewport viewport = viewport_of(2 * LIMIT_TIME, 1);
    viewport_fit(&viewport, (struct window){0, 2 * LIMIT_TIME / 10 * 9});
    viewport_zoom(&viewport, -1);
    assert_false(viewport.zoomed);
}

TEST(the_cursor_pushes_the_picture_at_its_edge) {
    struct viewport viewport = viewport_of(999, 10);
    viewport_zoom(&viewport, 1);
    assert_int_equal(viewport.scale.step, 50);
    viewport_move(&viewport, 9);
    assert_int_equal(viewport.scale.from, 0);
    viewport_move(&viewport, 2);
    assert_int_equal(viewport.scale.from, 100);
    viewport_move(&viewport, 1000);
    assert_int_equal(viewport.scale.from, 500);
    assert_int_equal(viewport.cursor, 999);
}

TEST(a_selection_holds_both_of_its_columns_in_either_direction) {
    struct viewport viewport = viewport_of(999, 10);
    viewport_move(&viewport, 5);
    viewport_select(&viewport);
    viewport_move(&viewport, -2);
    assert_int_equal(viewport_selection(&viewport).from, 300);
    assert_int_equal(viewport_selection(&viewport).to, 600);
}

TEST(a_fitted_span_is_wholly_on_screen_and_fills_most_of_it) {
    struct viewport viewport = viewport_of(INT64_C(1000) * MILLISECOND, 64);
    viewport_fit(&viewport, (struct window){500123456, 500163456});
    assert_in_range(scale_column(viewport.scale, 500123456), 1, 8);
    assert_in_range(scale_column(viewport.scale, 500163456), 55, 62);
}

TEST(no_step_leaves_the_cursor_off_screen_at_any_size) {
    const int64_t durations[] = {0, 1, 79, 80, 12345678, LIMIT_TIME, 2 * LIMIT_TIME};
    uint64_t random = 1;
    for (size_t i = 0; i < COUNT_OF(durations); i++) {
        struct viewport viewport = viewport_of(durations[i], 80);
        for (int step = 0; step < 5000; step++) {
            random = hash_mix(random, 1);
            int64_t amount = (int64_t)((random >> 8) % 141) - 70,
                    time = (int64_t)(random >> (1 + random % 61));
            if (random % 6 == 0)
                viewport_lay_out(&viewport, durations[i], (int)amount);
            else if (random % 6 == 1)
                viewport_move(&viewport, amount);
            else if (random % 6 == 2)
                viewport_pan(&viewport, amount);
            else if (random % 6 == 3)
                viewport_zoom(&viewport, amount);
            else if (random % 6 == 4)
                viewport_fit(&viewport, (struct window){time / 2, time});
            else
                viewport_go(&viewport, time);
            assert_in_range(viewport_cursor_column(&viewport), 0, viewport.scale.columns - 1);
        }
    }
}

TEST(a_view_of_the_end_follows_a_growing_trace_and_any_other_stays) {
    struct viewport end = {0}, start = {0};
    viewport_lay_out(&end, 999, 10);
    viewport_zoom(&end, 3);
    start = end;
    viewport_go(&end, 999);
    viewport_lay_out(&end, 1999, 10);
    viewport_lay_out(&start, 1999, 10);
    assert_int_equal(end.scale.step, 10);
    assert_int_equal(end.scale.from, 1900);
    assert_int_equal(end.cursor, 1999);
    assert_int_equal(start.scale.from, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_view_of_the_end_follows_a_growing_trace_and_any_other_stays),
        cmocka_unit_test(the_whole_trace_fits_with_a_round_step),
        cmocka_unit_test(the_last_instant_is_on_screen),
        cmocka_unit_test(zooming_reaches_nanoseconds_and_comes_back_with_the_cursor_in_its_column),
        cmocka_unit_test(the_longest_trace_zooms_out_in_a_single_column),
        cmocka_unit_test(the_cursor_pushes_the_picture_at_its_edge),
        cmocka_unit_test(a_selection_holds_both_of_its_columns_in_either_direction),
        cmocka_unit_test(a_fitted_span_is_wholly_on_screen_and_fills_most_of_it),
        cmocka_unit_test(no_step_leaves_the_cursor_off_screen_at_any_size),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
