// The source, asm and lines reports, on profiles whose binaries are not at hand.
#include "support/run.h"
#include "support/test.h"

#include <sys/time.h>

#define HEADER "# callgrind format\nevents: Ir\n"

static const char *const code = "int helper(void);\n"
                                "int main(void) {\n"
                                "\tint sum = helper();\n"
                                "\treturn sum;\n"
                                "}\n";

// main costs 2 + 5 + 3 itself, 7 more in a header, and calls helper, which costs 83.
static const char *simple_profile(const char *folder, int helper_cost) {
    scratch_file(formatted("%s/main.c", folder), code);
    return scratch_file(formatted("%s/profile", folder),
                        formatted(HEADER "fl=/%s/main.c\nfn=main\n2 2\n3 5\ncfn=helper\ncalls=4 9\n3 %d\n"
                                         "fi=/%s/util.h\n20 7\nfe=/%s/main.c\n4 3\n5 0\nfn=helper\n1 %d\n",
                                  folder, helper_cost, folder, folder, helper_cost));
}

TEST(each_line_with_cost_is_a_row_in_its_own_file) {
    assert_string_equal(
        REPORT("file line self inclusive text", "--report=source", "-f", "main", simple_profile("rows", 83)),
        "/rows/main.c|2|2|2|int main(void) {\n"
        "/rows/main.c|3|5|88|\\tint sum = helper();\n"
        "/rows/main.c|4|3|3|\\treturn sum;\n"
        "/rows/util.h|20|7|7|\n");
}

TEST(a_text_report_has_context_calls_and_what_was_tried) {
    const char *text =
        output_of(PROWL("--report=source", "--absolute", "-f", "main", simple_profile("text", 83)));
    assert_contains(text, "               1  int helper(void);\n"
                          "   2     2     2  int main(void) {\n"
                          "   5    88     3      int sum = helper();\n"
                          "        83              -> 4 calls to helper\n"
                          "   3     3     4      return sum;\n"
                          "               5  }\n");
    assert_contains(text,
                    "can't find /text/util.h; use -I DIR or --map-path OLD=NEW (tried that path and its");
}

TEST(a_limit_keeps_the_costliest_lines_of_a_text_report) {
    const char *text =
        output_of(PROWL("--report=source", "-n", "5", "-f", "main", simple_profile("limit", 83)));
    assert_contains(text, "int sum = helper();");
    assert_contains(text, "4 calls to helper");
    assert_contains(text, "util.h");
    assert_lacks(text, "int main");
    assert_contains(text, "-n 0 shows all");
}

TEST(a_source_that_changed_since_the_profile_is_flagged) {
    const char *profile = simple_profile("newer", 83);
    assert_lacks(output_of(PROWL("--report=source", "-f", "main", profile)), "newer than");
    assert_int_equal(utimes(profile, (struct timeval[]){{1000, 0}, {1000, 0}}), 0);
    assert_contains(output_of(PROWL("--report=source", "-f", "main", profile)),
                    "main.c is newer than the profile");
    assert_contains(PROWL("--report=source", "--format=json", "-f", "main", profile).err, "main.c is newer");
    assert_contains(output_of(PROWL("--report=lines", profile)), "main.c is newer");
    assert_contains(output_of(PROWL("--report=summary", profile)), "main.c is newer");
    scratch_file("newer/main.c", "int x;\n");
    assert_contains(output_of(PROWL("--report=source", "-f", "main", profile)), "main.c ends before line 4");
}

TEST(control_codes_in_a_source_stay_visible_text) {
    const char *profile = simple_profile("codes", 83);
    scratch_file("codes/main.c", "\033[2J\xff\n");
    assert_contains(output_of(PROWL("--report=source", profile)), "\\x1b[2J\\xff");
    assert_contains(output_of(PROWL("--report=lines", profile)), "\\x1b[2J\\xff");
}

TEST(a_hidden_callee_becomes_self_cost_of_the_line_that_calls_it) {
    assert_string_equal(
        REPORT("line self inclusive", "--report=source", "--hide=helper", simple_profile("hide", 83)),
        "2|2|2\n3|88|88\n4|3|3\n20|7|7\n");
}

TEST(a_baseline_built_elsewhere_compares_line_by_line) {
    assert_string_equal(
        REPORT("file line inclusive base_inclusive delta_inclusive", "--report=source", "-f", "main",
               "--base", simple_profile("old", 13), simple_profile("new", 83)),
        "/new/main.c|2|2|2|0\n/new/main.c|3|88|18|70\n/new/main.c|4|3|3|0\n/new/util.h|20|7|7|0\n");
    assert_string_equal(REPORT("name line delta_self", "--report=lines", "--base", simple_profile("old", 13),
                               simple_profile("new", 83)),
                        "helper|1|70\n");
}

