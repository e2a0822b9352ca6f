// Sizes, odd names and the mouse.
#include "support/screen.h"
#include "support/test.h"

#define SITE "tests/data/screen/site.callgrind"

TEST(a_small_screen_shows_the_focused_pane_alone) {
    struct screen *screen = SCREEN(40, 10, SITE);
    assert_lacks(screen_text(screen), "Callers");
    const char *text = screen_keys(screen, "<Tab>");
    assert_contains(text, "Callers 1/1  render");
    assert_lacks(text, "Functions");
    assert_contains(screen_resize(screen, 80, 24), "Functions");
    screen_close(screen);
}

TEST(every_tab_and_overlay_draws_at_every_small_size) {
    static const char *const places[] = {"1gt", "t",    "2gt", "3gt", "4gt",     "5gt",
                                         "6gt", "1gt?", "qp",  "qe",  "q:s<Tab>"};
    struct screen *screen = SCREEN(80, 24, "tests/data/qml/gallery-creator.qzt");
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        screen_resize(screen, 80, 24);
        screen_keys(screen, places[i]);
        for (int width = 1; width < 70; width += 1 + width / 3) {
            for (int height = 1; height < 20; height += 1 + height / 6) {
                struct span rest = span_of(screen_resize(screen, width, height));
                for (int y = 0; y < height; y++)
                    assert_in_range(visible_width(span_take_line(&rest)), 0, width);
                assert_int_equal(rest.length, 0);
            }
        }
    }
    screen_close(screen);
}

TEST(panes_can_be_zoomed_and_resized) {
    struct screen *screen = SCREEN(80, 24, SITE);
    struct mouse callers = screen_find(screen, "Callers"), source = screen_find(screen, "Source");
    screen_keys(screen, "5<C-w>>2<C-w>-");
    assert_int_equal(screen_find(screen, "Callers").x, callers.x + 5);
    assert_int_equal(screen_find(screen, "Source").y, source.y - 2);
    assert_lacks(screen_keys(screen, "<C-w>o"), "Callers");
    screen_keys(screen, "<C-w>=");
    assert_int_equal(screen_find(screen, "Callers").x, callers.x);
    screen_close(screen);
}

TEST(wide_and_combining_characters_line_up_and_controls_stay_visible) {
    const char *path = scratch_file("odd", "描画する 4\ncafe\xcc\x81 3\nred\033[31m 2\nbad\xff 1\n");
    struct screen *screen = SCREEN(80, 24, path);
    int divider = screen_find(screen, "┬").x;
    for (int y = 2; y < 7; y++) {
        const char *line = screen_line(screen, y);
        assert_int_equal(visible_width(span_between(line, strstr(line, "│"))), divider);
    }
    assert_contains(screen_text(screen), "red\\x1b[31m");
    assert_contains(screen_text(screen), "bad\\xff");
    for (const char *at = screen_keys(screen, ":set ascii<Enter>"); *at; at++)
        assert_true(*at == '\n' || (*at >= ' ' && *at <= '~'));
    screen_close(screen);
}

static void assert_rows_differ(struct screen *screen, int first, int count) {
    for (int a = first; a < first + count; a++)
        for (int b = first; b < a; b++)
            assert_string_not_equal(screen_line(screen, a), screen_line(screen, b));
}

TEST(two_rows_never_look_alike) {
    const char *long_name =
        "a_namespace_with_a_long_name::%s::and_a_class_between_them::%s::the_same_long_ending 1\n";
    struct text stacks = {0};
    for (int i = 0; i < 4; i++)
        text_addf(&stacks, long_name, i / 2 ? "left" : "right", i % 2 ? "up" : "down");
    struct screen *screen = SCREEN(40, 10, scratch_file("alike", stacks.data));
    assert_rows_differ(screen, 3, 4);
    screen_close(screen);
    text_free(&stacks);

    screen = SCREEN(
        40, 10,
        scratch_file("namesakes", "events: Ir\nfl=a/util.c\nfn=init\n1 5\nfl=b/util.c\nfn=init\n1 5\n"));
    assert_contains(screen_text(screen), "init a/util.c");
    assert_contains(screen_text(screen), "init b/util.c");
    screen_close(screen);
}

TEST(a_long_name_scrolls_sideways_and_is_whole_in_the_status_line) {
    const char *name = "std::vector<std::pair<int, std::string>>::push_back(value_type const&)";
    struct screen *screen = SCREEN(80, 24, scratch_file("long", formatted("%s 1\n", name)));
    assert_contains(screen_cursor(screen), "…");
    assert_contains(screen_line(screen, -1), name);
    screen_keys(screen, "$");
    assert_contains(screen_cursor(screen), "(value_type const&)");
    screen_close(screen);
}

static const char *click(struct screen *screen, enum mouse_kind kind, const char *text) {
    struct mouse place = screen_find(screen, text);
    screen_mouse(screen, kind, place.x, place.y);
    return screen_mouse(screen, MOUSE_RELEASE, place.x, place.y);
}

TEST(the_mouse_picks_rows_columns_and_tabs) {
    struct screen *screen = SCREEN(80, 24, SITE);
    assert_contains(click(screen, MOUSE_PRESS, "parse"), "Functions 3/4");
    click(screen, MOUSE_DOUBLE, "main");
    assert_contains(screen_emphasised(screen, STYLE_CHOSEN), "main");
    assert_contains(click(screen, MOUSE_PRESS, "Function  "), "Function▴");
    assert_contains(click(screen, MOUSE_PRESS, "Summary"), "─ Summary");
    screen_keys(screen, ":set nomouse<Enter>");
    assert_contains(click(screen, MOUSE_PRESS, "Calls"), "─ Summary");
    screen_close(screen);
}

TEST(the_wheel_scrolls_and_dividers_can_be_dragged) {
    struct screen *screen = SCREEN(80, 24, "tests/data/callgrind/cycles.callgrind");
    assert_contains(screen_mouse(screen, MOUSE_WHEEL_DOWN, 10, 5), "Functions 4/");
    screen_mouse(screen, MOUSE_PRESS, screen_find(screen, "┬").x, 4);
    screen_mouse(screen, MOUSE_DRAG, 30, 5);
    screen_mouse(screen, MOUSE_RELEASE, 30, 5);
    assert_int_equal(screen_find(screen, "┬").x, 30);
    screen_mouse(screen, MOUSE_PRESS, 70, screen_find(screen, "Source").y);
    screen_mouse(screen, MOUSE_DRAG, 70, 18);
    assert_int_equal(screen_find(screen, "Source").y, 18);
    screen_close(screen);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_small_screen_shows_the_focused_pane_alone),
        cmocka_unit_test(every_tab_and_overlay_draws_at_every_small_size),
        cmocka_unit_test(panes_can_be_zoomed_and_resized),
        cmocka_unit_test(wide_and_combining_characters_line_up_and_controls_stay_visible),
        cmocka_unit_test(two_rows_never_look_alike),
        cmocka_unit_test(a_long_name_scrolls_sideways_and_is_whole_in_the_status_line),
        cmocka_unit_test(the_mouse_picks_rows_columns_and_tabs),
        cmocka_unit_test(the_wheel_scrolls_and_dividers_can_be_dragged),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
