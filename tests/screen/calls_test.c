// Finding one's way among functions, callers, callees and source.
#include "support/screen.h"
#include "support/test.h"

#define SITE "tests/data/screen/site.callgrind"
#define CYCLES "tests/data/callgrind/cycles.callgrind"

TEST(the_first_screen_says_where_the_cost_goes) {
    struct screen *screen = SCREEN(80, 20, SITE);
    assert_string_equal(screen_text(screen),
                        " prowl  site.callgrind  Ir 1,000        Calls Tree Flame Timeline Graph Summary\n"
                        "─ Functions 1/4 ─────────────────────────────┬─ Callers 1 ──────────────────────\n"
                        " Self▾    Incl  Calls  Function              │ Incl▾  Calls  Function\n"
                        " 45.0%   60.0%      1  render                │ 60.0%      1  main\n"
                        " 25.0%   25.0%      4  allocate              │\n"
                        " 20.0%   30.0%      1  parse                 │\n"
                        " 10.0%  100.0%      0  main                  ├─ Callees 1 ──────────────────────\n"
                        "                                             │ Incl▾  Calls  Function\n"
                        "                                             │ 15.0%      3  allocate\n"
                        "                                             │\n"
                        "                                             │\n"
                        "─ Source  site.c ────────────────────────────┴──────────────────────────────────\n"
                        "  Self         Incl  Line  Source\n"
                        "                       10  void render(void) {\n"
                        "  5.0% ▎       5.0%    11      clear_page();\n"
                        "                       12      for (int row = 0; row < 3; row++)\n"
                        " 40.0% ██▍    55.0%    13          draw_row(row, allocate(80));\n"
                        "              15.0%                  → 3 calls to allocate\n"
                        "                       14  }\n"
                        " render · site.c · site    s sort  gt tab  / find  Tab pane  Enter open  ? help\n");
    screen_close(screen);
}

TEST(the_other_panes_follow_the_cursor) {
    struct screen *screen = SCREEN(80, 24, SITE);
    const char *text = screen_keys(screen, "j");
    assert_contains(screen_cursor(screen), "allocate");
    assert_contains(text, "Callers 2");
    assert_contains(text, "Callees 0");
    assert_contains(text, "return search_heap(size);");
    screen_close(screen);
}

TEST(a_user_walks_up_to_main_and_back_and_forward_again) {
    struct screen *screen = SCREEN(80, 24, SITE);
    screen_keys(screen, "j<Tab><Enter>");
    assert_contains(screen_emphasised(screen, STYLE_CHOSEN), "render");
    screen_keys(screen, "<Enter>");
    assert_contains(screen_emphasised(screen, STYLE_CHOSEN), "main");
    screen_keys(screen, "<C-o><BS>");
    assert_contains(screen_emphasised(screen, STYLE_CHOSEN), "allocate");
    assert_contains(screen_keys(screen, "<C-o>"), "nothing to go back to");
    screen_keys(screen, "2<C-n>");
    assert_contains(screen_emphasised(screen, STYLE_CHOSEN), "main");
    screen_close(screen);
}

TEST(going_back_returns_to_the_row_that_was_followed) {
    struct screen *screen = SCREEN(80, 24, "-f", "main", SITE);
    screen_keys(screen, "<C-w>l<C-w>jj<Enter><C-o>");
    assert_contains(screen_cursor(screen), "parse");
    assert_contains(screen_text(screen), "Callees 2/2");
    screen_close(screen);
}

TEST(enter_goes_to_the_hottest_line_and_gh_down_the_hottest_path) {
    struct screen *screen = SCREEN(80, 24, "-f", "main", SITE);
    screen_keys(screen, "gh<Enter>");
    assert_contains(screen_cursor(screen), "draw_row(row, allocate(80));");
    screen_close(screen);
}

TEST(motions_take_counts_and_stop_at_the_ends) {
    struct screen *screen = SCREEN(50, 14, CYCLES); // one pane, with ten rows
    static const char *const steps[][2] = {
        {"12j", " 13/"},   {"3k", " 10/"},     {"H", " 4/"},          {"L", " 13/"},      {"gg", " 1/"},
        {"<C-f>", " 11/"}, {"<C-d>", " 16/"},  {"<C-u><C-b>", " 1/"}, {"40G", " 40/"},    {"zzH", " 36/"},
        {"999j", " 253/"}, {"<Home>k", " 1/"}, {":7<Enter>", " 7/"},  {"5<Esc>j", " 8/"},
    };
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        screen_keys(screen, steps[i][0]);
        assert_contains(screen_line(screen, 1), steps[i][1]);
    }
    screen_close(screen);
}

TEST(a_search_moves_as_it_is_typed_and_escape_takes_it_back) {
    struct screen *screen = SCREEN(80, 24, SITE);
    screen_keys(screen, "/pa");
    assert_contains(screen_cursor(screen), "parse");
    screen_keys(screen, "<Esc>");
    assert_contains(screen_cursor(screen), "render");
    screen_keys(screen, "/^(alloc|main)<Enter>n");
    assert_contains(screen_cursor(screen), "main");
    screen_keys(screen, "n");
    assert_contains(screen_cursor(screen), "allocate");
    assert_contains(screen_keys(screen, "/Main<Enter>"), "nothing here matches 'Main'");
    assert_contains(screen_keys(screen, "/(<Enter>"), "nothing here matches '('");
    screen_close(screen);
}

