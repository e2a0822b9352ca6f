// The three forms of a report, and the options that choose what is in it.
#include "support/run.h"
#include "support/test.h"

// main costs 10 and calls Box::fill twice for 60, of which 20 are in memset. In Dr: 1, 4 and 3.
static const char *program(void) {
    return scratch_file(
        "program",
        "events: Ir Dr\n"
        "ob=/bin/app\nfl=/src/main.c\nfn=main\n3 10 1\ncfi=/src/box.c\ncfn=Box::fill\ncalls=2 7\n4 60 7\n"
        "fl=/src/box.c\nfn=Box::fill\n7 40 4\ncob=/lib/libc.so\ncfi=???\ncfn=memset\ncalls=5 0\n8 20 3\n"
        "ob=/lib/libc.so\nfl=???\nfn=memset\n0 20 3\n");
}

TEST(json_is_one_object_with_exact_costs) {
    assert_string_equal(output_of(PROWL("--format=json", "-n", "1", program())),
                        "{\"view\":\"functions\",\"event\":\"Ir\",\"unit\":\"\",\"total\":70,\"rows\":[{"
                        "\"name\":\"Box::fill\","
                        "\"file\":\"/src/box.c\",\"object\":\"/bin/"
                        "app\",\"self\":40,\"inclusive\":60,\"calls\":2,\"cycle\":0}]}\n");
}

TEST(tsv_has_the_same_columns_under_one_header) {
    assert_string_equal(output_of(PROWL("--format=tsv", "--report=callers", "-f", "mem", program())),
                        "name\tfile\tobject\tinclusive\tcalls\nBox::fill\t/src/box.c\t/bin/app\t20\t5\n");
}

TEST(text_gives_both_figures_unless_one_is_asked_for) {
    assert_string_equal(output_of(PROWL("-n", "2", program())),
                        "functions  Ir 70\n\n"
                        "     Self       Incl  Calls  Function   File   Object\n"
                        "40  57.1%  60  85.7%      2  Box::fill  box.c  app\n"
                        "20  28.6%  20  28.6%      5  memset            libc.so\n"
                        "(1 more; -n 0 shows all)\n");
    assert_lacks(output_of(PROWL("--absolute", program())), "%");
    assert_contains(output_of(PROWL("--percent", "--precision=3", program())), "57.143%  ");
    assert_contains(output_of(PROWL("--report=callees", "-f", "fill", "--relative", program())), "33.3%");
}

TEST(rows_sort_by_each_key) {
    assert_string_equal(REPORT("name", "-s", "inclusive", program()), "main\nBox::fill\nmemset\n");
    assert_string_equal(REPORT("name", "-s", "calls", program()), "memset\nBox::fill\nmain\n");
    assert_string_equal(REPORT("name", "-s", "name", program()), "Box::fill\nmain\nmemset\n");
    assert_string_equal(REPORT("name", "-s", "location", program()), "memset\nBox::fill\nmain\n");
}

TEST(groups_sum_whole_functions) {
    assert_string_equal(REPORT("name self", "--report=groups", "--group=object", program()),
                        "/bin/app|50\n/lib/libc.so|20\n");
    assert_string_equal(REPORT("name self", "--report=groups", "--group=class", program()), "Box|40\n|30\n");
}

TEST(derived_events_are_weighted_sums_and_may_build_on_each_other) {
    assert_string_equal(REPORT("name total formula", "--report=events", "--define=A = Ir + 10*Dr",
                               "--define=B=2 A - Dr", program()),
                        "Ir|70|\nDr|8|\nA|150|Ir + 10*Dr\nB|292|2 A - Dr\n");
    assert_string_equal(REPORT("self inclusive", "--define=A = Ir + 10*Dr", "-e", "A", "-n1", program()),
                        "80|130\n");
}

TEST(the_events_and_parts_reports_give_a_selected_function_its_costs) {
    assert_string_equal(REPORT("name self inclusive", "--report=events", "-f", "Box::fill", program()),
                        "Ir|40|60\nDr|4|7\n");
    const char *one = scratch_file("one", "a;b 2\na 1\n"), *two = scratch_file("two", "a;b;a 4\nc 8\n");
    assert_string_equal(
        REPORT("self function_self function_inclusive", "--report=parts", "-f", "a", one, two),
        "3|1|3\n12|4|4\n");
}

