// Costs from call graphs: inclusive cost, cycles and hidden functions.
#include "prowl/base/text.h"
#include "support/run.h"
#include "support/test.h"

#define CALL(callee, count, cost) "cfn=" #callee "\ncalls=" #count " 0\n1 " #cost "\n"
#define FUNCTION(name, self) "fn=" #name "\n1 " #self "\n"

static const char *profile(const char *body) {
    return scratch_file("callgrind.out", formatted("events: A\n%s", body));
}

// clang-format off
static const char ping_pong[] =
    FUNCTION(main, 1) CALL(ping, 2, 70)
    FUNCTION(ping, 40) CALL(pong, 10, 200)
    FUNCTION(pong, 20) CALL(ping, 8, 150) CALL(leaf, 5, 10)
    FUNCTION(leaf, 10);

// `a` and `b` account for a quarter and three quarters of `outer`.
static const char library[] =
    FUNCTION(a, 1) CALL(outer, 1, 25)
    FUNCTION(b, 2) CALL(outer, 1, 75)
    FUNCTION(outer, 20) CALL(inner, 4, 80)
    FUNCTION(inner, 40) CALL(leaf, 8, 40)
    FUNCTION(leaf, 40);
// clang-format on

TEST(a_cycle_sums_its_members_and_the_calls_from_outside) {
    assert_string_equal(
        REPORT("name self inclusive calls cycle", profile(ping_pong)),
        "<cycle 1>|60|70|2|1\nping|40|40|10|1\npong|20|30|10|1\nleaf|10|10|5|0\nmain|1|71|0|0\n");
}

TEST(without_cycles_nested_calls_count_again) {
    assert_string_equal(REPORT("name inclusive", "--no-cycles", "-n2", profile(ping_pong)),
                        "ping|240\npong|200\n");
}

TEST(calls_to_itself_count_as_calls_but_not_as_cost) {
    assert_string_equal(REPORT("inclusive calls cycle", profile(FUNCTION(f, 5) CALL(f, 9, 30))), "5|9|0\n");
}

TEST(a_thread_root_keeps_the_cost_that_its_callers_do_not_account_for) {
    const char *file =
        profile(FUNCTION(clone, 9) CALL(work, 1, 3) FUNCTION(main, 1) CALL(clone, 1, 2) FUNCTION(work, 3));
    assert_string_equal(REPORT("name inclusive", file), "clone|12\nwork|3\nmain|3\n");
}

TEST(with_cycles_on_nothing_exceeds_the_total) {
    const char *file = profile(FUNCTION(f, 2) CALL(g, 1, 4) FUNCTION(g, 3));
    assert_string_equal(REPORT("name inclusive", file), "g|4\nf|5\n");
}

TEST(negative_costs_are_kept_and_lift_that_limit) {
    assert_string_equal(REPORT("name inclusive", profile(FUNCTION(take, 9) FUNCTION(give, -7))),
                        "take|9\ngive|-7\n");
}

TEST(a_ring_of_very_many_functions_with_no_root_is_one_cycle) {
    enum { COUNT = 200000 };
    struct text text = {0};
    text_add(&text, "events: A\n");
    for (int i = 0; i < COUNT; i++)
        text_addf(&text, "fn=f%d\n1 1\ncfn=f%d\ncalls=1 0\n1 1\n", i, (i + 1) % COUNT);
    const char *file = scratch_file("ring", text.data);
    text_free(&text);
    assert_string_equal(REPORT("name self inclusive", "-n1", file), "<cycle 1>|200000|200000\n");
}

TEST(hidden_cost_and_calls_pass_up_a_chain_in_proportion) {
    const char *file = profile(library);
    assert_string_equal(REPORT("name self inclusive", "--hide", "outer|inner", file),
                        "b|47|77\nleaf|40|40\na|16|26\n");
    assert_string_equal(
        REPORT("name inclusive calls", "--report=callers", "-f", "leaf", "--hide", "outer|inner", file),
        "b|30|6\na|10|2\n");
}

TEST(a_hidden_cycle_goes_to_its_callers_whole) {
    assert_string_equal(REPORT("name self inclusive", "--hide", "p.ng", profile(ping_pong)),
                        "main|61|71\nleaf|10|10\n");
}

TEST(hidden_cost_without_a_visible_caller_has_a_row_of_its_own) {
    assert_string_equal(REPORT("name self inclusive", "--hide", "main|p.ng", profile(ping_pong)),
                        "[hidden]|61|71\nleaf|10|10\n");
}

TEST(hiding_a_hub_between_thousands_of_functions_keeps_the_total) {
    enum { COUNT = 5000 };
    struct text text = {0};
    text_add(&text, "events: A\n" FUNCTION(hub, 1234));
    for (int i = 0; i < COUNT; i++)
        text_addf(&text, "fn=in%d\n" CALL(hub, 1, 3) "fn=hub\ncfn=out%d\ncalls=1 0\n1 2\nfn=out%d\n1 2\n", i,
                  i, i);
    const char *file = scratch_file("hub", text.data);
    text_free(&text);
    assert_string_equal(REPORT("self", "--report=groups", "--group=object", "--hide", "hub", file),
                        "11234\n");
}

// In the first part `shared` is all a's; in the second, a's call has a quarter of its cost.
TEST(each_part_shares_out_its_own_hidden_cost) {
    const char *file = scratch_file(
        "parts", "part: 1\nevents: A\n" FUNCTION(a, 1) CALL(shared, 1, 10)
                     FUNCTION(shared, 10) "part: 2\nevents: A\n" FUNCTION(b, 5) CALL(shared, 1, 30)
                         FUNCTION(a, 2) CALL(shared, 1, 10) FUNCTION(shared, 32) CALL(leaf, 1, 8)
                             FUNCTION(leaf, 8) "part: 3\nevents: A\n" FUNCTION(b, 5));
    assert_string_equal(
        REPORT("function_self function_inclusive", "--report=parts", "-f", "a", "--hide", "shared", file),
        "11|11\n10|12\n0|0\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cycle_sums_its_members_and_the_calls_from_outside),
        cmocka_unit_test(without_cycles_nested_calls_count_again),
        cmocka_unit_test(calls_to_itself_count_as_calls_but_not_as_cost),
        cmocka_unit_test(a_thread_root_keeps_the_cost_that_its_callers_do_not_account_for),
        cmocka_unit_test(with_cycles_on_nothing_exceeds_the_total),
        cmocka_unit_test(negative_costs_are_kept_and_lift_that_limit),
        cmocka_unit_test(a_ring_of_very_many_functions_with_no_root_is_one_cycle),
        cmocka_unit_test(hidden_cost_and_calls_pass_up_a_chain_in_proportion),
        cmocka_unit_test(a_hidden_cycle_goes_to_its_callers_whole),
        cmocka_unit_test(hidden_cost_without_a_visible_caller_has_a_row_of_its_own),
        cmocka_unit_test(hiding_a_hub_between_thousands_of_functions_keeps_the_total),
        cmocka_unit_test(each_part_shares_out_its_own_hidden_cost),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