TEST(recursive_calls_are_not_counted_again_unless_cycles_are_off) {
    const char *profile =
        scratch_file("recursive", HEADER "fl=a.c\nfn=f\n1 10\ncfn=f\ncalls=9 1\n1 45\n"
                                         "cfn=g\ncalls=9 1\n2 60\nfn=g\n5 10\ncfn=f\ncalls=8 1\n5 50\n");
    assert_string_equal(REPORT("line self inclusive", "--report=source", "-f", "f", profile), "1|10|10\n");
    assert_contains(output_of(PROWL("--report=source", "-f", "f", profile)), "9 calls to g  (recursive)");
    assert_string_equal(REPORT("line self inclusive", "--report=source", "--no-cycles", "-f", "f", profile),
                        "1|10|55\n2|0|60\n");
}

TEST(merged_templates_share_their_lines) {
    const char *profile =
        scratch_file("templates", HEADER "fl=a.h\nfn=f<int>\n1 10\n2 1\nfn=f<char>\n1 20\n");
    assert_string_equal(REPORT("line self", "--report=source", "--merge-templates", profile), "1|30\n2|1\n");
}

static const char *sampled_profile(void) {
    return scratch_file("perf.txt", "app 1 1.0: 10 cycles:\n"
                                    "\t10 walk (/no/app)\n  tree.c:3\n\t20 walk (/no/app)\n  tree.c:5\n"
                                    "\t24 walk (/no/app)\n  tree.c:5\n\t90 main (/no/app)\n  main.c:9\n\n"
                                    "app 1 2.0: 200 cycles:\n"
                                    "\t22 walk (/no/app)\n  tree.c:5\n\t24 walk (/no/app)\n  tree.c:5\n"
                                    "\t90 main (/no/app)\n  main.c:9\n\n"
                                    "app 1 3.0: 3000 cycles:\n"
                                    "\t50 leaf (/no/app)\n  leaf.c:1\n\t30 walk (/no/app)\n  tree.c:6\n"
                                    "\t24 walk (/no/app)\n  tree.c:5\n\t90 main (/no/app)\n  main.c:9\n\n");
}

TEST(a_stack_counts_once_on_a_line_however_often_it_passes) {
    assert_string_equal(REPORT("line self inclusive", "--report=source", "-f", "walk", sampled_profile()),
                        "3|10|10\n5|200|3210\n6|0|3000\n");
}

TEST(lines_obey_the_window_and_the_filters) {
    assert_string_equal(REPORT("line self inclusive", "--report=source", "-f", "walk",
                               "--range=500ms..1500ms", sampled_profile()),
                        "5|200|200\n");
    assert_string_equal(
        REPORT("line self inclusive", "--report=source", "-f", "walk", "--hide=^leaf$", sampled_profile()),
        "3|10|10\n5|200|3210\n6|3000|3000\n");
    assert_string_equal(
        REPORT("line self inclusive", "--report=source", "-f", "walk", "--focus=leaf", sampled_profile()),
        "5|0|3000\n6|0|3000\n");
}

TEST(a_range_puts_its_cost_and_calls_on_the_line_of_its_function) {
    const char *trace = "tests/data/qml/dashboard-creator.qzt", *name = "binding text (Gauge.qml:15)";
    assert_contains(REPORT("name self inclusive", trace),
                    formatted("%s|%s", name, REPORT("self inclusive", "--report=source", "-f", name, trace)));
    assert_contains(output_of(PROWL("--report=source", "-f", name, trace)), " calls to js ");
}

TEST(the_hottest_lines_are_found_beyond_the_hottest_functions) {
    const char *content = HEADER "fl=a.c\n";
    for (int function = 0; function < 12; function++) {
        content = formatted("%sfn=spread%d\n", content, function);
        for (int line = 1; line <= 20; line++)
            content = formatted("%s%d 5\n", content, line);
    }
    const char *profile = scratch_file("spread", formatted("%sfn=peak\n77 6\nfn=low\n78 4\n", content));
    assert_string_equal(REPORT("name line self", "--report=lines", "-n", "2", profile),
                        "peak|77|6\nspread0|1|5\n");
}

