#include "prowl/base/text.h"
#include "support/run.h"
#include "support/test.h"

#define FIRST "app 7 1.000000: 10 cycles:u: \n\t11 leaf+0x1 (/bin/app)\n\t21 main+0x1 (/bin/app)\n\n"
#define SECOND_HEAD "app 7 2.000000: 200 cycles:u: \n"
#define SECOND SECOND_HEAD "\t31 other+0x1 (/bin/app)\n\t22 main+0x2 (/bin/app)\n\n"

static const char *costs_of(const char *text) {
    return REPORT("name self inclusive", scratch_file("perf.txt", text));
}

static const char *warnings_of(const char *text) {
    return PROWL("--report", scratch_file("perf.txt", text)).err;
}

TEST(costs_are_those_of_perf_report) {
    const char *rows =
        REPORT("name self inclusive", "-e", "samples", "tests/data/stacks/perf-srcline.txt.gz");
    assert_contains(rows, "checksum|53|53\nparse_item|50|73\n__GI___libc_write|44|44\napply_tax|40|40\n");
    assert_contains(rows, "\nmain|0|148\n");
}

TEST(the_period_is_the_weight_and_a_clock_counts_nanoseconds) {
    // 220 samples of 2,004,008 ns.
    assert_string_equal(REPORT("name unit total", "--report=events", "tests/data/stacks/perf-srcline.txt.gz"),
                        "cpu-clock|ns|440881760\nsamples||220\n");
    const char *unweighted = scratch_file("perf.txt", "app 7 1.0: cpu-clock: 11 f (/a)\n");
    assert_string_equal(REPORT("name unit total", "--report=events", unweighted),
                        "cpu-clock||1\nsamples||1\n");
}

TEST(threads_are_parts_under_their_last_name) {
    const char *path = scratch_file("perf.txt", "  sh 5/9 1.0: 1 cycles: 11 f (/a)\n"
                                                "io 2 5/6 2.0: 2 cycles: 11 f (/a)\n"
                                                " app 5/9 3.0: 4 cycles: 11 f (/a)\n");
    assert_string_equal(REPORT("name pid tid self", "--report=parts", path), "app|5|9|5\nio 2|5|6|2\n");
    assert_string_equal(REPORT("self", "--range=1s..2s", path), "2\n");
}

TEST(an_inlined_frame_takes_the_object_of_its_host) {
    const char *path =
        scratch_file("perf.txt", "app 7 1.0: 1 cycles: \n\t11 inner+0x1 (inlined)\n\t11 host+0x1 (/a)\n"
                                 "\t99 alone+0x1 (inlined)\n\t21 main+0x1 (/a)\n\n");
    assert_string_equal(REPORT("name object", "--sort=name", path), "alone|\nhost|/a\ninner|/a\nmain|/a\n");
}

TEST(source_lines_are_those_of_perf_report) {
    assert_string_equal(REPORT("line self", "--report=source", "-f", "checksum", "-e", "samples",
                               "tests/data/stacks/perf-srcline.txt.gz"),
                        "10|19\n11|12\n12|20\n13|2\n");
}

TEST(missing_symbols_are_summed_by_object_with_a_hint) {
    const char *text = "a 7 1.0: 4 cycles: 11 [unknown] (/lib/libx.so)\n"
                       "a 7 2.0: 3 cycles: 12 libx.so[+12] (/lib/libx.so)\n"
                       "a 7 3.0: 2 cycles: ffffffff81000000 [unknown] ([kernel.kallsyms])\n"
                       "a 7 4.0: 1 cycles: 0 [unknown] ([unknown])\n";
    assert_string_equal(costs_of(text), "[libx.so]|7|7\n[kernel.kallsyms]|2|2\n[unknown]|1|1\n");
    assert_contains(warnings_of(text), "100% of the cost has no symbol, most of all in [libx.so]; keep");
    assert_string_equal(warnings_of(FIRST SECOND "app 7 3.0: 1 cycles: \n\t1 [unknown] (/a)\n\n"), "");
}

TEST(line_endings_comments_and_indentation_change_nothing) {
    const char *expected = "other|200|200\nleaf|10|10\nmain|0|210\n";
    assert_string_equal(costs_of(FIRST SECOND), expected);
    assert_string_equal(
        costs_of("\xef\xbb\xbf# nrcpus online : 4\r\n\r\n"
                 "app 7 1.000000: 10 cycles:u: \r\n11 leaf (/bin/app)\r\n21 main (/bin/app)\r\n"
                 "app 7 2.000000: 200 cycles:u:\r\n    31 other (/bin/app)\r\n    22 main (/bin/app)"),
        expected);
}

