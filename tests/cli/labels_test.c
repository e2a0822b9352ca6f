// --label, --split, --merge-lines, and ratios.
#include "support/run.h"
#include "support/test.h"

#define SAMPLES                                                                                              \
    scratch_file("perf", "sh 11/11 [001] 1.000: 5 cycles:\n\t11 spawn (/sh)\n\n"                             \
                         "cc1 11/11 [000] 1.001: 30 cycles:\n\t21 parse (/cc1)\n\t22 main (/cc1)\n\n"        \
                         "cc1 12/12 [001] 1.002: 40 cycles:\n\t31 emit (/cc1)\n\t22 main (/cc1)\n\n")

#define SLICE(name, start, length, args)                                                                     \
    "{\"ph\":\"X\",\"pid\":1,\"name\":\"" name "\",\"ts\":" #start ",\"dur\":" #length ",\"args\":{" args "}}"

// In microseconds: a.h has 10, of which b.h, inside it, has 4. Each has a Parse of 1 without arguments.
#define TRACE                                                                                                \
    scratch_file(                                                                                            \
        "trace",                                                                                             \
        "[" SLICE("Source", 0, 10, "\"file\":\"a.h\",\"unit\":\"x\"") "," SLICE(                             \
            "Parse", 0, 1, "") "," SLICE("Source", 2, 4,                                                     \
                                         "\"file\":\"b.h\"") "," SLICE("Parse", 3, 1,                        \
                                                                       "") "," SLICE("Emit", 10, 7, "") "]")

TEST(the_labels_view_sums_each_value_over_all_parts) {
    assert_string_equal(REPORT("key value self", "--report=labels", SAMPLES),
                        "comm|cc1|70\ncomm|sh|5\npid|12|40\npid|11|35\ncpu|1|45\ncpu|0|30\n");
    assert_string_equal(REPORT("value self", "--report=labels", "--focus=emit", SAMPLES),
                        "cc1|40\n12|40\n1|40\n");
}

TEST(values_are_alternatives_and_keys_must_all_match) {
    assert_string_equal(REPORT("name self", "--label=comm=cc1", "--label=cpu=0", SAMPLES),
                        "parse|30\nmain|0\n");
    assert_string_equal(REPORT("name self", "--label=comm=cc1", "--label=comm=sh", "--label=cpu=1", SAMPLES),
                        "emit|40\nspawn|5\nmain|0\n");
    assert_string_equal(REPORT("name self", "--label=comm!=cc1", SAMPLES), "spawn|5\n");
    assert_string_equal(REPORT("self", "--report=parts", "--label=cpu=0", SAMPLES), "30\n0\n");
}

TEST(a_label_that_nothing_carries_is_named) {
    struct outcome outcome = PROWL("--label=tenant=a", SAMPLES);
    assert_int_equal(outcome.status, 2);
    assert_contains(outcome.err, "no label 'tenant'; this profile has comm pid cpu");
    assert_int_equal(PROWL("--split=tenant", SAMPLES).status, 2);
    assert_contains(PROWL("--label=comm=cc2", SAMPLES).err, "nothing carries the label comm=cc2");
}

TEST(a_slice_has_the_labels_around_it_but_for_its_own_keys) {
    assert_string_equal(REPORT("key value self", "--report=labels", TRACE),
                        "unit|x|10000\nfile|a.h|6000\nfile|b.h|4000\n");
    assert_string_equal(REPORT("name self calls", "--label=file=b.h", "--label=unit=x", TRACE),
                        "Source|3000|1\nParse|1000|1\n");
    assert_string_equal(REPORT("name self", "--label=file!=b.h", TRACE),
                        "Emit|7000\nSource|5000\nParse|1000\n");
    assert_string_equal(REPORT("value self", "--report=labels", "--range=3us..7us", "--label=file", TRACE),
                        "x|4000\nb.h|3000\na.h|1000\n");
}