static void assert_misuse(const char *option, const char *cause) {
    struct outcome outcome = PROWL(option, program());
    assert_int_equal(outcome.status, 2);
    assert_contains(outcome.err, cause);
}

TEST(wrong_usage_exits_2_with_the_cause) {
    assert_misuse("--frobnicate", "unknown or ambiguous option --frobnicate");
    assert_misuse("--report=pie", "no view 'pie'");
    assert_misuse("--event=Dw", "this profile has Ir Dr");
    assert_misuse("--define=X = Ir + Dw", "no event 'Dw'");
    assert_misuse("--define=X = 1.5*Ir", "whole number");
    assert_misuse("--define=Ir = Dr", "recorded event");
    assert_misuse("--function=absent", "no function");
    assert_misuse("--parts=2", "no part 2");
    assert_misuse("--range=1..2", "not a time");
    assert_misuse("--hide=(", "bad regular expression");
    assert_misuse("--focus=main", "needs stacks");
    assert_misuse("--limit=-1", "whole number");
    assert_misuse("--fail-over=5%", "needs --base");
}

TEST(hostile_names_stay_text_in_every_form) {
    const char *path = scratch_file("hostile", "events: Ir\nfn=a\033[2Jb\tc\xff\n1 2\nfn==cmd()\n1 1\n");
    assert_contains(output_of(PROWL(path)), "a\\x1b[2Jb\\tc\\xff");
    assert_string_equal(REPORT("name", path), "a\\x1b[2Jb\\tc\\xff\n'=cmd()\n");
    assert_contains(output_of(PROWL("--format=json", path)), "\"a\\u001B[2Jb\\tc\\\\xff\"");
}

TEST(a_sum_that_overflows_is_reported) {
    struct outcome outcome = PROWL(scratch_file("huge", "a 9000000000000000000\nb 9000000000000000000\n"));
    assert_contains(outcome.err, "64 bits");
    assert_lacks(outcome.out, "-4");
}

TEST(output_never_replaces_a_file_unless_forced_nor_ever_the_profile) {
    const char *path = scratch_file("kept", "precious");
    assert_int_equal(PROWL("-o", path, program()).status, 1);
    assert_string_equal(file_content(path).data, "precious");
    output_of(PROWL("--force", "-o", path, program()));
    assert_contains(file_content(path).data, "Box::fill");
    assert_contains(PROWL("--force", "-o", program(), program()).err, "the profile itself");
}

TEST(a_full_disk_is_an_error_and_leaves_no_half_file) {
    struct outcome outcome = RUN("sh", "-c", "exec \"$0\" \"$1\" >/dev/full", prowl_path(), program());
    assert_int_equal(outcome.status, 1);
    assert_contains(outcome.err, "No space left");
    outcome = RUN("sh", "-c", "ulimit -f 1; exec \"$0\" -n0 -o \"$1\" tests/data/callgrind/default.callgrind",
                  prowl_path(), scratch_path("small/out"));
    assert_int_equal(outcome.status, 1);
    assert_string_equal(output_of(RUN("ls", "-A", scratch_path("small"))), "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(json_is_one_object_with_exact_costs),
        cmocka_unit_test(tsv_has_the_same_columns_under_one_header),
        cmocka_unit_test(text_gives_both_figures_unless_one_is_asked_for),
        cmocka_unit_test(rows_sort_by_each_key),
        cmocka_unit_test(groups_sum_whole_functions),
        cmocka_unit_test(derived_events_are_weighted_sums_and_may_build_on_each_other),
        cmocka_unit_test(the_events_and_parts_reports_give_a_selected_function_its_costs),
        cmocka_unit_test(wrong_usage_exits_2_with_the_cause),
        cmocka_unit_test(hostile_names_stay_text_in_every_form),
        cmocka_unit_test(a_sum_that_overflows_is_reported),
        cmocka_unit_test(output_never_replaces_a_file_unless_forced_nor_ever_the_profile),
        cmocka_unit_test(a_full_disk_is_an_error_and_leaves_no_half_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