TEST(a_search_finds_far_rows_in_the_order_shown) {
    struct text stacks = {0};
    for (int row = 1; row <= 1000; row++)
        text_addf(&stacks, "%s%d %d\n", row == 500 || row == 800 ? "needle" : "hay", row, 2000 - row);
    struct screen *screen = SCREEN(80, 24, scratch_file("haystack", stacks.data));
    assert_contains(screen_keys(screen, "/needle<Enter>"), "Functions 500/");
    assert_contains(screen_keys(screen, "n"), "Functions 800/");
    assert_contains(screen_keys(screen, "ggN"), "Functions 800/");
    assert_contains(screen_keys(screen, "n"), "Functions 500/");
    screen_close(screen);
    text_free(&stacks);
}

TEST(a_filter_narrows_the_list_and_the_selection_outlives_it) {
    struct screen *screen = SCREEN(80, 24, SITE);
    assert_contains(screen_keys(screen, "&^(parse|main)<Enter>j"), "Functions 2/2  &^(parse|main)");
    assert_contains(screen_keys(screen, "<Esc>"), "Functions 4/4");
    assert_contains(screen_cursor(screen), "main");
    assert_contains(screen_keys(screen, "&zebra<Enter>"), "Nothing matches the filter");
    screen_close(screen);
}

TEST(sorting_shows_the_new_top_row) {
    struct screen *screen = SCREEN(80, 24, SITE);
    assert_contains(screen_keys(screen, "s"), "Incl▾");
    assert_contains(screen_cursor(screen), "main");
    assert_contains(screen_keys(screen, "S"), "Incl▴");
    assert_contains(screen_cursor(screen), "allocate");
    screen_keys(screen, ":sort self<Enter>");
    assert_contains(screen_cursor(screen), "render");
    screen_close(screen);
}

TEST(costs_are_percentages_absolute_or_relative_to_the_parent) {
    struct screen *screen = SCREEN(100, 24, SITE);
    screen_keys(screen, "%");
    assert_contains(screen_cursor(screen), "450 ");
    screen_keys(screen, "%:set precision=3<Enter><Tab><Tab>");
    assert_contains(screen_cursor(screen), "15.000%");
    screen_keys(screen, "r"); // 150 of render's 600
    assert_contains(screen_cursor(screen), "25.000%");
    assert_contains(screen_line(screen, -1), "% of parent");
    screen_close(screen);
}

TEST(a_selection_of_rows_shows_its_sum_and_can_be_copied) {
    struct screen *screen = SCREEN(80, 24, SITE);
    screen_keys(screen, "y");
    assert_string_equal(screen->explorer->effects.copy, "render");
    assert_contains(screen_keys(screen, "vj"), "2 selected: Self 700, 70.0%");
    screen_keys(screen, "y");
    assert_contains(screen->explorer->effects.copy, "45.0%\t60.0%\t1\trender");
    assert_contains(screen->explorer->effects.copy, "\n25.0%\t25.0%\t4\tallocate");
    screen_close(screen);
}

TEST(a_group_opens_to_its_functions_and_a_call_leads_out_of_it) {
    struct screen *screen = SCREEN(80, 24, SITE);
    assert_contains(screen_keys(screen, "b"), "Objects 1/2");
    assert_contains(screen_cursor(screen), "75.0%");
    assert_contains(screen_keys(screen, "j<Enter>"), "Functions 1/1 in libheap.so");
    assert_contains(screen_keys(screen, "<Tab><Enter>"), "Functions 4 ─");
    assert_contains(screen_keys(screen, "<C-o><C-o>"), "Objects 2/2");
    screen_close(screen);
}

TEST(following_a_cycle_lists_its_members) {
    struct screen *screen = SCREEN(120, 24, CYCLES);
    screen_keys(screen, "jj");
    assert_contains(screen_cursor(screen), "<cycle 1> factor, term, expression");
    assert_contains(screen_keys(screen, "<Enter>"), "Functions 1/3 in <cycle 1>");
    const char *text = screen_keys(screen, "<C-o>c");
    assert_lacks(text, "<cycle");
    assert_contains(text, "cycles off");
    screen_close(screen);
}

TEST(marks_remember_a_function_and_a_tab) {
    struct screen *screen = SCREEN(80, 24, SITE);
    assert_contains(screen_keys(screen, "jjmagg6gt"), "─ Summary");
    screen_keys(screen, "'a");
    assert_contains(screen_cursor(screen), "parse");
    assert_contains(screen_keys(screen, "'b"), "mark b is not set");
    screen_close(screen);
}

