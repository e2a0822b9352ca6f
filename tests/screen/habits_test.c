// What vim users try unasked, and what the first screen gives its room to.
#include "support/screen.h"
#include "support/test.h"

#define SITE "tests/data/screen/site.callgrind"

static const char *many(void) {
    struct text stacks = {0};
    for (int row = 1; row <= 99; row++)
        text_addf(&stacks, "main;f%02d %d\n", row, 200 - row);
    const char *path = scratch_file("many", stacks.data);
    text_free(&stacks);
    return path;
}

TEST(zt_and_zb_scroll_the_row_to_an_edge) {
    struct screen *screen = SCREEN(100, 24, many());
    screen_keys(screen, "<C-w>o50Gzt");
    assert_contains(screen_line(screen, 3), "f50");
    screen_keys(screen, "zb");
    assert_contains(screen_line(screen, -2), "f50");
    screen_keys(screen, ":$<Enter>");
    assert_contains(screen_cursor(screen), "main");
    screen_close(screen);
}

TEST(braces_go_by_sections_and_blank_lines) {
    struct screen *screen = SCREEN(100, 30, "-c", "tab summary", SITE);
    screen_keys(screen, "}}");
    assert_contains(screen_cursor(screen), "Hot path");
    screen_keys(screen, "{");
    assert_contains(screen_cursor(screen), "Self");
    screen_keys(screen, "?}j");
    assert_contains(screen_cursor(screen), "Reading the numbers");
    screen_close(screen);
}

TEST(gd_goes_to_the_source_of_any_name) {
    struct screen *screen = SCREEN(100, 30, "-f", "main", SITE);
    screen_keys(screen, "<Tab><Tab>j<C-]>");
    assert_contains(screen_cursor(screen), "scan_words();");
    screen_keys(screen, "jgd");
    assert_contains(screen_cursor(screen), "search_heap(size)");
    screen_close(screen);
}

TEST(a_star_searches_for_the_name_and_going_back_undoes_a_search) {
    struct screen *screen =
        SCREEN(100, 24, scratch_file("stars", "a;get[0] 9\na;other 5\na;forget[0] 2\na;map::get[0] 1\n"));
    screen_keys(screen, "*");
    assert_contains(screen_cursor(screen), "map::get[0]");
    screen_keys(screen, "/oth<Enter><C-o>");
    assert_contains(screen_cursor(screen), "map::get[0]");
    assert_contains(screen_emphasised(screen, STYLE_MATCH), "other");
    screen_keys(screen, ":noh<Enter>");
    assert_string_equal(screen_emphasised(screen, STYLE_MATCH), "");
    screen_close(screen);
}

TEST(a_search_that_is_no_expression_is_taken_literally) {
    struct screen *screen = SCREEN(100, 24, scratch_file("index", "a;other 5\na;map::operator[] 1\n"));
    screen_keys(screen, "/operator[]<Enter>");
    assert_contains(screen_cursor(screen), "map::operator[]");
    assert_contains(screen_keys(screen, "/a{32767}{32767}<Enter>"), "is too large");
    screen_close(screen);
}

TEST(what_was_undone_can_be_redone) {
    struct screen *screen = SCREEN(100, 24, SITE);
    assert_lacks(screen_keys(screen, "xu"), "hide");
    assert_contains(screen_keys(screen, "<C-r>"), "hide ^render$");
    assert_contains(screen_keys(screen, "<C-r>"), "nothing to redo");
    screen_close(screen);
}

TEST(commands_open_a_file_a_tab_and_the_help_at_a_word) {
    struct screen *screen = SCREEN(100, 24, SITE);
    assert_contains(screen_keys(screen, "x:e no-such-file<Enter>"), "no-such-file");
    assert_contains(screen_line(screen, 0), "site.callgrind");
    assert_lacks(screen_keys(screen, formatted(":e %s<Enter>", many())), "hide");
    assert_contains(screen_cursor(screen), "f01");
    assert_contains(screen_keys(screen, "R:tabnext<Enter>"), "Tree  top-down");
    assert_contains(screen_line(screen, 0), "many");
    assert_contains(screen_keys(screen, ":e tests/data/traces/preempt.ftrace<Enter>"), "Waits 3");
    screen_keys(screen, ":help unbind<Enter>");
    assert_contains(screen_cursor(screen), "take a binding away");
    assert_contains(screen_keys(screen, "qZ~"), "? lists the keys");
    screen_keys(screen, ":x<Enter>");
    assert_true(screen->explorer->effects.quit);
    screen_close(screen);
}

TEST(a_copied_row_is_no_formula) {
    struct screen *screen = SCREEN(100, 24, scratch_file("formula", "main;=SUM(A1) 5\n"));
    screen_keys(screen, "vy");
    assert_contains(screen->explorer->effects.copy, "\t'=SUM(A1)");
    screen_close(screen);
}

TEST(a_label_is_picked_and_split_by_with_a_key_or_two) {
    static const char samples[] =
        "cc1 11 1.0: 30 cycles:\n\t1 parse (/cc1)\n\nld 12 1.1: 25 cycles:\n\t1 link (/ld)\n\n"
        "cc1 13 1.2: 45 cycles:\n\t2 emit (/cc1)\n\n";
    struct screen *screen = SCREEN(120, 30, "--absolute", scratch_file("build", samples));
    screen_keys(screen, "T/cc1<Enter>");
    assert_contains(screen_cursor(screen), "75");
    assert_contains(screen_keys(screen, "<Enter>"), "comm=cc1");
    assert_contains(screen_line(screen, 0), "cycles 75 ");
    assert_contains(screen_keys(screen, "uT/cc1<Enter>b"), "comm ld");
    assert_contains(screen_line(screen, 0), "cycles 100 ");
    assert_lacks(screen_keys(screen, "u"), "comm ld");
    screen_close(screen);
}

