// --base and --fail-over.
#include "support/qtd.h"
#include "support/run.h"
#include "support/test.h"

// The total grows from 200 to 220, by 10%; parse's inclusive cost from 100 to 150, by 50%.
#define BEFORE scratch_file("before", "main;parse 100\nmain;draw 60\nmain;log 40\n")
#define AFTER scratch_file("after", "main;parse 145\nmain;parse;check 5\nmain;draw 70\n")

TEST(rows_sort_by_the_size_of_the_change_and_mark_what_came_or_went) {
    assert_string_equal(
        REPORT("name self base_self delta_self status", "--base", BEFORE, AFTER),
        "parse|145|100|45|\nlog|0|40|-40|gone\ndraw|70|60|10|\ncheck|5|0|5|new\nmain|0|0|0|\n");
    assert_string_equal(
        REPORT("name delta_inclusive", "--report=callees", "-f", "main", "--base", BEFORE, AFTER),
        "parse|50\nlog|-40\ndraw|10\n");
    const char *text = output_of(PROWL("--base", BEFORE, AFTER));
    assert_contains(text, "samples 220, base 200 (+10.0%)");
    assert_contains(text, "+45  +22.5%");
    assert_contains(text, "log [gone]");
}

TEST(the_base_can_be_scaled_to_the_same_total) {
    assert_contains(REPORT("name base_self delta_self", "--scale-base", "--base", BEFORE, AFTER),
                    "parse|110|35\n");
}

static const char *build_in(const char *directory, const char *program, int disk, int net) {
    return scratch_file(
        program,
        formatted("events: Ir\nob=%s/%s\nfl=%s/disk/io.c\nfn=flush\n1 %d\nfl=%s/net/io.c\nfn=flush\n1 %d\n",
                  directory, program, directory, disk, directory, net));
}

TEST(builds_from_different_directories_match_and_namesakes_stay_apart) {
    assert_string_equal(REPORT("file delta_self", "--base", build_in("/old", "app-1", 10, 20),
                               build_in("/new/ci", "app-2", 11, 25)),
                        "/new/ci/net/io.c|5\n/new/ci/disk/io.c|1\n");
}

TEST(rust_hashes_do_not_keep_functions_apart) {
    const char *before = scratch_file("rust1", "a::f::h1111111111111111 3\na::f::h2222222222222222 4\n");
    const char *after = scratch_file("rust2", "a::f::h3333333333333333 10\n");
    assert_string_equal(REPORT("self base_self", "--base", before, after), "10|7\n");
}

TEST(a_namesake_that_vanished_is_not_added_to_one_that_stayed) {
    const char *before = scratch_file("both", "events: Ir\nfl=a/u.c\nfn=init\n1 1\nfl=b/u.c\nfn=init\n1 2\n");
    const char *after = scratch_file("single", "events: Ir\nfl=a/u.c\nfn=init\n1 1\n");
    assert_string_equal(REPORT("file delta_self", "--base", before, after), "b/u.c|-2\na/u.c|0\n");
}

TEST(a_budget_fails_only_when_growth_is_beyond_it) {
    assert_int_equal(PROWL("--fail-over=10%", "--fail-over=parse=50%", "--base", BEFORE, AFTER).status, 0);
    struct outcome outcome = PROWL("--fail-over=9.9%", "--base", BEFORE, AFTER);
    assert_int_equal(outcome.status, 3);
    assert_contains(outcome.err, "from 200 to 220 (+10.00%)");
    assert_contains(outcome.err, "parse: self cost grew from 100 to 145");
    assert_int_equal(PROWL("--fail-over=parse=49%", "--base", BEFORE, AFTER).status, 3);
    assert_int_equal(PROWL("--fail-over=absent=1%", "--base", BEFORE, AFTER).status, 2);
}

TEST(profiles_with_no_event_in_common_list_what_each_has) {
    struct outcome outcome = PROWL("--base", build_in("/old", "app", 1, 2), AFTER);
    assert_int_equal(outcome.status, 1);
    assert_contains(outcome.err, "the profile has samples; the baseline has Ir");
}

TEST(the_event_shown_is_one_that_both_sides_have) {
    const char *before = scratch_file("fewer", "events: Dr\nfn=f\n1 2\n"),
               *after = scratch_file("more", "events: Ir Dr\nfn=f\n1 9 3\n");
    assert_string_equal(REPORT("delta_self", "--base", before, after), "1\n");
    assert_contains(PROWL("-e", "Ir", "--base", before, after).err, "the baseline has no Ir");
}

TEST(namesakes_that_an_edit_has_shifted_are_matched_in_order) {
    // Line 8 is nearer to the old line 10 than to its own.
    const char *before =
        scratch_file("before.qtd", QTD(CODE(0, "Javascript", 4, 1, "f"), CODE(1, "Javascript", 10, 1, "f"),
                                       RANGE(0, 0, 100), RANGE(1, 100, 7)));
    const char *after =
        scratch_file("after.qtd", QTD(CODE(0, "Javascript", 8, 1, "f"), CODE(1, "Javascript", 14, 1, "f"),
                                      RANGE(0, 0, 150), RANGE(1, 200, 8)));
    assert_string_equal(REPORT("name self base_self", "--base", before, after),
                        "js f (main.qml:8)|150|100\njs f (main.qml:14)|8|7\n");
}

