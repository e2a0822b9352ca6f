// Choosing events, parts and filters; commands, the config file, saving and reloading.
#include "support/screen.h"
#include "support/test.h"

#define SITE "tests/data/screen/site.callgrind"
#define DUMPS "tests/data/callgrind/combined.callgrind"

static const char *stacks(void) {
    return scratch_file("stacks", "main;parse;allocate 10\nmain;parse 20\nmain;render;allocate 15\n"
                                  "main;render 55\n");
}

TEST(another_event_brings_another_top_function_until_one_is_chosen) {
    struct screen *screen = SCREEN(100, 24, SITE);
    assert_contains(screen_keys(screen, "ej<Enter>"), "Dr 100");
    assert_contains(screen_cursor(screen), "parse");
    screen_keys(screen, "G:event Ir<Enter>");
    assert_contains(screen_cursor(screen), "main");
    screen_close(screen);
}

TEST(a_second_event_is_shown_beside_the_first_until_picked_again) {
    struct screen *screen = SCREEN(120, 24, SITE);
    screen_keys(screen, "Ej<Enter>");
    assert_contains(screen_line(screen, 2), "Dr");
    assert_contains(screen_cursor(screen), "15.0%");
    screen_keys(screen, "Ej<Enter>");
    assert_lacks(screen_line(screen, 2), "Dr");
    screen_close(screen);
}

TEST(a_derived_event_is_added_and_changed_in_the_list_of_events) {
    struct screen *screen = SCREEN(100, 24, SITE);
    assert_contains(screen_keys(screen, "eaCost = Ir + 10*Dr<Enter>"), "2,000");
    assert_contains(screen_keys(screen, "Gc"), ":define Cost = Ir + 10*Dr");
    assert_contains(screen_keys(screen, "<C-w>Dr<Enter><Enter>"), "Cost 1,100");
    assert_contains(screen_keys(screen, ":define Bad = Nope<Enter>"), "there is no event 'Nope'");
    screen_close(screen);
}

// The dumps' own "totals:" lines give the figures.
TEST(choosing_parts_costs_everything_anew) {
    struct screen *screen = SCREEN(100, 30, DUMPS);
    const char *text = screen_keys(screen, "pjo");
    assert_contains(text, "Ir 1,633,311");
    assert_contains(text, "parts 1/4");
    assert_contains(screen_keys(screen, "i"), "Ir 325,339");
    assert_contains(screen_keys(screen, "<Space>"), "Ir 1,958,650");
    assert_contains(screen_keys(screen, "iq"), "No part is active");
    assert_contains(screen_keys(screen, "jK<Tab><Enter>ypaq"), "Ir 1,958,650");
    screen_close(screen);
}

TEST(filters_show_in_the_status_line_and_are_undone_in_order) {
    struct screen *screen = SCREEN(100, 24, stacks());
    screen_keys(screen, "/alloc<Enter>f");
    assert_contains(screen_line(screen, 0), " 25 ");
    assert_contains(screen_line(screen, -1), "focus ^allocate$ (u undoes)");
    screen_keys(screen, ":ignore parse<Enter>x");
    assert_contains(screen_line(screen, 0), " 15 ");
    assert_contains(screen_cursor(screen), "render");
    screen_keys(screen, "2u");
    assert_contains(screen_line(screen, 0), " 25 ");
    screen_keys(screen, ":reset<Enter>");
    assert_contains(screen_line(screen, 0), " 100 ");
    screen_keys(screen, "u");
    assert_contains(screen_line(screen, 0), " 25 ");
    screen_close(screen);
}

TEST(a_filter_from_the_command_line_can_be_undone_too) {
    struct screen *screen = SCREEN(100, 24, "--focus=parse", stacks());
    screen_keys(screen, "u");
    assert_contains(screen_line(screen, 0), " 100 ");
    assert_contains(screen_keys(screen, "u"), "nothing to undo");
    screen_close(screen);
}

TEST(a_window_says_which_parts_it_cannot_cut) {
    struct screen *screen = SCREEN(120, 24, "tests/data/stacks/perf-fp.txt.gz", stacks());
    screen_keys(screen, ":range 1ms..2ms<Enter>");
    assert_contains(screen_line(screen, -1), "window");
    assert_contains(screen_line(screen, -1), "(untimed parts count whole) (u undoes)");
    screen_keys(screen, ":range<Enter>");
    assert_lacks(screen_line(screen, -1), "window");
    screen_close(screen);
}

