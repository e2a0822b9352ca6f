// The Source pane, as a user meets it.
#include "prowl/symbols/elf_file.h"
#include "support/screen.h"
#include "support/test.h"

#include <inttypes.h>
#include <sys/stat.h>

// `scan` costs 60 itself, 5 of that in a header, and calls `compare`, which costs 40.
static struct screen *open_scan(void) {
    scratch_file("scan.h", "#define NEXT(i) i++\n");
    scratch_file("scan.c", "#include \"scan.h\"\n"
                           "int compare(int i) { return i; }\n"
                           "\n"
                           "int scan(void) {\n"
                           "    int i = 0; // the \"first\"\n"
                           "    do {\n"
                           "        i += compare(i);\n"
                           "        NEXT(i);\n"
                           "    } while (i < 9);\n"
                           "    return puts(\"done\");\n"
                           "}\n");
    const char *profile =
        scratch_file("scan.callgrind", "# callgrind format\npositions: instr line\nevents: Ir Dr\n"
                                       "ob=/gone/scan\nfl=/gone/scan.c\nfn=scan\n"
                                       "0x10 5 1 9\n0x14 7 10\n"
                                       "cfn=compare\ncalls=5 0x80 2\n0x14 7 40\n"
                                       "fi=/gone/scan.h\n0x18 1 5\nfe=/gone/scan.c\n"
                                       "0x1c 9 12\n0x20 9 30\njcnd=4/5 0x14 7\n0x20 9\n0x24 10 2\n"
                                       "fn=compare\n0x80 2 40\n");
    return SCREEN(100, 44, profile);
}

TEST(it_opens_on_the_hottest_line_of_the_whole_function) {
    struct screen *screen = open_scan();
    const char *text = screen_keys(screen, "<Enter>");
    assert_contains(screen_cursor(screen), "} while (i < 9);");
    assert_contains(screen_cursor(screen), "42.0%");
    assert_contains(text, "Source  scan.c");
    assert_contains(text, "int scan(void) {");
    assert_contains(text, "#define NEXT(i) i++");
    assert_lacks(text, "int compare");
    screen_close(screen);
}

TEST(a_call_line_is_followed_and_going_back_lands_on_it) {
    struct screen *screen = open_scan();
    screen_keys(screen, "<Enter>/calls to<Enter>");
    assert_contains(screen_cursor(screen), "5 calls to compare");
    screen_keys(screen, "<Enter>");
    assert_contains(screen_cursor(screen), "int compare(int i)");
    screen_keys(screen, "<C-o>");
    assert_contains(screen_cursor(screen), "5 calls to compare");
    screen_keys(screen, "k<Enter>");
    assert_contains(screen_cursor(screen), "int compare(int i)");
    screen_close(screen);
}

TEST(a_jump_has_an_arrow_and_counts_and_is_followed) {
    struct screen *screen = open_scan();
    const char *text = screen_keys(screen, "<Enter>j");
    assert_contains(text, "┌→          i += compare(i);");
    assert_contains(text, "│           NEXT(i);");
    assert_contains(screen_cursor(screen), "└─        → jumps 4 of 5 times to line 7");
    screen_keys(screen, "<Enter>");
    assert_contains(screen_cursor(screen), "i += compare(i);");
    screen_keys(screen, "<C-o>");
    assert_contains(screen_cursor(screen), "jumps 4 of 5");
    screen_close(screen);
}

TEST(the_next_costly_line_may_be_in_another_file) {
    struct screen *screen = open_scan();
    screen_keys(screen, "<Enter>]c");
    assert_contains(screen_cursor(screen), "return puts");
    assert_contains(screen_keys(screen, "]c"), "Source  scan.h");
    screen_keys(screen, "2[c");
    assert_contains(screen_cursor(screen), "while (i < 9)");
    screen_close(screen);
}

TEST(a_selection_shows_its_sum_without_counting_a_call_twice) {
    struct screen *screen = open_scan();
    screen_keys(screen, "<Enter>v3k");
    assert_contains(screen_line(screen, -1), "Self 52, 52.0%; Incl 92, 92.0%");
    screen_close(screen);
}

TEST(assembly_keeps_the_chosen_line_and_says_why_it_has_no_instructions) {
    struct screen *screen = open_scan();
    const char *text = screen_keys(screen, "<Enter>]ca");
    assert_contains(text, "Assembly");
    assert_contains(text, "can't find the binary /gone/scan");
    assert_contains(screen_cursor(screen), "0x24");
    text = screen_keys(screen, "a");
    assert_contains(text, "0x20");
    assert_contains(text, "} while (i < 9);");
    screen_keys(screen, "a");
    assert_contains(screen_cursor(screen), "return puts");
    screen_close(screen);
}

TEST(a_new_event_goes_to_its_hottest_line_unless_a_line_was_chosen) {
    struct screen *screen = open_scan();
    screen_keys(screen, "<Enter>:event Dr<Enter>");
    assert_contains(screen_cursor(screen), "int i = 0;");
    screen_keys(screen, "j:event Ir<Enter>");
    assert_contains(screen_cursor(screen), "do {");
    screen_close(screen);
}

static enum paint paint_of(struct screen *screen, const char *text) {
    struct mouse at = screen_find(screen, text);
    assert_true(at.x >= 0);
    return canvas_at(&screen->explorer->canvas, at.x, at.y)->style & PAINT_MASK;
}

