// Trees, folded stacks and indirect calls of profiles that have stacks.
#include "prowl/base/text.h"
#include "support/run.h"
#include "support/test.h"

static const char *shop(void) {
    return scratch_file("shop.folded", "main;load;read 2\n"
                                       "main;run 1\n"
                                       "main;run;sort;compare 8\n"
                                       "main;run;read 4\n"
                                       "idle 3\n");
}

static const char *recursive(void) {
    return scratch_file("recursive.folded", "main;walk;visit;walk;visit;hash 5\n"
                                            "main;walk;hash 2\n"
                                            "main;hash 10\n");
}

TEST(a_tree_lists_the_costliest_child_first) {
    assert_string_equal(REPORT("depth name inclusive self", "--report=tree", shop()), "0|main|15|0\n"
                                                                                      "1|run|13|1\n"
                                                                                      "2|sort|8|0\n"
                                                                                      "3|compare|8|8\n"
                                                                                      "2|read|4|4\n"
                                                                                      "1|load|2|0\n"
                                                                                      "2|read|2|2\n"
                                                                                      "0|idle|3|3\n");
}

TEST(a_second_event_moves_no_column_of_a_tree) {
    assert_contains(PROWL("--report=tree", "--format=tsv", "-E", "samples", shop()).out,
                    "depth\tname\tfile\tobject\tinclusive\tself\tcalls\tsecond_inclusive\tsecond_self\n");
}

TEST(bottom_up_splits_each_self_cost_among_its_callers) {
    assert_contains(REPORT("depth name inclusive self", "--report=bottom-up", shop()), "0|read|6|6\n"
                                                                                       "1|run|4|0\n"
                                                                                       "2|main|4|0\n"
                                                                                       "1|load|2|0\n"
                                                                                       "2|main|2|0\n"
                                                                                       "0|idle|3|3\n");
}

TEST(paths_of_the_baseline_are_matched_and_ordered_by_change) {
    const char *base =
        scratch_file("base.folded", "main;run;sort;compare 7\nmain;log 5\nmain;run;read 4\nidle 3\n");
    assert_string_equal(
        REPORT("name base_inclusive delta_inclusive", "--report=tree", "--base", base, shop()),
        "main|16|-1\nlog|5|-5\nrun|11|2\nsort|7|1\ncompare|7|1\nread|4|0\nload|0|2\nread|0|2\nidle|3|0\n");
    const char *text = output_of(PROWL("--report=tree", "--base", base, shop()));
    assert_contains(text, "log [gone]");
    assert_contains(text, "read [new]");
}

TEST(a_cut_tree_keeps_the_costly_branches_and_skips_plain_runs) {
    const char *path = scratch_file("runs.folded", "a;b;c;d;e;f;hot 50\na;b;c;d;e;f;cold 1\nother 30\n");
    const char *text = output_of(PROWL("--report=tree", "-n4", path));
    assert_contains(text, "[via 5 more] hot\n");
    assert_contains(text, "other\n");
    assert_contains(text, "-n 0 shows all");
    assert_lacks(output_of(PROWL("--report=tree", path)), "more]");
}

TEST(folded_stacks_are_plain_lines_costliest_first) {
    assert_string_equal(output_of(PROWL("--report=folded", shop())),
                        "main;run;sort;compare 8\nmain;run;read 4\nidle 3\nmain;load;read 2\nmain;run 1\n");
    assert_string_equal(output_of(PROWL("--report=folded", "-n1", shop())), "main;run;sort;compare 8\n");
}

TEST(folded_stacks_read_back_with_the_same_costs) {
    const char *recorded = "tests/data/stacks/perf-fp.txt.gz";
    const char *path = scratch_file("back.folded", output_of(PROWL("--report=folded", recorded)));
    assert_string_equal(REPORT("name self inclusive", "--sort=name", path),
                        REPORT("name self inclusive", "--sort=name", recorded));
}