TEST(a_file_cut_anywhere_in_a_sample_says_so) {
    const char *text = FIRST SECOND;
    for (int length = sizeof FIRST; text[length]; length++) {
        struct outcome outcome =
            PROWL("--format=tsv", scratch_file("cut.txt", formatted("%.*s", length, text)));
        assert_contains(columns_of(output_of(outcome), "name self"), "leaf|10\n");
        assert_contains(outcome.err, "cut.txt:");
    }
    assert_string_equal(costs_of(FIRST SECOND_HEAD "\t31 other+0x1 (/bin/app)\n\t22 ma"),
                        "leaf|10|10\nmain|0|10\n");
    assert_string_equal(costs_of(FIRST SECOND_HEAD), "leaf|10|10\nmain|0|10\n");
}

TEST(a_damaged_sample_is_skipped_whole) {
    const char *text = SECOND_HEAD "\t31 other+0x1 (/bin/app)\n\t??\n\t22 main+0x2 (/bin/app)\n\n" FIRST;
    assert_string_equal(costs_of(text), "leaf|10|10\nmain|0|10\n");
    assert_contains(warnings_of(text), "perf.txt:3: a sample is cut or damaged");
    assert_string_equal(costs_of(FIRST "app ?? cycles:u:\n\t31 other+0x1 (/bin/app)\n\n"),
                        "leaf|10|10\nmain|0|10\n");
}

TEST(messages_from_perf_between_samples_cost_nothing) {
    const char *text = "Warning:\nProcessed 5\n" FIRST "Check IO/CPU overload!\n" SECOND;
    assert_string_equal(costs_of(text), costs_of(FIRST SECOND));
    assert_contains(warnings_of(text), "perf.txt:1: not a sample or a frame");
}

TEST(lost_samples_are_reported) {
    assert_contains(warnings_of(FIRST "app 7 1.5: PERF_RECORD_LOST lost 12\n" SECOND), "samples were lost");
}

static const char *stack_of_depth(size_t depth) {
    struct text text = {0};
    text_add(&text, SECOND_HEAD);
    text_add_repeated(&text, "\t1 f (a)\n", depth);
    text_add(&text, "\n");
    const char *path = scratch_file("deep.txt", text.data);
    text_free(&text);
    return path;
}

TEST(a_stack_100000_deep_loads_and_one_past_the_limit_is_refused) {
    assert_string_equal(REPORT("name self inclusive", stack_of_depth(100000)), "f|200|200\n");
    struct outcome outcome = PROWL("--report", stack_of_depth(1000001));
    assert_int_equal(outcome.status, 1);
    assert_contains(outcome.err, "deeper than 1000000 frames");
}

TEST(a_blank_line_after_every_line_changes_nothing) {
    const char *recorded = "tests/data/stacks/perf-srcline.txt.gz", *spaced = scratch_path("spaced.txt");
    output_of(RUN("sh", "-c", "gzip -dc \"$0\" | sed G >\"$1\"", recorded, spaced));
    struct outcome outcome = PROWL("--report=folded", spaced);
    assert_string_equal(outcome.out, output_of(PROWL("--report=folded", recorded)));
    assert_lacks(outcome.err, "cut");
}

TEST(samples_whose_stack_perf_dropped_are_counted_in_a_note) {
    assert_string_equal(costs_of(SECOND_HEAD "\n" FIRST), "[unknown]|200|200\nleaf|10|10\nmain|0|10\n");
    assert_contains(warnings_of(SECOND_HEAD "\n" FIRST), "perf printed no stack for 1 of the samples");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(costs_are_those_of_perf_report),
        cmocka_unit_test(the_period_is_the_weight_and_a_clock_counts_nanoseconds),
        cmocka_unit_test(threads_are_parts_under_their_last_name),
        cmocka_unit_test(an_inlined_frame_takes_the_object_of_its_host),
        cmocka_unit_test(source_lines_are_those_of_perf_report),
        cmocka_unit_test(missing_symbols_are_summed_by_object_with_a_hint),
        cmocka_unit_test(line_endings_comments_and_indentation_change_nothing),
        cmocka_unit_test(a_file_cut_anywhere_in_a_sample_says_so),
        cmocka_unit_test(a_damaged_sample_is_skipped_whole),
        cmocka_unit_test(messages_from_perf_between_samples_cost_nothing),
        cmocka_unit_test(lost_samples_are_reported),
        cmocka_unit_test(a_stack_100000_deep_loads_and_one_past_the_limit_is_refused),
        cmocka_unit_test(a_blank_line_after_every_line_changes_nothing),
        cmocka_unit_test(samples_whose_stack_perf_dropped_are_counted_in_a_note),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
