// The one-page summary, and the Callgrind export beside its peer.
#include "support/run.h"
#include "support/test.h"
#include "support/traces.h"

TEST(the_summary_gives_self_costs_the_hot_path_lines_and_objects) {
    const char *source =
        scratch_file("app.c", "int main() {\n    fill();\n}\nvoid fill() {\n    for (;;) x++;\n}\n");
    const char *profile = scratch_file(
        "run",
        formatted("cmd: ./app 3\nevents: Ir\nob=/bin/app\nfl=%s\nfn=main\n2 10\ncfn=fill\ncalls=1 4\n2 90\n"
                  "fn=fill\n5 70\ncob=/lib/c.so\ncfi=???\ncfn=memset\ncalls=1 0\n5 "
                  "20\nob=/lib/c.so\nfl=???\nfn=memset\n0 20\n",
                  source));
    assert_string_equal(
        REPORT("section cost name", "--report=summary", profile),
        "profile||./app 3\n"
        "function|70|fill\nfunction|20|memset\nfunction|10|main\n"
        "path|100|main\npath|90|fill\n"
        "line|70|for (;;) x++;\nline|10|fill();\n"
        "object|80|app\nobject|20|c.so\n"
        "doubt||20% has no lines, most of all in c.so; build it with -g or install its debug package.\n");
}

TEST(the_summary_of_a_trace_has_threads_and_the_longest_slices) {
    const char *trace =
        scratch_file("trace", "[{\"ph\":\"X\",\"pid\":1,\"tid\":1,\"ts\":0,\"dur\":2,\"name\":\"a\"},"
                              "{\"ph\":\"X\",\"pid\":1,\"tid\":2,\"ts\":5,\"dur\":7,\"name\":\"b\"}]");
    const char *rows = REPORT("section cost where", "--report=summary", trace);
    assert_contains(rows, "part|7000|thread 2\npart|2000|thread 1\n");
    assert_contains(rows, "slice|7000|at 5.00 us\n");
}

TEST(the_summary_of_a_scheduler_trace_has_runners_and_waits) {
    const char *rows = REPORT("section cost name where", "--report=summary", scheduler_trace());
    assert_contains(rows, "runner|50000000|worker|thread 10\n");
    assert_contains(rows, "wait|10000000|worker: audio held CPU 0|at 30");
}

TEST(the_summary_cuts_source_text_from_the_right) {
    const char *source = scratch_file("long.c", formatted("f(a, g(b)); /* %0200d */\n", 0));
    const char *profile = scratch_file("long", formatted("events: Ir\nfl=%s\nfn=f\n1 5\n", source));
    assert_contains(output_of(PROWL("--report=summary", profile)), "f(a, g(b)); /* 000");
}

TEST(the_summary_says_what_makes_the_numbers_doubtful) {
    const char *stripped = scratch_file(
        "stripped", "app 1 1.0: 1 cycles:\n\t10 [unknown] (/bin/app)\n\napp 1 2.0: 1 cycles:\n\t20 ma");
    const char *text = output_of(PROWL("--report=summary", stripped));
    assert_contains(text, "cut");
    assert_contains(text, "100% is in code without symbols");
    assert_contains(text, "Only 1 sample");
    assert_contains(output_of(PROWL("--report=summary", "tests/data/callgrind/cycles.callgrind")),
                    "under a cycle of 3 functions");
}

TEST(callgrind_annotate_reads_the_same_self_costs_from_an_export) {
    require_program("callgrind_annotate");
    const char *stacks =
        scratch_file("stacks", "main;parse 700\nmain;parse;parse 50\nmain 30\nmain;draw 220\n");
    output_of(PROWL("--report=callgrind", "-o", scratch_path("exported"), stacks));
    const char *annotated =
        output_of(RUN("callgrind_annotate", "--threshold=100", "--show-percs=no", scratch_path("exported")));
    assert_contains(annotated, "750  ???:parse");
    assert_contains(annotated, "220  ???:draw");
    assert_contains(annotated, " 30  ???:main");
}

TEST(an_export_keeps_lines_calls_and_all_events_of_the_selected_parts) {
    const char *original = "tests/data/callgrind/cache-branch.callgrind", *exported = scratch_path("whole");
    output_of(PROWL("--report=callgrind", "-o", exported, original));
    assert_string_equal(REPORT("name self inclusive calls", "-s", "name", "-e", "Dw", exported),
                        REPORT("name self inclusive calls", "-s", "name", "-e", "Dw", original));
    assert_string_equal(REPORT("line self inclusive", "--report=source", "-f", "main", exported),
                        REPORT("line self inclusive", "--report=source", "-f", "main", original));
    output_of(PROWL("--report=callgrind", "--parts=2", "-o", scratch_path("second"),
                    "tests/data/callgrind/combined.callgrind"));
    assert_string_equal(REPORT("total", "--report=events", scratch_path("second")),
                        "1633311\n"); // that part's totals: line
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_summary_gives_self_costs_the_hot_path_lines_and_objects),
        cmocka_unit_test(the_summary_of_a_trace_has_threads_and_the_longest_slices),
        cmocka_unit_test(the_summary_of_a_scheduler_trace_has_runners_and_waits),
        cmocka_unit_test(the_summary_cuts_source_text_from_the_right),
        cmocka_unit_test(the_summary_says_what_makes_the_numbers_doubtful),
        cmocka_unit_test(callgrind_annotate_reads_the_same_self_costs_from_an_export),
        cmocka_unit_test(an_export_keeps_lines_calls_and_all_events_of_the_selected_parts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
