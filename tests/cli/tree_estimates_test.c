// Paths estimated from profiles that have calls but no stacks.
#include "prowl/base/hash.h"
#include "prowl/base/text.h"
#include "support/run.h"
#include "support/test.h"

#include <inttypes.h>
#include <stdlib.h>

// Each line of `lines` is "FUNCTION SELF" or "CALLER>CALLEE COST".
static const char *graph(const char *lines) {
    struct text file = {0};
    text_add(&file, "events: Ir\n");
    for (struct span rest = span_of(lines); rest.length;) {
        struct span line = span_take_line(&rest), callee = span_take_word(&line);
        struct span caller = span_take_until(&callee, '>');
        text_addf(&file, "fn=%.*s\n", SPAN_QUOTE(caller));
        if (callee.length)
            text_addf(&file, "cfn=%.*s\ncalls=4 1\n", SPAN_QUOTE(callee));
        text_addf(&file, "1%.*s\n", SPAN_QUOTE(line));
    }
    const char *path = scratch_file("graph.callgrind", file.data);
    text_free(&file);
    return path;
}

static const char *folded(const char *path) {
    return output_of(PROWL("--report=folded", path));
}

static int64_t sum_of_lines(const char *numbers) {
    int64_t sum = 0;
    for (char *end; *numbers; numbers = end + 1)
        sum += strtoll(numbers, &end, 10);
    return sum;
}

static const char diamond[] = "main>a 30\nmain>b 10\na>work 30\nb>work 10\nwork 8\nwork>leaf 32\nleaf 32\n";

TEST(a_shared_callee_is_split_in_proportion_to_its_calls) {
    assert_string_equal(folded(graph(diamond)),
                        "main;a;work;leaf 24\nmain;b;work;leaf 8\nmain;a;work 6\nmain;b;work 2\n");
    assert_contains(REPORT("depth name inclusive calls", "--report=tree", graph(diamond)),
                    "2|work|30|4\n3|leaf|24|3\n");
    assert_contains(REPORT("depth name inclusive", "--report=bottom-up", graph(diamond)),
                    "0|leaf|32\n1|work|32\n2|a|24\n3|main|24\n2|b|8\n");
}

TEST(indirect_calls_get_the_same_shares) {
    assert_string_equal(
        REPORT("name distance inclusive", "--report=all-callers", "-f", "leaf", graph(diamond)),
        "work|1|32\nmain|3|32\na|2|24\nb|2|8\n");
    assert_string_equal(REPORT("name inclusive self", "--report=all-callees", "-f", "b", graph(diamond)),
                        "work|10|2\nleaf|8|8\n");
}

TEST(estimates_say_so_to_people_and_to_scripts) {
    assert_contains(output_of(PROWL("--report=tree", graph(diamond))), "Estimated");
    assert_contains(PROWL("--report=bottom-up", "--format=json", graph(diamond)).err, "estimates");
    assert_contains(PROWL("--report=folded", graph(diamond)).err, "estimates");
    assert_lacks(output_of(PROWL("--report=tree", "tests/data/stacks/shop.folded")), "Estimated");
}

TEST(a_cycle_keeps_every_self_cost_however_deep_it_nests) {
    const char *path = graph("main>a 100\na 10\na>b 9000\na>a 70\nb 20\nb>a 8910\nb>leaf 70\nleaf 70\n");
    assert_string_equal(folded(path), "main;a;b;leaf 70\nmain;a;b 20\nmain;a 10\n");
    assert_string_equal(output_of(PROWL("--report=folded", "--no-cycles", path)), folded(path));
}

TEST(a_second_way_into_a_cycle_keeps_its_cost_and_reaches_the_other_members) {
    const char *path = graph("main>x 60\nmain>y 40\nx>a 60\ny>b 40\na 97\na>b 5\nb 1\nb>c 44\nc 2\nc>a 42\n");
    assert_string_equal(folded(path), "main;x;a 60\nmain;y;b;c;a 37\nmain;y;b;c 2\nmain;y;b 1\n");
}

TEST(a_graph_without_a_root_keeps_its_total) {
    assert_string_equal(folded(graph("a 5\na>b 50\nb 5\nb>a 50\n")), "a 5\na;b 5\n");
    assert_string_equal(folded(graph("a 6\na>b 54\nb 4\nb>a 50\n")), "a 6\na;b 4\n");
}

TEST(calls_that_claim_more_than_was_spent_are_scaled_down) {
    assert_string_equal(folded(graph("a>leaf 30\nb>leaf 10\nleaf 8\n")), "a;leaf 6\nb;leaf 2\n");
}

