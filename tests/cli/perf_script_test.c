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

TEST(a_host_printed_as_inlined_takes_the_object_of_its_innermost_frame) {
    const char *path =
        scratch_file("perf.txt", "app 7 1.0: 1 cycles: \n\t11 f.part.0+0x1 (/a)\n\t11 f+0x1 (inlined)\n\n");
    assert_string_equal(REPORT("name object", "--sort=name", path), "f|/a\nf.part.0|/a\n");
}

TEST(overloads_stay_apart_where_their_names_are_mangled) {
    assert_string_equal(
        REPORT("self", scratch_file("perf.txt", "app 7 1.0: 2 cycles: 11 _ZN4shop5priceEi+0x1 (/a)\n"
                                                "app 7 2.0: 1 cycles: 21 _ZN4shop5priceEd+0x1 (/a)\n")),
        "2\n1\n");
}

TEST(samples_carry_comm_pid_and_cpu_as_labels) {
    const char *path = scratch_file("perf.txt", " sh 11/11 [001] 1.0: 5 cycles: 11 f (/a)\n"
                                                "cc1 11/11 [000] 2.0: 30 cycles: 11 f (/a)\n"
                                                "cc1 12/12 [001] 3.0: 40 cycles: 11 f (/a)\n");
    assert_string_equal(REPORT("self", "--label=comm=cc1", path), "70\n");
    assert_string_equal(REPORT("self", "--label=pid=11", "--label=cpu=1", path), "5\n");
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
    assert_contains(warnings_of(FIRST SECOND_HEAD "\t??\n\n"),
                    "left out 1 of the samples, with at least 200 of cycles");
    assert_string_equal(costs_of(FIRST "app ?? cycles:u:\n\t31 other+0x1 (/bin/app)\n\n"),
                        "leaf|10|10\nmain|0|10\n");
}

TEST(messages_from_perf_between_samples_cost_nothing) {
    const char *text = "Warning:\nProcessed 5\n" FIRST "Check IO/CPU overload!\n" SECOND;
    assert_string_equal(costs_of(text), costs_of(FIRST SECOND));
    assert_contains(warnings_of(text), "perf.txt:1: not a sample or a frame");
}