TEST(splitting_renames_slices_and_puts_samples_under_a_frame) {
    assert_string_equal(REPORT("depth name inclusive", "--report=tree", "--split=file", TRACE),
                        "0|Source a.h|10000\n1|Source b.h|4000\n2|Parse|1000\n1|Parse|1000\n0|Emit|7000\n");
    assert_string_equal(PROWL("--report=folded", "--split=comm", "--split=cpu", "--label=cpu=1", SAMPLES).out,
                        "comm cc1;cpu 1;main;emit 40\ncomm sh;cpu 1;spawn 5\n");
    assert_string_equal(
        REPORT("name base_inclusive", "--split=comm", "--focus=^comm sh", "--base", SAMPLES, SAMPLES),
        "spawn|5\ncomm sh|5\n");
}

TEST(merged_lines_are_one_function_with_costs_by_line) {
    const char *spied =
        scratch_file("spied", "<module> (a.py:9);work (a.py:2) 3\n<module> (a.py:9);work (a.py:4) 5\n"
                              "thread (7);work (b.py) 1\n");
    assert_string_equal(REPORT("name file self", "--merge-lines", spied),
                        "work|a.py|8\nwork|b.py|1\n<module>|a.py|0\nthread (7)||0\n");
    assert_string_equal(REPORT("line self", "--report=source", "-fwork", "--merge-lines", spied),
                        "2|3\n4|5\n");
    const char *before = scratch_file("moved", "work (/old/a.py:12) 2\n"),
               *after = scratch_file("now", "work (/new/a.py:1) 3\nwork (/new/a.py:2) 4\n");
    assert_string_equal(REPORT("name self base_self", "--merge-lines", "--base", before, after),
                        "work|7|2\n");
}

#define COUNTS                                                                                               \
    scratch_file("counts",                                                                                   \
                 "events: I C\nfl=a.c\nfn=main\n1 10 40\n2 30 10\ncfn=f\ncalls=1 5\n3 60 0\nfn=f\n5 60 0\n")

TEST(a_ratio_comes_from_each_rows_own_sums) {
    const char *ratio = "--define=IPC = I / C";
    assert_string_equal(REPORT("name IPC_self IPC_inclusive", ratio, COUNTS), "f||\nmain|0.8|2\n");
    assert_string_equal(REPORT("line IPC_self", ratio, "--report=source", "-fmain", COUNTS),
                        "1|0.25\n2|3\n3|\n");
    assert_string_equal(REPORT("name IPC_inclusive", ratio, "--report=tree", COUNTS), "main|2\nf|\n");
    assert_string_equal(REPORT("IPC_self", ratio, "--report=groups", COUNTS), "2\n");
    assert_string_equal(REPORT("IPC_self", ratio, "--report=parts", COUNTS), "2\n");
    assert_string_equal(REPORT("name total", ratio, "--report=events", COUNTS), "I|100\nC|50\nIPC|2\n");
    assert_string_equal(REPORT("R_self", "--define=R = 300*C/(I + C)", "--report=groups", COUNTS), "100\n");
    assert_string_equal(
        REPORT("value R_self", "--define=R=cycles/samples", "--report=labels", "-n1", SAMPLES), "cc1|35\n");
}

TEST(a_ratio_is_never_summed) {
    assert_contains(PROWL("--define=R = I / C", "--event=R", COUNTS).err, "can't be added up");
    assert_int_equal(PROWL("--define=R = I / C", "--define=S = R + I", COUNTS).status, 2);
    assert_contains(PROWL("--define=R = I + C / C", COUNTS).err, "put a sum in brackets");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_labels_view_sums_each_value_over_all_parts),
        cmocka_unit_test(values_are_alternatives_and_keys_must_all_match),
        cmocka_unit_test(a_label_that_nothing_carries_is_named),
        cmocka_unit_test(a_slice_has_the_labels_around_it_but_for_its_own_keys),
        cmocka_unit_test(splitting_renames_slices_and_puts_samples_under_a_frame),
        cmocka_unit_test(merged_lines_are_one_function_with_costs_by_line),
        cmocka_unit_test(a_ratio_comes_from_each_rows_own_sums),
        cmocka_unit_test(a_ratio_is_never_summed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