TEST(negative_costs_are_kept) {
    assert_string_equal(folded(graph("main 10\nmain>release -4\nrelease -4\n")),
                        "main 10\nmain;release -4\n");
}

TEST(a_graph_with_countless_paths_is_cut_short_and_keeps_its_total) {
    struct text lines = {0};
    int64_t half = INT64_C(1) << 50;
    for (int level = 0; level < 60; level++)
        text_addf(&lines,
                  "f%d>l%d %" PRId64 "\nf%d>r%d %" PRId64 "\nl%d>f%d %" PRId64 "\nr%d>f%d %" PRId64 "\n",
                  level, level, half, level, level, half, level, level + 1, half, level, level + 1, half);
    text_addf(&lines, "f60 %" PRId64 "\n", 2 * half);
    const char *path = graph(lines.data);
    assert_contains(folded(path), ";[smaller calls] ");
    assert_int_equal(sum_of_lines(REPORT("self", "--report=folded", path)), 2 * half);
    text_free(&lines);
}

static int64_t cost_ending_in(const char *stacks, char name) {
    int64_t sum = 0;
    for (struct span rest = span_of(stacks); rest.length;) {
        struct span line = span_take_line(&rest);
        const char *blank = span_find_last(line, ' ');
        sum += blank[-1] == name ? strtoll(blank, NULL, 10) : 0;
    }
    return sum;
}

// The calls are at random, so the graphs have tangled cycles and costs that don't add up. What slivers and
// rounding lose stays below a hundredth.
TEST(any_graph_gives_each_function_its_own_self_cost) {
    enum { FUNCTIONS = 7, UNIT = 1000000 };
    uint64_t random = 1;
    for (int round = 0; round < 40; round++) {
        struct text lines = {0};
        for (int i = 0; i < FUNCTIONS; i++)
            text_addf(&lines, "%c %d\n", 'A' + i, (i + 1) * UNIT);
        for (int i = 0; i < 4 + round / 3; i++) {
            random = hash_mix(random, 1);
            text_addf(&lines, "%c>%c %d\n", 'A' + (int)(random % FUNCTIONS),
                      'A' + (int)((random >> 16) % FUNCTIONS), (int)((random >> 32) % 20) * UNIT);
        }
        const char *stacks = folded(graph(lines.data));
        for (int i = 0; i < FUNCTIONS; i++)
            assert_in_range(cost_ending_in(stacks, (char)('A' + i)), (i + 1) * UNIT - UNIT / 100,
                            (i + 1) * UNIT + UNIT / 100);
        text_free(&lines);
    }
}

TEST(recorded_cycles_keep_their_total) {
    const char *path = "tests/data/callgrind/cycles.callgrind";
    assert_int_equal(sum_of_lines(REPORT("self", "--report=folded", path)),
                     sum_of_lines(REPORT("self", "--report=parts", path)));
}

TEST(stacks_stay_exact_beside_a_graph_that_counts_another_event) {
    const char *stacks = scratch_file("stacks.folded", "a;work;x 1\nb;work;y 1\n");
    struct outcome outcome = PROWL("--report=folded", "-e", "samples", graph(diamond), stacks);
    assert_string_equal(outcome.out, "a;work;x 1\nb;work;y 1\n");
    assert_lacks(outcome.err, "estimates");
    const char *both = REPORT("self", "--report=folded", "--define", "both = Ir + samples", "-e", "both",
                              graph(diamond), stacks);
    assert_int_equal(sum_of_lines(both), 42);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_shared_callee_is_split_in_proportion_to_its_calls),
        cmocka_unit_test(indirect_calls_get_the_same_shares),
        cmocka_unit_test(estimates_say_so_to_people_and_to_scripts),
        cmocka_unit_test(a_cycle_keeps_every_self_cost_however_deep_it_nests),
        cmocka_unit_test(a_second_way_into_a_cycle_keeps_its_cost_and_reaches_the_other_members),
        cmocka_unit_test(a_graph_without_a_root_keeps_its_total),
        cmocka_unit_test(calls_that_claim_more_than_was_spent_are_scaled_down),
        cmocka_unit_test(negative_costs_are_kept),
        cmocka_unit_test(a_graph_with_countless_paths_is_cut_short_and_keeps_its_total),
        cmocka_unit_test(any_graph_gives_each_function_its_own_self_cost),
        cmocka_unit_test(recorded_cycles_keep_their_total),
        cmocka_unit_test(stacks_stay_exact_beside_a_graph_that_counts_another_event),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