TEST(folded_names_cannot_split_a_stack_or_start_a_comment) {
    const char *path = scratch_file("names.callgrind", "events: Ir\nfn=#run(Ljava/List;)V\n1 7\n");
    assert_string_equal(output_of(PROWL("--report=folded", path)), "\\x23run(Ljava/List:)V 7\n");
}

TEST(folded_stacks_have_two_counts_when_comparing) {
    const char *base = scratch_file("idle.folded", "idle 30\n");
    assert_contains(output_of(PROWL("--report=folded", "--base", base, shop())), "idle 30 3\n");
}

TEST(indirect_calls_count_each_stack_once_at_the_least_distance) {
    assert_string_equal(REPORT("name distance inclusive", "--report=all-callers", "-f", "hash", recursive()),
                        "main|1|17\nwalk|1|7\nvisit|1|5\n");
    assert_string_equal(
        REPORT("name distance inclusive self", "--report=all-callees", "-f", "walk", recursive()),
        "hash|1|7|7\nvisit|1|5|0\nwalk|2|5|0\n");
}

TEST(a_stack_a_hundred_thousand_deep_gives_every_report) {
    struct text stack = {0};
    text_add_repeated(&stack, "f;", 99999);
    text_add(&stack, "leaf 3\n");
    const char *path = scratch_file("deep.folded", stack.data);
    assert_string_equal(output_of(PROWL("--report=folded", path)), stack.data);
    assert_contains(output_of(PROWL("--report=tree", path)), "[via 99998 more] leaf");
    assert_contains(REPORT("depth name", "--report=bottom-up", path), "\n99999|f\n");
    assert_string_equal(REPORT("name inclusive", "--report=all-callers", "-f", "leaf", path), "f|3\n");
    text_free(&stack);
}

TEST(dot_has_a_node_for_each_function_and_an_edge_for_each_call) {
    const char *graph = output_of(PROWL("--report=dot", "--absolute", shop()));
    assert_contains(graph, "f0 [label=\"main\\n15, self 0\"");
    assert_contains(graph, "f1 [label=\"run\\n13, self 1\"");
    assert_contains(graph, "f0 -> f1 [label=\"13\"");
    const char *around = output_of(PROWL("--report=dot", "-f", "load", shop()));
    assert_contains(around, "3 of 7 functions");
    assert_lacks(around, "sort");
}

TEST(graphviz_shows_awkward_names_as_they_are) {
    require_program("dot");
    const char *path = scratch_file("awkward.folded", "say \"hi\" \\N;a<b>&c];ends\\ 1\n");
    const char *graph = scratch_file("awkward.dot", output_of(PROWL("--report=dot", path)));
    const char *picture = output_of(RUN("dot", "-Tsvg", graph));
    assert_contains(picture, ">say &quot;hi&quot; \\N<");
    assert_contains(picture, ">a&lt;b&gt;&amp;c]<");
    assert_contains(picture, ">ends\\<");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tree_lists_the_costliest_child_first),
        cmocka_unit_test(a_second_event_moves_no_column_of_a_tree),
        cmocka_unit_test(bottom_up_splits_each_self_cost_among_its_callers),
        cmocka_unit_test(paths_of_the_baseline_are_matched_and_ordered_by_change),
        cmocka_unit_test(a_cut_tree_keeps_the_costly_branches_and_skips_plain_runs),
        cmocka_unit_test(folded_stacks_are_plain_lines_costliest_first),
        cmocka_unit_test(folded_stacks_read_back_with_the_same_costs),
        cmocka_unit_test(folded_names_cannot_split_a_stack_or_start_a_comment),
        cmocka_unit_test(folded_stacks_have_two_counts_when_comparing),
        cmocka_unit_test(indirect_calls_count_each_stack_once_at_the_least_distance),
        cmocka_unit_test(a_stack_a_hundred_thousand_deep_gives_every_report),
        cmocka_unit_test(dot_has_a_node_for_each_function_and_an_edge_for_each_call),
        cmocka_unit_test(graphviz_shows_awkward_names_as_they_are),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
