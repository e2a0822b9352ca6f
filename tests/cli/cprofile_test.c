// Python's cProfile, profile and pstats.
#include "prowl/base/text.h"
#include "support/run.h"
#include "support/test.h"

#define NEWEST "tests/data/runtimes/cprofile-3.14.prof"

// Python 3's forms of small values. An entry is a key and its figures, which end with its callers.
#define NUMBER(byte) "i" byte "\0\0\0"
#define KEY(name) ")\3z\4a.py" NUMBER("\1") "z\1" name
#define SECONDS_2 "g\0\0\0\0\0\0\0\x40"
#define FIGURES(calls) ")\5" NUMBER("\1") calls SECONDS_2 SECONDS_2 "{"

static struct outcome open_bytes(struct span bytes) {
    return PROWL("--format=tsv", scratch_bytes("app.prof", bytes));
}

static const char *costs_in(struct outcome outcome) {
    return columns_of(output_of(outcome), "name self inclusive calls");
}

TEST(costs_and_calls_are_those_of_pstats) {
    const char *costs = costs_in(PROWL("--format=tsv", NEWEST));
    assert_contains(costs, "fib|139596|139596|740\n");
    assert_contains(costs, "\nmain|10215|212426|1\n");
    assert_contains(costs, "\n{built-in method builtins.len}|481|481|2\n");
    costs = costs_in(PROWL("--format=tsv", "tests/data/runtimes/cprofile-2.7.prof"));
    assert_contains(costs, "fib|98000|98000|740\n");
    assert_contains(costs, "\nmain|9000|118000|1\n");
}

TEST(recursion_counts_every_call_and_makes_cycles) {
    assert_string_equal(REPORT("name calls", "--report=callers", "-f", "fib", NEWEST),
                        "<genexpr>|12\nfib|728\n");
    assert_contains(REPORT("name calls cycle", NEWEST), "\neven|11|1\n");
}

TEST(a_function_has_its_cost_on_its_first_line) {
    assert_string_equal(REPORT("line self", "--report=source", "-f", "fib", NEWEST), "4|139596\n");
}

// Twice fib(5), which makes 15 calls, added to itself.
TEST(calls_from_outside_the_profile_count) {
    assert_contains(costs_in(PROWL("--format=tsv", "tests/data/runtimes/merged.prof")),
                    "fib|21190|21190|60\n");
    assert_lacks(REPORT("name", "--hide=fib", "tests/data/runtimes/merged.prof"), "fib");
}

TEST(the_profile_module_saves_code_and_only_counts_of_calls) {
    static const char *const versions[] = {"2.7", "3.7", "3.14"};
    for (size_t i = 0; i < COUNT_OF(versions); i++) {
        struct outcome outcome =
            PROWL("--format=tsv", formatted("tests/data/runtimes/profile-%s.prof", versions[i]));
        assert_contains(columns_of(output_of(outcome), "name calls"), "fib|740\n");
        assert_contains(outcome.err, "inclusive costs are estimated");
        assert_lacks(outcome.err, "damaged");
    }
    assert_contains(costs_in(PROWL("--format=tsv", "tests/data/runtimes/profile-3.14.prof")),
                    "\nmain|18147|1505864|1\n");
}

TEST(a_count_may_be_long) {
    // 3 + 2 × 2^30
    struct outcome outcome = open_bytes(SPAN("{" KEY("f") FIGURES("l\3\0\0\0\3\0\0\0\2\0") "00"));
    assert_string_equal(costs_in(outcome), "f|2000000000|2000000000|2147483651\n");
    assert_string_equal(outcome.err, "");
}

TEST(samples_are_not_shown_as_calls) {
    assert_string_equal(
        costs_in(open_bytes(SPAN("{" KEY("f") FIGURES(NUMBER("\7")) "0)\1z\x0b__sampled__T0"))),
        "f|2000000000|2000000000|\n");
}

TEST(what_is_whole_is_kept_with_a_warning) {
#define WHOLE "{" KEY("f") FIGURES(NUMBER("\7")) "0"
    const struct span files[] = {
        SPAN(WHOLE),
        SPAN(WHOLE KEY("g") FIGURES(NUMBER("\7")) KEY("f")),
        SPAN(WHOLE KEY("g") "?"),
        SPAN(WHOLE KEY("g") "r\7\0\0\0"),
        SPAN(WHOLE KEY("g") "\xa9\1r\0\0\0\0"
                            "0"), // a tuple that holds itself
        SPAN(WHOLE "0{"),
    };
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        struct outcome outcome = open_bytes(files[i]);
        assert_string_equal(costs_in(outcome), "f|2000000000|2000000000|7\n");
        assert_contains(outcome.err, "is cut or damaged at byte");
    }
    assert_contains(open_bytes(SPAN(WHOLE KEY("g") "N0")).err, "entry 2 is not a function");
    assert_int_equal(open_bytes(SPAN("{" KEY("f"))).status, 1);
    struct text deep = {0};
    text_add_span(&deep, SPAN(WHOLE));
    text_add_repeated(&deep, ")\1", 1000000);
    assert_contains(open_bytes(text_span(&deep)).err, "is cut or damaged at byte");
    text_free(&deep);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(costs_and_calls_are_those_of_pstats),
        cmocka_unit_test(recursion_counts_every_call_and_makes_cycles),
        cmocka_unit_test(a_function_has_its_cost_on_its_first_line),
        cmocka_unit_test(calls_from_outside_the_profile_count),
        cmocka_unit_test(the_profile_module_saves_code_and_only_counts_of_calls),
        cmocka_unit_test(a_count_may_be_long),
        cmocka_unit_test(samples_are_not_shown_as_calls),
        cmocka_unit_test(what_is_whole_is_kept_with_a_warning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