TEST(lost_samples_are_reported) {
    assert_contains(warnings_of(FIRST "app 7 1.5: PERF_RECORD_LOST lost 12\n" SECOND
                                      "app 7 2.5: PERF_RECORD_LOST lost 3\n"),
                    "15 samples were lost");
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

// Headers as perf 6.1 prints them for several -F lists, up to where the frames start.
static const char *const headers[] = {
    "app ",
    "",
    " 4100 ",
    "[001] ",
    "  940.559824: ",
    "cpu-clock: ",
    "worker 1 [001]   940.559824: cpu-clock: ",
    "app  4100 [001] U     2026-01-02 17:09:52.529222   940,559824:          1 cpu-clock: ",
    "app  4100   940.559824: page-faults:     7f400492db60 _DYNAMIC+0x0 (/libc.so.6)",
    "app  4100   940.559824: cpu/mem-loads/P:     7f0000001010      1e05080021 |OP LOAD|BLK  N/A          41",
    "app  4100   940.559824: sched:sched_stat_runtime: comm=app pid=4100 runtime=12 [ns]",
};

// What -F adds after the frames.
static const char *const trailers[] = {
    "",
    " insn: 7e dc",
    " ABI:2    AX:0x1f7ef    BX:0x7ffe5f869218  ilen: 3 insn: 48 39 cf",
    "        1a2b3c40 4K 2M",
    " 0x401130/0x401150/P/-/-/0  0x401160/0x401120/M/-/-/3 ",
    " sum+0x4 (/app)/main+0x9 (/app)/P/-/-/0/COND/- ",
    " \t IPC: 0.52 (13/25) ",
};

static void assert_counts(const char *text, const char *expected) {
    struct outcome outcome = PROWL("--format=tsv", "-e", "samples", scratch_file("perf.txt", text));
    assert_string_equal(columns_of(output_of(outcome), "name object self inclusive"), expected);
    assert_string_equal(outcome.err, "");
}

static void assert_fields_change_nothing(const char *header, const char *trailer) {
    const char *chain = formatted(
        "%s\n\t            1130 sum(int (*)())+0x4 (/app)\n\t            1150 main+0x9 (/app)\n%s\n", header,
        trailer);
    assert_counts(formatted("%s%s%s", chain, chain, chain), "sum(int (*)())|/app|3|3\nmain|/app|0|3\n");
    const char *flat =
        formatted("%s     55d271dee130 sum+0x4 (/app)%s\n%s ffffffff81000010 entry ([kernel])%s\n", header,
                  trailer, header, trailer);
    assert_counts(flat, "sum|/app|1|1\nentry|[kernel]|1|1\n");
}

TEST(any_list_of_fields_gives_the_same_costs) {
    for (size_t i = 0; i < COUNT_OF(headers); i++)
        assert_fields_change_nothing(headers[i], "");
    for (size_t i = 0; i < COUNT_OF(trailers); i++) {
        assert_fields_change_nothing("app  4100   940.559824: cycles: ", trailers[i]);
        assert_fields_change_nothing("             app ", trailers[i]);
    }
    assert_counts("app 7 1.0: cycles: \n\t11 sum (/app)\n insn: 7e dc", "sum|/app|1|1\n");
    assert_counts("     55d271dee130 sum insn: 7e dc\n     55d271dee134 sum insn: 48\n", "sum||2|2\n");
}

TEST(listings_of_code_and_metrics_are_no_samples) {
    assert_counts("app 7 1.0: cycles:      55d271dee130 sum (/app)\n|12           x = y ? 1.5: 2;\n"
                  "\tsum+4:\n\t000055d271dee130\tinsn: 7e dc\napp 7 1.0: \tmetric:    0.52  insn per cycle\n",
                  "sum|/app|1|1\n");
}

TEST(a_source_line_may_have_a_trailer) {
    const char *path = scratch_file("perf.txt", "app 7 1.0: 3 cycles:      55d271dee130 sum (/app)\n"
                                                "  app.c:10 insn: 48 39 d7\n");
    assert_string_equal(REPORT("line self", "--report=source", "-f", "sum", path), "10|3\n");
}

TEST(a_number_that_ends_a_name_is_no_thread_where_none_are_printed) {
    const char *path =
        scratch_file("perf.txt", "     app 1.0: 1 cycles: 11 f (/a)\nworker 2 2.0: 2 cycles: 11 f (/a)\n");
    assert_string_equal(REPORT("self", "--report=parts", path), "3\n");
}

TEST(off_cpu_sums_stand_at_the_end) {
    const char *path = scratch_file("perf.txt", FIRST SECOND
                                    "app 7 18446744069.414584320: 900 offcpu-time: \n\t1 nap (/a)\n\n");
    assert_string_equal(REPORT("name unit total", "--report=events", path),
                        "cycles||210\nsamples||3\noffcpu-time|ns|900\n");
    assert_string_equal(REPORT("name self", "-e", "offcpu-time", "--range=1s..2s", path), "nap|900\n");
    assert_contains(PROWL("--report", path).err, "1 of the samples have no time");
}

TEST(the_kinds_of_core_add_up) {
    assert_string_equal(costs_of("app 7 1.0: 1 cpu_atom/cycles/P: 11 start (/a)\n"
                                 "app 7 2.0: 90 cpu_core/cycles/P: 21 work (/a)\n"),
                        "work|90|90\nstart|1|1\n");
    // Raw events can't, so the kind with the most samples opens.
    assert_string_equal(costs_of("app 7 1.0: 1 cpu_atom/event=0x3c/: 11 start (/a)\n"
                                 "app 7 2.0: 40 cpu_core/event=0x3c/: 21 work (/a)\n"
                                 "app 7 3.0: 50 cpu_core/event=0x3c/: 21 work (/a)\n"),
                        "work|90|90\n");
}

TEST(a_tracepoint_keeps_the_period_that_is_printed) {
    assert_string_equal(
        costs_of("app 7 [001] 1.0:    4000 sched:sched_stat_runtime: runtime=4000 [ns]\n\t1 f (/a)\n\n"),
        "f|4000|4000\n");
}

TEST(a_period_out_of_range_is_not_taken_for_1) {
    assert_contains(warnings_of(FIRST "app 7 2.0: 18446744073709551615 cycles: \n\t1 f (/a)\n\n"),
                    "left out 1 of");
}

TEST(a_probe_of_any_group_is_told_from_modifiers_by_its_fields) {
    const char *path =
        scratch_file("probes.txt", "app 100 [001] 5.001: mine:up: (401126)\n\t 1126 up (/app)\n\n"
                                   "app 100 [001] 5.002: mine:keep: size=4\n\t 1226 keep (/app)\n\n"
                                   "app 100 [001] 5.003: mine:keep:u: size=4\n\t 1226 keep (/app)\n\n"
                                   "app 100 [001] 5.004: 9 inst_retired:up: \n\t 1226 keep (/app)\n\n");
    assert_string_equal(REPORT("name total", "--report=events", path),
                        "mine:up|1\nsamples|4\nmine:keep|2\ninst_retired|9\n");
}

TEST(a_wide_pid_and_tid_are_no_period) {
    const char *path =
        scratch_file("ids.txt", "app 14327/14328 \n\t 1126 hot\n\napp 14327/14328 \n\t 1126 hot\n\n");
    assert_string_equal(REPORT("name total", "--report=events", path), "samples|2\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(costs_are_those_of_perf_report),
        cmocka_unit_test(the_period_is_the_weight_and_a_clock_counts_nanoseconds),
        cmocka_unit_test(threads_are_parts_under_their_last_name),
        cmocka_unit_test(an_inlined_frame_takes_the_object_of_its_host),
        cmocka_unit_test(a_host_printed_as_inlined_takes_the_object_of_its_innermost_frame),
        cmocka_unit_test(overloads_stay_apart_where_their_names_are_mangled),
        cmocka_unit_test(samples_carry_comm_pid_and_cpu_as_labels),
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
        cmocka_unit_test(any_list_of_fields_gives_the_same_costs),
        cmocka_unit_test(listings_of_code_and_metrics_are_no_samples),
        cmocka_unit_test(a_source_line_may_have_a_trailer),
        cmocka_unit_test(a_number_that_ends_a_name_is_no_thread_where_none_are_printed),
        cmocka_unit_test(off_cpu_sums_stand_at_the_end),
        cmocka_unit_test(the_kinds_of_core_add_up),
        cmocka_unit_test(a_tracepoint_keeps_the_period_that_is_printed),
        cmocka_unit_test(a_period_out_of_range_is_not_taken_for_1),
        cmocka_unit_test(a_probe_of_any_group_is_told_from_modifiers_by_its_fields),
        cmocka_unit_test(a_wide_pid_and_tid_are_no_period),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