static void assert_gate(struct outcome outcome, int status, const char *cause) {
    assert_contains(outcome.err, cause);
    assert_int_equal(outcome.status, status);
}

TEST(a_budget_holds_for_every_function_of_that_name) {
    const char *before = scratch_file("two", "events: Ir\nfl=a.c\nfn=init\n1 1000\nfl=b.c\nfn=init\n1 100\n"),
               *after =
                   scratch_file("grown", "events: Ir\nfl=a.c\nfn=init\n1 1000\nfl=b.c\nfn=init\n1 900\n");
    assert_gate(PROWL("--fail-over=init=5%", "--base", before, after), 3, "init in b.c grew from 100 to 900");
    before = scratch_file("overloads", "f(int) 900\nf(long) 100\nfg 5\n");
    assert_gate(
        PROWL("--fail-over=f=5%", "--base", before, scratch_file("one", "f(int) 900\nf(long) 200\nfg 5\n")),
        3, "f(long) grew");
    assert_int_equal(
        PROWL("--fail-over=f=5%", "--base", before, scratch_file("other", "f(int) 900\nf(long) 100\nfg 50\n"))
            .status,
        0);
}

TEST(a_budget_that_nothing_could_exceed_is_refused) {
    assert_gate(PROWL("--fail-over=log=5%", "--base", BEFORE, AFTER), 1, "log is gone");
    assert_gate(PROWL("--fail-over=5%", "--base", BEFORE, scratch_file("nothing", "main;parse 0\n")), 1,
                "the new profile is empty");
    assert_gate(PROWL("--fail-over=50%", "--focus=prase", "--base", BEFORE, AFTER), 2,
                "--focus 'prase' matches no function");
    assert_gate(PROWL("--fail-over=50%", "--focus=log", "--base", BEFORE, AFTER), 1,
                "nothing that is selected");
    assert_gate(PROWL("--fail-over=5%", "--scale-base", "--base", BEFORE, AFTER), 2,
                "makes the totals equal");
    assert_int_equal(PROWL("--fail-over=main=5%", "--scale-base", "--base", BEFORE, AFTER).status, 0);
}

TEST(sides_that_share_only_samples_pass_only_if_those_are_asked_for) {
    const char *before = scratch_file("cycles", "a 1 1.0: 10 cycles:\n\t1 f (/a)\n\n"),
               *after = scratch_file("clock", "a 1 1.0: 9000 cpu-clock:\n\t1 f (/a)\n\n");
    assert_gate(PROWL("--fail-over=5%", "--base", before, after), 1, "depends on the rate");
    assert_int_equal(PROWL("--fail-over=5%", "--event=samples", "--base", before, after).status, 0);
}

TEST(a_cut_file_passes_only_by_force) {
    const char *cut = scratch_file("cut", "main;parse 145\nmain;dr");
    assert_gate(PROWL("--fail-over=5%", "--base", BEFORE, cut), 1, "costs may be missing");
    assert_int_equal(PROWL("--fail-over=5%", "--force", "--base", BEFORE, cut).status, 0);
    assert_int_equal(PROWL("--fail-over=parse=5%", "--base", BEFORE, cut).status, 3);
}

// Noise is 2 * sqrt(200 + 220) = 41 samples for the total, and 2 * sqrt(100 + 150) = 32 for parse.
TEST(a_change_within_sampling_noise_is_called_that) {
    assert_gate(PROWL("--fail-over=5%", "--base", BEFORE, AFTER), 3,
                "within sampling noise: 200 and 220 samples can't show less than 20.5%");
    assert_lacks(PROWL("--fail-over=parse=5%", "--base", BEFORE, AFTER).err, "noise");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rows_sort_by_the_size_of_the_change_and_mark_what_came_or_went),
        cmocka_unit_test(the_base_can_be_scaled_to_the_same_total),
        cmocka_unit_test(builds_from_different_directories_match_and_namesakes_stay_apart),
        cmocka_unit_test(rust_hashes_do_not_keep_functions_apart),
        cmocka_unit_test(a_namesake_that_vanished_is_not_added_to_one_that_stayed),
        cmocka_unit_test(a_budget_fails_only_when_growth_is_beyond_it),
        cmocka_unit_test(profiles_with_no_event_in_common_list_what_each_has),
        cmocka_unit_test(the_event_shown_is_one_that_both_sides_have),
        cmocka_unit_test(namesakes_that_an_edit_has_shifted_are_matched_in_order),
        cmocka_unit_test(a_budget_holds_for_every_function_of_that_name),
        cmocka_unit_test(a_budget_that_nothing_could_exceed_is_refused),
        cmocka_unit_test(sides_that_share_only_samples_pass_only_if_those_are_asked_for),
        cmocka_unit_test(a_cut_file_passes_only_by_force),
        cmocka_unit_test(a_change_within_sampling_noise_is_called_that),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