TEST(a_missing_binary_leaves_the_addresses_and_says_why) {
    const char *profile = scratch_file("instr", "# callgrind format\npositions: instr line\nevents: Ir\n"
                                                "ob=/no/app\nfl=a.c\nfn=f\n0x10 1 5\n0x14 2 7\n"
                                                "jcnd=4/7 0x10 1\n0x14 2\n0x10 1 1\n");
    assert_string_equal(REPORT("address self text", "--report=asm", profile), "0x10|6|\n0x14|7|\n");
    const char *text = output_of(PROWL("--report=asm", profile));
    assert_contains(text, "jumps 4 of 7 times to 0x10");
    assert_contains(text, "can't find the binary /no/app");
    assert_contains(output_of(PROWL("--report=source", profile)), "jumps 4 of 7 times to line 1");
}

TEST(extreme_lines_addresses_and_sums_are_shown_or_reported) {
    scratch_file("extreme/a.c", "int a;\n");
    const char *profile =
        scratch_file("extreme/profile", "# callgrind format\npositions: instr line\nevents: Ir\n"
                                        "fl=a.c\nfn=f\n0xffffffffffffffff 4294967295 1\n0x1 1 2\n");
    assert_string_equal(REPORT("line self", "--report=source", profile), "1|2\n4294967295|1\n");
    assert_string_equal(REPORT("address self", "--report=asm", profile), "0x1|2\n0xffffffffffffffff|1\n");
    assert_contains(output_of(PROWL("--report=mixed", profile)), "int a;");
    assert_contains(output_of(PROWL("--report=source", "--define", "Huge = 9000000000000000000*Ir", "-e",
                                    "Huge", profile)),
                    "64-bit range");
}

TEST(a_profile_without_places_says_how_to_get_them) {
    const char *profile = scratch_file("bare", HEADER "fl=???\nfn=f\n0 5\n");
    assert_contains(output_of(PROWL("--report=source", profile)), "no line data: build with -g");
    assert_contains(output_of(PROWL("--report=lines", profile)), "no line data");
    assert_contains(output_of(PROWL("--report=asm", profile)), "--dump-instr=yes");
}

TEST(a_function_that_has_only_moved_compares_line_by_line) {
    const char *before = scratch_file("before", "events: A\nfl=a.c\nfn=f\n3 10\n5 20\n");
    const char *moved = scratch_file("moved", "events: A\nfl=a.c\nfn=f\n5 10\n7 50\n");
    const char *edited = scratch_file("edited", "events: A\nfl=a.c\nfn=f\n3 10\n6 50\n");
    assert_string_equal(REPORT("line self base_self", "--report=source", "--base", before, moved),
                        "5|10|10\n7|50|20\n");
    assert_contains(output_of(PROWL("--report=source", "--base", before, moved)), "shifted by +2");
    assert_string_equal(REPORT("line self base_self", "--report=source", "--base", before, edited),
                        "3|10|10\n5|0|20\n6|50|0\n");
}

TEST(a_line_may_cost_more_than_the_total_where_costs_are_negative) {
    const char *profile = scratch_file("freed", HEADER "fl=/freed.c\nfn=main\n1 100\n2 -90\n");
    assert_string_equal(REPORT("line self inclusive", "--report=source", "-f", "main", profile),
                        "1|100|100\n2|-90|-90\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_line_with_cost_is_a_row_in_its_own_file),
        cmocka_unit_test(a_text_report_has_context_calls_and_what_was_tried),
        cmocka_unit_test(a_limit_keeps_the_costliest_lines_of_a_text_report),
        cmocka_unit_test(a_source_that_changed_since_the_profile_is_flagged),
        cmocka_unit_test(control_codes_in_a_source_stay_visible_text),
        cmocka_unit_test(a_hidden_callee_becomes_self_cost_of_the_line_that_calls_it),
        cmocka_unit_test(a_baseline_built_elsewhere_compares_line_by_line),
        cmocka_unit_test(recursive_calls_are_not_counted_again_unless_cycles_are_off),
        cmocka_unit_test(merged_templates_share_their_lines),
        cmocka_unit_test(a_stack_counts_once_on_a_line_however_often_it_passes),
        cmocka_unit_test(lines_obey_the_window_and_the_filters),
        cmocka_unit_test(a_range_puts_its_cost_and_calls_on_the_line_of_its_function),
        cmocka_unit_test(the_hottest_lines_are_found_beyond_the_hottest_functions),
        cmocka_unit_test(a_missing_binary_leaves_the_addresses_and_says_why),
        cmocka_unit_test(extreme_lines_addresses_and_sums_are_shown_or_reported),
        cmocka_unit_test(a_profile_without_places_says_how_to_get_them),
        cmocka_unit_test(a_function_that_has_only_moved_compares_line_by_line),
        cmocka_unit_test(a_line_may_cost_more_than_the_total_where_costs_are_negative),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