TEST(comments_strings_and_keywords_are_coloured) {
    struct screen *screen = open_scan();
    assert_int_equal(paint_of(screen, "\"first\""), PAINT_COMMENT);
    assert_int_equal(paint_of(screen, "\"done\""), PAINT_STRING);
    assert_int_equal(paint_of(screen, "while"), PAINT_KEYWORD);
    assert_int_equal(paint_of(screen, "puts"), PAINT_PLAIN);
    screen_close(screen);
}

TEST(a_missing_source_says_what_was_tried_until_its_directory_is_given) {
    scratch_file(".elsewhere/lost.c", "int lost_and_found;\n");
    struct screen *screen = SCREEN(
        100, 30,
        scratch_file("lost.callgrind", "# callgrind format\nevents: Ir\nfl=/gone/lost.c\nfn=f\n1 5\n"));
    assert_contains(screen_text(screen), "can't find /gone/lost.c");
    assert_contains(screen_keys(screen, formatted(":source-dir %s<Enter>", scratch_path(".elsewhere"))),
                    "int lost_and_found;");
    screen_close(screen);
}

TEST(a_compile_range_shows_the_file_that_was_compiled) {
    struct screen *screen =
        SCREEN(100, 40, "-f", "compile Gauge.qml", "tests/data/qml/dashboard-creator.qzt");
    assert_contains(screen_text(screen), "import QtQuick");
    screen_close(screen);
}

TEST(a_program_that_never_answers_holds_no_key_up_and_ends_when_passed_over) {
    const char *objdump = scratch_file("objdump", "#!/bin/sh\nexec sleep 100\n");
    assert_int_equal(chmod(objdump, 0700), 0);
    struct elf_file *binary = elf_file_open(prowl_path());
    const char *content =
        formatted("# callgrind format\npositions: instr\nevents: Ir\nob=%s\n", prowl_path());
    for (int i = 0; i < 5; i++)
        content = formatted("%sfn=f%d\n0x%" PRIx64 " %d\n", content, i,
                            binary->code.items[0].address + 0x2000 * (uint64_t)(i + 1), 10 - i);
    elf_file_close(binary);

    struct screen *screen = SCREEN(100, 30, scratch_file("five.callgrind", content));
    screen_press_until(screen, formatted(":set objdump=%s<Enter>", objdump), "(Esc cancels)");
    screen_press_until(screen, "jjjj", "Functions 5/5");
    screen_press_until(screen, "", "(Esc cancels)");
    assert_contains(screen_keys(screen, "<Esc>"), "(cancelled)");
    screen_close(screen);
}

TEST(details_give_the_note_once) {
    struct screen *screen = SCREEN(100, 40, scratch_file("bare", "main 5\n"));
    screen_keys(screen, "<Enter>K");
    const char *page = strstr(screen_text(screen), " Details ");
    assert_non_null(page);
    const char *note = strstr(page, "no line data");
    assert_non_null(note);
    assert_lacks(note + 1, "no line data");
    screen_close(screen);
}

TEST(the_cursor_starts_in_the_function_s_own_file_though_a_header_is_hotter) {
    scratch_file("sum.cpp", "int sum() {\n    return all.size();\n}\n");
    scratch_file("vector", "size_t size() { return end - begin; }\n");
    struct screen *screen =
        SCREEN(80, 24,
               scratch_file("sum.callgrind", "# callgrind format\nevents: Ir\n"
                                             "fl=sum.cpp\nfn=sum\n2 10\nfi=vector\n1 90\n"));
    screen_keys(screen, "<Enter>");
    assert_contains(screen_cursor(screen), "return all.size();");
    screen_keys(screen, "]c");
    assert_contains(screen_cursor(screen), "end - begin");
    screen_close(screen);
}

TEST(a_reload_that_puts_another_function_on_top_shows_its_hottest_line) {
    const char *first =
        "# callgrind format\nevents: Ir\nfl=a.c\nfn=early\n1 50\nfn=late\n71 1\n72 1\n73 10\n";
    struct screen *screen = SCREEN(80, 24, scratch_file("growing.callgrind", first));
    scratch_file("growing.callgrind",
                 "# callgrind format\nevents: Ir\nfl=a.c\nfn=early\n1 50\nfn=late\n71 1\n72 1\n73 99\n");
    screen_keys(screen, "R<Enter>");
    assert_contains(screen_cursor(screen), "73");
    screen_close(screen);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_opens_on_the_hottest_line_of_the_whole_function),
        cmocka_unit_test(a_call_line_is_followed_and_going_back_lands_on_it),
        cmocka_unit_test(a_jump_has_an_arrow_and_counts_and_is_followed),
        cmocka_unit_test(the_next_costly_line_may_be_in_another_file),
        cmocka_unit_test(a_selection_shows_its_sum_without_counting_a_call_twice),
        cmocka_unit_test(assembly_keeps_the_chosen_line_and_says_why_it_has_no_instructions),
        cmocka_unit_test(a_new_event_goes_to_its_hottest_line_unless_a_line_was_chosen),
        cmocka_unit_test(comments_strings_and_keywords_are_coloured),
        cmocka_unit_test(a_missing_source_says_what_was_tried_until_its_directory_is_given),
        cmocka_unit_test(a_compile_range_shows_the_file_that_was_compiled),
        cmocka_unit_test(a_program_that_never_answers_holds_no_key_up_and_ends_when_passed_over),
        cmocka_unit_test(details_give_the_note_once),
        cmocka_unit_test(the_cursor_starts_in_the_function_s_own_file_though_a_header_is_hotter),
        cmocka_unit_test(a_reload_that_puts_another_function_on_top_shows_its_hottest_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
