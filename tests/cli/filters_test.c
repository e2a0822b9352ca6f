// Focus, ignore, hide and the switches, on stacks whose sums can be done by eye.
#include "support/run.h"
#include "support/test.h"

static const char *stacks(void) {
    return scratch_file(
        "stacks",
        "main;parse;malloc 1\nmain;draw;malloc 2\nmain;draw 4\nmain;draw;write;sys_write_[k] 8\nidle 16\n");
}

#define COSTS(...) REPORT("name self inclusive", "-s", "name", __VA_ARGS__)

TEST(focus_keeps_and_ignore_drops_whole_stacks) {
    assert_string_equal(COSTS("--focus=malloc", stacks()), "draw|0|2\nmain|0|3\nmalloc|3|3\nparse|0|1\n");
    assert_string_equal(COSTS("--focus=malloc", "--focus=draw", stacks()),
                        "draw|0|2\nmain|0|2\nmalloc|2|2\n");
    assert_string_equal(COSTS("--ignore=draw|parse", stacks()), "idle|16|16\n");
    assert_string_equal(REPORT("total", "--report=events", "--focus=malloc", stacks()), "3\n");
}

TEST(a_hidden_function_gives_its_cost_to_its_caller_and_the_total_stays) {
    assert_string_equal(COSTS("--hide=draw|write|idle", stacks()),
                        "[hidden]|16|16\nmain|12|15\nmalloc|3|3\nparse|0|1\n");
    assert_string_equal(REPORT("name inclusive", "--report=callers", "-f", "malloc", "--hide=draw", stacks()),
                        "main|2\nparse|1\n");
}

TEST(kernel_frames_can_be_hidden) {
    assert_contains(COSTS("--hide-kernel", stacks()), "parse|0|1\nwrite|8|8\n");
}

TEST(recursion_counts_once_per_stack_and_can_be_folded) {
    const char *path = scratch_file("recursion", "f;f;f;g 1\nf;g;f 2\n");
    assert_string_equal(COSTS(path), "f|2|3\ng|1|3\n");
    assert_string_equal(REPORT("name inclusive", "--report=callees", "-f", "f", path), "g|3\nf|1\n");
    assert_string_equal(REPORT("depth name inclusive", "--report=tree", "--fold-recursion", path),
                        "0|f|3\n1|g|3\n2|f|2\n");
}

TEST(instantiations_merge) {
    const char *path = scratch_file("templates", "main;V<int>::add(int) 1\nmain;V<long>::add(long) 2\n");
    assert_string_equal(COSTS("--merge-templates", path), "V<...>::add|3|3\nmain|0|3\n");
}

TEST(a_text_report_names_what_is_in_force) {
    assert_contains(output_of(PROWL("--hide=idle", "--range=1s..", stacks())),
                    "window 1s.. (untimed parts count whole)  hide idle\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(focus_keeps_and_ignore_drops_whole_stacks),
        cmocka_unit_test(a_hidden_function_gives_its_cost_to_its_caller_and_the_total_stays),
        cmocka_unit_test(kernel_frames_can_be_hidden),
        cmocka_unit_test(recursion_counts_once_per_stack_and_can_be_folded),
        cmocka_unit_test(instantiations_merge),
        cmocka_unit_test(a_text_report_names_what_is_in_force),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
