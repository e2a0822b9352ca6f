// .qtd files that are odd, damaged or cut.
#include "prowl/base/limits.h"
#include "prowl/base/text.h"
#include "support/qtd.h"
#include "support/run.h"
#include "support/test.h"

// Lines 2 to 4, so the events start on line 6.
#define TYPES                                                                                                \
    CODE(0, "Javascript", 1, 1, "f"), CODE(1, "Javascript", 2, 1, "g"), CODE(2, "Javascript", 3, 1, "h")

static void assert_loads(const char *content, const char *self_costs, const char *message) {
    struct outcome outcome = PROWL("--format=tsv", scratch_file("trace.qtd", content));
    assert_string_equal(columns_of(output_of(outcome), "self"), self_costs);
    if (message)
        assert_contains(outcome.err, message);
    else
        assert_string_equal(outcome.err, "");
}

static void assert_refused(const char *content, const char *message) {
    struct outcome outcome = PROWL("--report", scratch_file("trace.qtd", content));
    assert_int_equal(outcome.status, 1);
    assert_contains(outcome.err, message);
}

TEST(a_byte_order_mark_and_blank_lines_may_come_first) {
    assert_loads(formatted("\xef\xbb\xbf\r\n\r\n%s", QTD(TYPES, RANGE(0, 0, 5))), "5\n", NULL);
}

TEST(events_of_unknown_types_are_left_out) {
    assert_loads(QTD(TYPES, TYPE(3, "Quick3D", ""), RANGE(0, 0, 5), RANGE(3, 10, 5)), "5\n",
                 "left out 1 of the events");
}

TEST(a_bad_number_loses_only_its_event) {
    assert_loads(QTD(TYPES, RANGE(0, 0, 5), RANGE(1, 10, 1.5), RANGE(1, 20, x), RANGE(2, 30, 3)), "5\n3\n",
                 "trace.qtd:7: duration is \"1.5\", not a whole number; skipped it (2 times)");
}

TEST(an_undeclared_type_loses_only_its_event) {
    assert_loads(QTD(TYPES, RANGE(9, 0, 7), RANGE(0, 10, 5)), "5\n",
                 "trace.qtd:6: event type 9 is not declared");
}

TEST(a_time_out_of_range_loses_only_its_event) {
    assert_loads(QTD(TYPES, RANGE(0, 0, 5), RANGE(1, 10, 9223372036854775807)), "5\n",
                 "trace.qtd:7: a time is out of range");
}

TEST(the_first_of_two_declarations_holds) {
    assert_loads(QTD(TYPES, CODE(1, "Compiling", 0, 0, ""), RANGE(0, 0, 5), RANGE(1, 1, 1)), "4\n1\n",
                 "trace.qtd:5: event type 1 is declared again");
}

TEST(reading_goes_on_after_bad_xml) {
    const char *content = QTD(TYPES, RANGE(0, 0, 5), "<range startTime='10\n", RANGE(1, 20, 4),
                              INSTANT(0, 25, "a='&b;'"), RANGE(2, 30, 3), RANGE(9, 40, 1));
    assert_loads(content, "5\n4\n3\n", "costs near it may be wrong (2 times)");
    assert_loads(content, "5\n4\n3\n", "trace.qtd:11: event type 9");
}

TEST(bad_xml_in_a_type_loses_only_that_type) {
    assert_loads(QTD(CODE(3, "Javascript", 9, 9, "a & b"), TYPES, RANGE(3, 0, 9), RANGE(0, 10, 5)), "5\n",
                 "trace.qtd:2: bad XML");
}

TEST(a_second_trace_in_one_file_is_not_mixed_in) {
    assert_loads(formatted("%s%s", QTD(TYPES, RANGE(0, 0, 5)), QTD(TYPES, RANGE(0, 10, 5))), "5\n",
                 "trace.qtd:8: there is more after the end");
}

TEST(a_range_that_outlasts_its_parent_is_cut) {
    assert_loads(QTD(TYPES, RANGE(0, 0, 10), RANGE(1, 7, 20)), "7\n3\n", "outlast");
}

TEST(a_negative_duration_that_no_swap_explains_is_a_warning) {
    assert_loads(QTD(TYPES, RANGE(0, 50, -20), RANGE(1, 60, 5)), "5\n0\n", "end before they start");
}

TEST(a_cut_file_keeps_its_whole_events) {
    assert_loads(QTD_UNFINISHED(TYPES, RANGE(0, 0, 5), "<range startTime='10' duration='1"), "5\n",
                 "trace.qtd:7: the trace is cut short");
}

TEST(a_cut_file_loses_the_ranges_whose_ends_are_missing) {
    // The first group is f from 0 to 100, g from 10 to 30 and h from 40 to 45. The second stops after g.
    assert_loads(QTD_UNFINISHED(TYPES, RANGE(0, 0, 100), RANGE(1, 10, 35), RANGE(2, 40, -10),
                                RANGE(0, 200, 100), RANGE(1, 210, 35)),
                 "75\n20\n5\n", "cut short");
}

TEST(a_trace_without_events_is_refused) {
    assert_refused(QTD(TYPES), "holds no costs or events");
    assert_refused(QTD_UNFINISHED(TYPES), "cut short");
}

TEST(entities_are_refused) {
    assert_refused("<?xml version='1.0'?><!DOCTYPE trace [<!ENTITY a 'b'>]><trace traceStart='0'/>",
                   "DOCTYPE");
}

TEST(nesting_past_the_limit_is_refused) {
    struct text content = {0};
    text_add(&content, QTD_UNFINISHED(TYPES, RANGE(0, 0, 5)));
    text_add_repeated(&content, "<a>", LIMIT_SYNTAX_DEPTH);
    assert_refused(content.data, "nested more than 1000 deep");
    text_free(&content);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_byte_order_mark_and_blank_lines_may_come_first),
        cmocka_unit_test(events_of_unknown_types_are_left_out),
        cmocka_unit_test(a_bad_number_loses_only_its_event),
        cmocka_unit_test(an_undeclared_type_loses_only_its_event),
        cmocka_unit_test(a_time_out_of_range_loses_only_its_event),
        cmocka_unit_test(the_first_of_two_declarations_holds),
        cmocka_unit_test(reading_goes_on_after_bad_xml),
        cmocka_unit_test(bad_xml_in_a_type_loses_only_that_type),
        cmocka_unit_test(a_second_trace_in_one_file_is_not_mixed_in),
        cmocka_unit_test(a_range_that_outlasts_its_parent_is_cut),
        cmocka_unit_test(a_negative_duration_that_no_swap_explains_is_a_warning),
        cmocka_unit_test(a_cut_file_keeps_its_whole_events),
        cmocka_unit_test(a_cut_file_loses_the_ranges_whose_ends_are_missing),
        cmocka_unit_test(a_trace_without_events_is_refused),
        cmocka_unit_test(entities_are_refused),
        cmocka_unit_test(nesting_past_the_limit_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