TEST(the_summary_leads_to_its_hot_lines) {
    struct screen *screen = SCREEN(80, 24, "-c", "tab summary", SITE);
    screen_keys(screen, "/scan_words<Enter><Enter>");
    assert_contains(screen_cursor(screen), "scan_words();");
    assert_contains(screen_emphasised(screen, STYLE_CHOSEN), "parse");
    screen_close(screen);
}

TEST(details_and_help_open_over_the_panes_and_q_closes_them) {
    struct screen *screen = SCREEN(80, 24, SITE);
    const char *text = screen_keys(screen, "K");
    assert_contains(text, "Object      /bin/site");
    assert_contains(text, "Inclusive   Ir 600 (60.0%)");
    assert_contains(screen_keys(screen, "q?"), "Functions that call each other in a circle");
    assert_contains(screen_keys(screen, "&hottest<Enter>"), "gh");
    assert_contains(screen_keys(screen, "q"), "Functions 1/4");
    assert_false(screen->explorer->effects.quit);
    screen_keys(screen, "<Esc><Esc>");
    assert_false(screen->explorer->effects.quit);
    screen_keys(screen, "q");
    assert_true(screen->explorer->effects.quit);
    screen_close(screen);
}

TEST(the_editor_is_sent_to_the_hottest_line) {
    struct screen *screen = SCREEN(80, 24, SITE);
    screen_keys(screen, "o");
    assert_string_equal(screen->explorer->effects.edit, "./tests/data/screen/site.c");
    assert_int_equal(screen->explorer->effects.line, 13);
    screen_close(screen);
}

TEST(a_narrow_pane_shows_the_own_name_of_a_template) {
    const char *path = scratch_file(
        "clone.folded",
        "main;void std::__cxx11::basic_string<char>::_M_construct<char*>(char*) [clone .isra.0] 5\n");
    struct screen *screen = SCREEN(80, 24, path);
    assert_contains(screen_cursor(screen), "::_M_construct");
    assert_lacks(screen_cursor(screen), "isra");
    screen_close(screen);
}

TEST(a_message_leaves_the_key_for_help_in_view) {
    struct screen *screen = SCREEN(80, 24, "tests/data/stacks/shop.folded");
    screen_keys(screen, "R");
    assert_contains(screen_line(screen, -1), "reloaded");
    assert_contains(screen_line(screen, -1), "? help");
    screen_close(screen);
}

TEST(methods_of_two_instantiations_keep_their_name_and_their_difference) {
    struct screen *screen =
        SCREEN(68, 24,
               scratch_file(
                   "twins.folded",
                   "std::vector<shop::Order, std::allocator<shop::Order> >::push_back(shop::Order const&) 5\n"
                   "std::vector<long, std::allocator<long> >::push_back(long const&) 3\n"));
    assert_contains(screen_text(screen), "push_back <shop");
    assert_contains(screen_text(screen), "push_back <long");
    screen_close(screen);
}

TEST(with_eight_colours_no_box_looks_like_the_cursor) {
    struct theme theme = {0};
    for (style paint = PAINT_PALETTE; paint < PAINT_COUNT; paint++)
        assert_int_not_equal(theme_look(&theme, paint | STYLE_FILLED, 8).background,
                             theme_look(&theme, STYLE_CURSOR, 8).background);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_first_screen_says_where_the_cost_goes),
        cmocka_unit_test(the_other_panes_follow_the_cursor),
        cmocka_unit_test(a_user_walks_up_to_main_and_back_and_forward_again),
        cmocka_unit_test(going_back_returns_to_the_row_that_was_followed),
        cmocka_unit_test(enter_goes_to_the_hottest_line_and_gh_down_the_hottest_path),
        cmocka_unit_test(motions_take_counts_and_stop_at_the_ends),
        cmocka_unit_test(a_search_moves_as_it_is_typed_and_escape_takes_it_back),
        cmocka_unit_test(a_search_finds_far_rows_in_the_order_shown),
        cmocka_unit_test(a_filter_narrows_the_list_and_the_selection_outlives_it),
        cmocka_unit_test(sorting_shows_the_new_top_row),
        cmocka_unit_test(costs_are_percentages_absolute_or_relative_to_the_parent),
        cmocka_unit_test(a_selection_of_rows_shows_its_sum_and_can_be_copied),
        cmocka_unit_test(a_group_opens_to_its_functions_and_a_call_leads_out_of_it),
        cmocka_unit_test(following_a_cycle_lists_its_members),
        cmocka_unit_test(marks_remember_a_function_and_a_tab),
        cmocka_unit_test(the_summary_leads_to_its_hot_lines),
        cmocka_unit_test(details_and_help_open_over_the_panes_and_q_closes_them),
        cmocka_unit_test(the_editor_is_sent_to_the_hottest_line),
        cmocka_unit_test(a_narrow_pane_shows_the_own_name_of_a_template),
        cmocka_unit_test(a_message_leaves_the_key_for_help_in_view),
        cmocka_unit_test(methods_of_two_instantiations_keep_their_name_and_their_difference),
        cmocka_unit_test(with_eight_colours_no_box_looks_like_the_cursor),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