TEST(panes_with_nothing_to_show_give_up_their_rows) {
    struct screen *screen = SCREEN(80, 24, many());
    assert_contains(screen_line(screen, -3), "Source");
    assert_contains(screen_line(screen, -5), "Callees 0");
    screen_keys(screen, "<Enter>");
    assert_lacks(screen_line(screen, -3), "Source");
    screen_close(screen);
}

TEST(a_function_without_source_shows_the_line_that_calls_it) {
    struct screen *screen = SCREEN(80, 24, "--map-path=/opt/demo/src=tests/data/callgrind/src",
                                   "tests/data/callgrind/default.callgrind");
    assert_contains(screen_cursor(screen), "54,070  __strcmp_avx2");
    assert_contains(screen_text(screen), "called from insert, words.c:36");
    screen_keys(screen, "<Enter>");
    assert_contains(screen_cursor(screen), "strcmp(e->word, word)");
    assert_contains(screen_keys(screen, "K"), "strcmp-avx2.S");
    screen_close(screen);
}

TEST(the_summary_fills_its_screen) {
    struct screen *screen = SCREEN(100, 14, "-c", "tab summary", many());
    assert_lacks(screen_text(screen), "f12");
    assert_contains(screen_line(screen, -2), "f10");
    assert_contains(screen_resize(screen, 100, 40), "f12");
    screen_close(screen);
}

TEST(help_opens_at_an_entry_and_q_closes_only_the_help) {
    struct screen *screen = SCREEN(100, 24, many());
    screen_keys(screen, ":help u<Enter>");
    assert_contains(screen_cursor(screen), "undo");
    screen_keys(screen, ":q<Enter>:help :write<Enter>");
    assert_contains(screen_cursor(screen), "write FILE");
    screen_keys(screen, ":q<Enter>:help waits<Enter>");
    assert_contains(screen_cursor(screen), "waits");
    assert_contains(screen_keys(screen, ":q<Enter>:tabnext 3<Enter>"), "─ Flame");
    assert_false(screen->explorer->effects.quit);
    screen_keys(screen, ":q<Enter>");
    assert_true(screen->explorer->effects.quit);
    screen_close(screen);
}

TEST(a_hidden_function_is_named_as_it_reads) {
    struct screen *screen =
        SCREEN(80, 24, scratch_file("long", "main;ns::Grid::at(unsigned long, unsigned long) const 5\n"));
    screen_keys(screen, "x");
    assert_contains(screen_line(screen, -1), "hide ns::Grid::at (u undoes)");
    screen_close(screen);
}

TEST(another_file_must_compare_with_the_baseline_and_a_heap_opens_in_bytes) {
    struct screen *screen = SCREEN(100, 24, "--base", SITE, SITE);
    assert_contains(screen_keys(screen, formatted(":e %s<Enter>", many())), "no event in common");
    assert_contains(screen_line(screen, 0), "site.callgrind");
    screen_close(screen);
    screen = SCREEN(100, 24, SITE);
    screen_keys(screen, ":e tests/data/heap/cache.heaptrack.zst<Enter>");
    assert_contains(screen_cursor(screen), "684 KiB");
    screen_close(screen);
}

TEST(a_function_that_is_gone_shows_the_line_that_called_it) {
    struct screen *screen = SCREEN(100, 24, "--map-path=/opt/demo/src=tests/data/callgrind/src", "--base",
                                   "tests/data/callgrind/default.callgrind",
                                   "tests/data/callgrind/cpp.callgrind", "-f", "__strcmp_avx2");
    assert_contains(screen_text(screen), "called from insert, words.c:36");
    screen_close(screen);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(zt_and_zb_scroll_the_row_to_an_edge),
        cmocka_unit_test(braces_go_by_sections_and_blank_lines),
        cmocka_unit_test(gd_goes_to_the_source_of_any_name),
        cmocka_unit_test(a_star_searches_for_the_name_and_going_back_undoes_a_search),
        cmocka_unit_test(a_search_that_is_no_expression_is_taken_literally),
        cmocka_unit_test(what_was_undone_can_be_redone),
        cmocka_unit_test(commands_open_a_file_a_tab_and_the_help_at_a_word),
        cmocka_unit_test(a_copied_row_is_no_formula),
        cmocka_unit_test(a_label_is_picked_and_split_by_with_a_key_or_two),
        cmocka_unit_test(panes_with_nothing_to_show_give_up_their_rows),
        cmocka_unit_test(a_function_without_source_shows_the_line_that_calls_it),
        cmocka_unit_test(the_summary_fills_its_screen),
        cmocka_unit_test(help_opens_at_an_entry_and_q_closes_only_the_help),
        cmocka_unit_test(a_hidden_function_is_named_as_it_reads),
        cmocka_unit_test(another_file_must_compare_with_the_baseline_and_a_heap_opens_in_bytes),
        cmocka_unit_test(a_function_that_is_gone_shows_the_line_that_called_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
