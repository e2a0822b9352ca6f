// The events that prowl derives from what the section recorder measured, and prowl's use of the recorder.
#include "support/run.h"
#include "support/test.h"

// A section costs 50 ns: 20 inside it, and 30 in the one around it. Process 2 has no recorder.
static const char *trace(void) {
    return scratch_file("trace.json",
                        "[{\"ph\":\"M\",\"pid\":1,\"name\":\"prowl_sections\",\"args\":{\"section_ns\":50,"
                        "\"inside_ns\":20}},\n"
                        "{\"ph\":\"X\",\"pid\":1,\"tid\":1,\"name\":\"outer\",\"ts\":0,\"dur\":10},\n"
                        "{\"ph\":\"X\",\"pid\":1,\"tid\":1,\"name\":\"middle\",\"ts\":1,\"dur\":4},\n"
                        "{\"ph\":\"X\",\"pid\":1,\"tid\":1,\"name\":\"inner\",\"ts\":2,\"dur\":0.5},\n"
                        "{\"ph\":\"X\",\"pid\":1,\"tid\":1,\"name\":\"inner\",\"ts\":3,\"dur\":0.5},\n"
                        "{\"ph\":\"X\",\"pid\":1,\"tid\":2,\"name\":\"brief\",\"ts\":1,\"dur\":0.015},\n"
                        "{\"ph\":\"X\",\"pid\":2,\"tid\":3,\"name\":\"foreign\",\"ts\":1,\"dur\":1}]\n");
}

#define CORRECTED(...) REPORT("name self inclusive", "--event=corrected", __VA_ARGS__, trace())

TEST(a_section_loses_its_own_share_and_the_whole_cost_of_those_inside) {
    // outer: 10000 - 20 - 3 × 50; middle: 4000 - 20 - 2 × 50; inner: 2 × (500 - 20).
    assert_string_equal(CORRECTED("--thread=1"), "outer|5950|9830\nmiddle|2920|3880\ninner|960|960\n");
}

TEST(a_section_never_loses_more_than_it_took) {
    assert_string_equal(CORRECTED("--thread=2"), "brief|0|0\n");
}

TEST(another_process_is_not_corrected) {
    assert_string_equal(CORRECTED("--thread=3"), "foreign|1000|1000\n");
}

TEST(a_window_takes_out_only_the_overhead_inside_it) {
    assert_string_equal(CORRECTED("--thread=1", "--range=2us..2500ns", "--sort=name"),
                        "inner|480|480\nmiddle|0|480\nouter|0|480\n");
    assert_string_equal(CORRECTED("--thread=1", "--range=2us..3us", "--sort=name"),
                        "inner|480|480\nmiddle|470|950\nouter|0|950\n");
}

TEST(time_stays_the_default_event) {
    assert_string_equal(REPORT("self", "--thread=2", trace()), "15\n");
}

static struct outcome run_traced(const char *path, const char *argument) {
    return RUN("env", formatted("PROWL_TRACE=%s", path), prowl_path(), "--report", argument,
               "tests/data/qml/gallery-creator.qzt");
}

TEST(prowl_traces_its_own_phases) {
    const char *path = scratch_path("own.json");
    output_of(run_traced(path, "--"));
    const char *phases = REPORT("depth name", "--report=tree", path);
    assert_contains(phases, "0|load\n");
    assert_contains(phases, "1|qzt\n");
    assert_contains(phases, "0|report\n");
}

TEST(its_own_trace_replaces_a_file_only_by_force) {
    const char *path = scratch_file("precious", "keep me");
    assert_int_equal(run_traced(path, "--").status, 1);
    assert_string_equal(file_content(path).data, "keep me");
    output_of(run_traced(path, "--force"));
    assert_contains(file_content(path).data, "traceEvents");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_section_loses_its_own_share_and_the_whole_cost_of_those_inside),
        cmocka_unit_test(a_section_never_loses_more_than_it_took),
        cmocka_unit_test(another_process_is_not_corrected),
        cmocka_unit_test(a_window_takes_out_only_the_overhead_inside_it),
        cmocka_unit_test(time_stays_the_default_event),
        cmocka_unit_test(prowl_traces_its_own_phases),
        cmocka_unit_test(its_own_trace_replaces_a_file_only_by_force),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