TEST(a_comparison_opens_on_the_function_that_changed_most) {
    const char *slower =
        scratch_file("slower", "main;parse;allocate 10\nmain;parse 50\nmain;render;allocate 15\n"
                               "main;render 55\n");
    struct screen *screen = SCREEN(80, 24, "--base", stacks(), slower);
    assert_contains(screen_line(screen, 0), "+30.0%");
    assert_contains(screen_cursor(screen), "+30.0%");
    assert_contains(screen_cursor(screen), "parse");
    screen_close(screen);
}

TEST(the_command_line_completes_recalls_and_edits) {
    struct screen *screen = SCREEN(80, 24, SITE);
    screen_keys(screen, ":eve<Tab> <Tab><Tab>");
    assert_string_equal(screen_line(screen, -1), ":event Dr");
    assert_string_equal(screen_line(screen, -2), " Ir  Dr");
    screen_keys(screen, "<Enter>:function re<Tab><Enter>:<Up><Up>");
    assert_string_equal(screen_line(screen, -1), ":event Dr");
    screen_keys(screen, "<Left><BS>é<C-a><Del>");
    assert_string_equal(screen_line(screen, -1), ":vent ér");
    assert_contains(screen_keys(screen, "<Enter>"), "there is no command 'vent ér'");
    assert_contains(screen_keys(screen, ":event<Enter>"), "write it as :event NAME");
    assert_contains(screen_keys(screen, ":lines<Enter>"), "─ Lines 1/");
    screen_close(screen);
}

TEST(a_config_file_sets_things_up_and_its_mistakes_name_their_lines) {
    const char *config =
        scratch_file("config", "\xef\xbb\xbf# mine\r\n\r\nset costs=absolute\r\nset bogus\r\n"
                               "define Twice = 2*Ir\r\ndefine Other = cycles\r\n"
                               "bind <C-t>w event Twice\r\nbind J last\r\nunbind j\r\n"
                               "colour cursor purple");
    struct screen *screen = SCREEN(120, 24, "--config", config, SITE);
    assert_contains(screen_line(screen, -1), "config:4: there is no setting 'bogus'");
    assert_contains(screen_line(screen, -1), "2 warnings");
    screen_keys(screen, "j<C-t>w");
    assert_contains(screen_cursor(screen), "900 ");
    screen_keys(screen, "J");
    assert_contains(screen_cursor(screen), "main");
    assert_contains(screen_keys(screen, "!"), "config:10: 'purple' is no colour");
    screen_close(screen);

    screen = SCREEN(120, 24, "--percent", "--config", config, SITE);
    assert_contains(screen_cursor(screen), "45.0%");
    screen_close(screen);
}

TEST(write_saves_the_pane_as_filtered_and_replaces_nothing_unless_forced) {
    struct screen *screen = SCREEN(200, 24, SITE);
    const char *path = scratch_path("saved.tsv");
    screen_keys(screen, formatted("&^(parse|main)<Enter>:w %s<Enter>", path));
    assert_string_equal(columns_of(file_content(path).data, "name self"), "parse|200\nmain|100\n");
    assert_contains(screen_keys(screen, formatted("<Esc>:write %s<Enter>", path)), "exists");
    screen_keys(screen, formatted(":write! %s<Enter>", path));
    assert_contains(file_content(path).data, "render");
    screen_keys(screen, formatted(":w %s<Enter>", scratch_path("saved.callgrind")));
    assert_string_equal(REPORT("self", scratch_path("saved.callgrind")), "450\n250\n200\n100\n");
    screen_close(screen);
}

TEST(reloading_keeps_the_function_the_filters_and_the_marks) {
    const char *path = scratch_file("growing", "main;a 5\nmain;b 3\nmain;noise 1\n");
    struct screen *screen = SCREEN(100, 24, path);
    screen_keys(screen, ":ignore noise<Enter>jmakj");
    scratch_file("growing", "main;new 40\nmain;noise 100\nmain;b 30\nmain;a 5\n");
    assert_contains(screen_keys(screen, "R"), "reloaded");
    assert_contains(screen_line(screen, 0), " 75 ");
    assert_contains(screen_cursor(screen), "40.0%  b");
    screen_keys(screen, "gg'a");
    assert_contains(screen_cursor(screen), "40.0%  b");
    screen_close(screen);
}

