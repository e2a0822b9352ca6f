#include "support/screen.h"
#include "support/test.h"
#include "support/traces.h"

// At 64 columns the frames trace has 20 ms to a column.
enum { WIDTH = 64, GUTTER = 13, LOAD = 1, SELECTED, AXIS };

static const char *three_dumps(void) {
    return scratch_file("dumps.callgrind", "# callgrind format\n"
                                           "part: 1\ndesc: Trigger: start\nevents: Ir\nfn=load\n1 200\n\n"
                                           "part: 2\ndesc: Trigger: middle\nevents: Ir\nfn=sort\n1 500\n\n"
                                           "part: 3\ndesc: Trigger: end\nevents: Ir\nfn=save\n1 300\n");
}

TEST(the_strip_shows_the_load_and_where_the_selected_function_runs) {
    struct screen *screen = SCREEN(WIDTH, 24, "--function=layout", frames_trace());
    assert_string_equal(screen_line(screen, LOAD),
                        " ui (1)      ██████████     ███       ███████████████▄    █████");
    assert_string_equal(screen_line(screen, SELECTED), " selected     ━━━━                     ━━━━━━━━━");
    assert_string_equal(screen_line(screen, AXIS),
                        " 20.0 ms/col ├0s───────├200ms────├400ms────├600ms────├800ms─────");
    screen_close(screen);
}

TEST(a_window_from_the_strip_narrows_every_pane) {
    struct screen *screen = SCREEN(WIDTH, 24, "--absolute", frames_trace());
    screen_keys(screen, "t35lv4l");
    assert_contains(screen_line(screen, -1), "700ms..800ms: time 100 ms");
    const char *text = screen_keys(screen, "<Enter>");
    assert_contains(screen_line(screen, AXIS), "[━━━]");
    assert_contains(text, "Functions 1/2");
    assert_contains(text, "90.0 ms");
    assert_lacks(text, "layout");
    assert_contains(screen_keys(screen, "t<Esc>"), "layout");
    assert_lacks(screen_line(screen, AXIS), "[");
    screen_close(screen);
}

TEST(zooming_keeps_the_cursor_and_makes_finer_windows) {
    struct screen *screen = SCREEN(WIDTH, 24, frames_trace());
    screen_keys(screen, "t25l4+");
    assert_contains(screen_line(screen, -1), "500ms..501ms");
    screen_keys(screen, "9-");
    assert_contains(screen_line(screen, -1), "500ms..520ms");
    screen_close(screen);
}

TEST(dragging_makes_a_window_and_a_click_does_not) {
    struct screen *screen = SCREEN(WIDTH, 24, frames_trace());
    screen_mouse(screen, MOUSE_PRESS, GUTTER + 3, LOAD);
    screen_mouse(screen, MOUSE_RELEASE, GUTTER + 3, LOAD);
    assert_true(window_is_all(screen->explorer->result->selection.window));
    screen_mouse(screen, MOUSE_PRESS, GUTTER + 9, LOAD);
    screen_mouse(screen, MOUSE_DRAG, 0, 10);
    screen_mouse(screen, MOUSE_RELEASE, 0, 10);
    assert_int_equal(screen->explorer->result->selection.window.from, 0);
    assert_int_equal(screen->explorer->result->selection.window.to, 200000000);
    screen_close(screen);
}

TEST(the_strip_follows_the_event_and_finds_its_peak) {
    struct screen *screen = SCREEN(80, 24, "tests/data/qml/dashboard-creator.qzt");
    const char *time = screen_line(screen, LOAD);
    screen_keys(screen, ":event memory<Enter>tgh");
    assert_string_not_equal(screen_line(screen, LOAD), time);
    assert_contains(screen_line(screen, -1), "KiB");
    screen_close(screen);
}

TEST(a_trace_without_functions_shows_its_cpus) {
    struct screen *screen = SCREEN(WIDTH, 24, scheduler_trace());
    screen_keys(screen, "1gttgh");
    assert_contains(screen_line(screen, LOAD), "2 CPUs");
    assert_contains(screen_line(screen, -1), "10ms..12ms: running 4.00 ms");
    screen_close(screen);
}

TEST(dumps_are_as_wide_as_their_cost_and_can_be_toggled_and_windowed) {
    struct screen *screen = SCREEN(63, 24, three_dumps());
    screen->explorer->canvas.coloured = false;
    screen_keys(screen, "tl");
    assert_string_equal(screen_line(screen, 1),
                        " Parts       [1 start─][2 middle───────────────][3 end────────]");
    assert_contains(screen_line(screen, -1), "50.0% in part 2 middle");
    assert_lacks(screen_keys(screen, "<Space>"), "sort");
    assert_contains(screen_line(screen, 1), "]░2 middle░░░░░░░░░░░░░░░░[");
    const char *text = screen_keys(screen, "vl<Enter>");
    assert_contains(text, "sort");
    assert_contains(text, "save");
    assert_lacks(text, "load");
    assert_contains(screen_keys(screen, "t<Esc>"), "load");
    screen_close(screen);
}

TEST(one_part_without_a_clock_has_no_strip) {
    struct screen *screen = SCREEN(80, 24, "tests/data/stacks/shop.folded");
    assert_contains(screen_line(screen, 1), "Functions");
    screen_close(screen);
}

TEST(the_strip_says_that_filters_leave_it_alone) {
    struct screen *screen = SCREEN(WIDTH, 24, frames_trace());
    assert_lacks(screen_keys(screen, ":hide paint<Enter>"), "unfiltered");
    screen_keys(screen, ":focus layout<Enter>");
    assert_contains(screen_line(screen, AXIS), "unfiltered");
    assert_lacks(screen_keys(screen, "u"), "unfiltered");
    screen_close(screen);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_strip_shows_the_load_and_where_the_selected_function_runs),
        cmocka_unit_test(a_window_from_the_strip_narrows_every_pane),
        cmocka_unit_test(zooming_keeps_the_cursor_and_makes_finer_windows),
        cmocka_unit_test(dragging_makes_a_window_and_a_click_does_not),
        cmocka_unit_test(the_strip_follows_the_event_and_finds_its_peak),
        cmocka_unit_test(a_trace_without_functions_shows_its_cpus),
        cmocka_unit_test(dumps_are_as_wide_as_their_cost_and_can_be_toggled_and_windowed),
        cmocka_unit_test(one_part_without_a_clock_has_no_strip),
        cmocka_unit_test(the_strip_says_that_filters_leave_it_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