TEST(warnings_are_announced_and_can_be_read) {
    const char *path = scratch_file("damaged", "events: Ir\nfn=a\n1 5\nnonsense\n2 5\n");
    struct screen *screen = SCREEN(160, 24, path);
    assert_contains(screen_line(screen, -1), " damaged:4: ");
    screen_keys(screen, "j");
    assert_contains(screen_line(screen, -1), "1 warning (! lists)");
    assert_contains(screen_keys(screen, "!"), "damaged:4: ");
    screen_close(screen);
}

TEST(an_event_that_the_baseline_lacks_cannot_be_picked) {
    struct screen *screen =
        SCREEN(100, 24, "--base", scratch_file("only-ir", "events: Ir\nfn=main\n1 5\n"), SITE);
    assert_contains(screen_keys(screen, "ej<Enter>"), "the baseline has no Dr");
    assert_contains(screen_line(screen, 0), "Ir 1,000");
    screen_close(screen);
}

TEST(a_total_that_more_than_doubles_is_not_marked_as_impossible) {
    struct screen *screen = SCREEN(100, 24, "--base", scratch_file("quick", "main 40\n"), stacks());
    assert_contains(screen_line(screen, 0), "100 +150.0% on base");
    screen_close(screen);
}

TEST(details_and_selections_measure_against_the_baseline_as_the_list_does) {
    // Of a base of 40, render's 55 is the largest change.
    struct screen *screen = SCREEN(120, 24, "--base", scratch_file("quick", "main 40\n"), stacks());
    assert_contains(screen_keys(screen, "v"), "Self +55, +137.5%");
    assert_contains(screen_keys(screen, "v:set scale-base<Enter>:function main<Enter>K"),
                    "base 100 (100.0%)");
    screen_close(screen);
}

TEST(undo_tells_one_filter_from_another) {
    struct screen *screen = SCREEN(100, 24, stacks());
    const char *text = screen_keys(screen, ":focus parse<Enter>:reset<Enter>:focus render<Enter>2u");
    assert_contains(text, "focus parse");
    assert_lacks(text, "nothing to undo");
    screen_close(screen);
}

TEST(a_title_names_its_filter_once) {
    struct screen *screen = SCREEN(160, 40, stacks());
    assert_contains(screen_keys(screen, "2gt&main<Enter>"), "&main ─");
    assert_lacks(screen_text(screen), "&main  &main");
    assert_contains(screen_keys(screen, "5gt<Tab><Tab>&main<Enter>"), "&main ─");
    assert_lacks(screen_text(screen), "&main  &main");
    screen_close(screen);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(another_event_brings_another_top_function_until_one_is_chosen),
        cmocka_unit_test(a_second_event_is_shown_beside_the_first_until_picked_again),
        cmocka_unit_test(a_derived_event_is_added_and_changed_in_the_list_of_events),
        cmocka_unit_test(choosing_parts_costs_everything_anew),
        cmocka_unit_test(filters_show_in_the_status_line_and_are_undone_in_order),
        cmocka_unit_test(a_filter_from_the_command_line_can_be_undone_too),
        cmocka_unit_test(a_window_says_which_parts_it_cannot_cut),
        cmocka_unit_test(a_comparison_opens_on_the_function_that_changed_most),
        cmocka_unit_test(the_command_line_completes_recalls_and_edits),
        cmocka_unit_test(a_config_file_sets_things_up_and_its_mistakes_name_their_lines),
        cmocka_unit_test(write_saves_the_pane_as_filtered_and_replaces_nothing_unless_forced),
        cmocka_unit_test(reloading_keeps_the_function_the_filters_and_the_marks),
        cmocka_unit_test(warnings_are_announced_and_can_be_read),
        cmocka_unit_test(an_event_that_the_baseline_lacks_cannot_be_picked),
        cmocka_unit_test(a_total_that_more_than_doubles_is_not_marked_as_impossible),
        cmocka_unit_test(details_and_selections_measure_against_the_baseline_as_the_list_does),
        cmocka_unit_test(undo_tells_one_filter_from_another),
        cmocka_unit_test(a_title_names_its_filter_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
