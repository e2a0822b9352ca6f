// The Callgrind format: names, positions, parts, events, producers and bad input.
#include "prowl/base/text.h"
#include "support/run.h"
#include "support/test.h"

#define DATA "tests/data/callgrind/"

static const char *profile(const char *content) {
    return scratch_file("callgrind.out", content);
}

static const char *warnings_of(const char *content) {
    struct outcome outcome = PROWL("--report", profile(content));
    assert_int_equal(outcome.status, 0);
    return outcome.err;
}

TEST(numbers_are_decimal_or_hexadecimal_and_missing_costs_are_zero) {
    const char *file = profile("events: A B\nfn=f\n0x10 0xFf 2\n3\n4\t5000000000  \n5 -7 1\n");
    assert_string_equal(REPORT("name total", "--report=events", file), "A|5000000248\nB|3\n");
}

TEST(a_line_that_turns_odd_halfway_counts_once_or_not_at_all) {
    const char *file = profile("events: A B\nfn=f\n1 1 1\n2 10 -2\n3 100  4\n4 1000 x\n5 1\n");
    assert_string_equal(REPORT("name total", "--report=events", file), "A|112\nB|3\n");
}

TEST(a_line_may_have_a_cost_for_as_many_events_as_are_allowed) {
    struct text text = {0}, costs = {0};
    text_add(&text, "events:");
    for (int i = 1; i <= 256; i++) {
        text_addf(&text, " E%d", i);
        text_addf(&costs, " %d", i);
    }
    text_addf(&text, "\nfl=a.c\nfn=f\n1%s\n2%s\ncfn=g\ncalls=1 0\n2%s\n", costs.data, costs.data, costs.data);
    const char *file = profile(text.data);
    text_free(&text);
    text_free(&costs);
    assert_string_equal(REPORT("line self inclusive", "--report=source", "-f", "f", "-e", "E256", file),
                        "1|256|256\n2|256|512\n");
}

TEST(only_a_self_cost_moves_the_base_of_relative_positions) {
    const char *file = profile("events: A\nfl=a.c\nfn=f\n10 1\ncfn=g\ncalls=1 +50\n+5 9\n+1 2\n"
                               "jump=1 +30\n+2\n* 4\nfn=g\n-3 9\n");
    assert_string_equal(REPORT("line self inclusive", "--report=source", "-f", "f", file),
                        "10|1|1\n11|6|6\n15|0|9\n");
    assert_string_equal(REPORT("line self", "--report=source", "-f", "g", file), "8|9\n");
}

TEST(a_callee_is_in_the_current_file_and_object_unless_they_are_given_for_that_call) {
    const char *file = profile("events: A\nob=app\nfl=a.c\nfn=f\nfi=inline.h\n"
                               "cob=lib\ncfi=b.c\ncfn=far\ncalls=1 0\n1 2\ncfn=near\ncalls=1 0\n1 1\n");
    assert_string_equal(REPORT("name file object", "--report=callees", "-f", "f", file),
                        "far|b.c|lib\nnear|inline.h|app\n");
}

TEST(inlined_lines_keep_their_file_and_their_cost_stays_with_the_function) {
    const char *file = profile("events: A\nfl=a.c\nfn=f\n1 1\nfi=b.h\n7 2\nfn=g\n9 1\n");
    assert_string_equal(REPORT("name file self", file), "f|a.c|3\ng|a.c|1\n");
    assert_string_equal(REPORT("file line self", "--report=source", "-f", "f", file), "a.c|1|1\nb.h|7|2\n");
    assert_string_equal(REPORT("file line", "--report=source", "-f", "g", file), "a.c|9\n");
}

TEST(ids_may_be_zero_huge_defined_by_a_jump_or_defined_again) {
    const char *file =
        profile("events: A\nfl=(0) a.c\nfn=(0) first\n1 1\njfn=(99999999999) cold\njump=1 5\n1\n"
                "fn=(0) (below main)\n1 2\nfn=(99999999999)\n1 4\nfl=b.c\nfn=(0)\n1 8\n");
    assert_string_equal(REPORT("name file self", file),
                        "(below main)|b.c|8\ncold|a.c|4\n(below main)|a.c|2\nfirst|a.c|1\n");
}

TEST(ids_may_be_defined_up_front) {
    const char *file =
        profile("events: A\nfl=(1) one.c\nfl=(2) two.c\nfn=(1) alpha\nfn=(2) beta\nfn=(3) gamma\n"
                "fl=(1)\nfn=(1)\n3 30\ncfn=(3)\ncalls=1 9\n3 5\nfn=(3)\n9 5\nfl=(2)\nfn=(2)\n4 70\n");
    assert_string_equal(REPORT("name file self inclusive calls", file),
                        "beta|two.c|70|70|0\nalpha|one.c|30|35|0\ngamma|one.c|5|5|1\n");
}

TEST(an_id_under_two_files_or_objects_is_two_functions) {
    const char *file = profile("events: A\nob=app\nfl=(1) a.c\nfn=(1) init\n1 70\nfl=(2) b.c\nfn=(1)\n1 30\n"
                               "fn=(2) main\ncfl=(1)\ncfn=(1)\ncalls=1 1\n5 70\ncfn=(1)\ncalls=2 1\n6 30\n"
                               "ob=lib\nfn=(1)\n1 4\n");
    assert_string_equal(REPORT("name file object self calls", file),
                        "init|a.c|app|70|1\ninit|b.c|app|30|2\ninit|b.c|lib|4|0\nmain|b.c|app|0|0\n");
}

TEST(a_call_without_a_file_goes_to_the_function_that_has_the_id) {
    const char *file =
        profile("events: A\nfl=b.c\nfn=(1) earlier\n1 20\nfl=a.c\nfn=(2) main\n"
                "cfn=(1)\ncalls=1 1\n5 20\ncfn=(3) later\ncalls=1 1\n6 10\nfl=c.c\nfn=(3)\n1 10\n");
    assert_string_equal(REPORT("name file calls", file), "earlier|b.c|1\nlater|c.c|1\nmain|a.c|0\n");
    assert_string_equal(REPORT("line inclusive", "--report=source", "-f", "main", file), "5|20\n6|10\n");
}

TEST(cachegrind_may_write_zero_as_a_dot) {
    const char *content =
        "cmd: ./a\nevents: A B C\nfl=a.c\nfn=f\n1 10 . 2\n2 5 3 .\n3 . . .\nsummary: 15 3 2\n";
    assert_string_equal(warnings_of(content), "");
    assert_string_equal(REPORT("total", "--report=events", profile(content)), "15\n3\n2\n");
}

TEST(cachegrind_without_its_summary_is_cut) {
    assert_contains(warnings_of("cmd: ./a\nevents: Ir\nfl=a.c\nfn=f\n1 10\n"), "without its 'summary:' line");
    assert_contains(warnings_of("desc: Files compared: a; b\ncmd: ./a\nevents: Ir\nfl=a.c\nfn=f\n1 10\n"),
                    "without its 'summary:' line");
    assert_string_equal(warnings_of("version: 1\ncmd: ./a\nevents: Ir\nfn=f\n1 10\n"), "");
    assert_string_equal(warnings_of("cmd: ./a\nevents: Ir\nfn=f\ncfn=g\ncalls=1 1\n1 10\n"), "");
}

TEST(a_damaged_dump_tells_how_much_it_lacks) {
    assert_contains(warnings_of("creator: callgrind-3.19.0\nevents: Ir\nsummary: 40\nfn=f\n1 10\n"),
                    "30 of the 40 Ir that the dump states (75%) are missing");
    assert_contains(warnings_of("events: Ir\nfn=f\n1 10\n2 ?\ntotals: 20\n"), "10 of the 20 Ir");
}

TEST(costs_count_on_a_jumps_source_and_behind_an_odd_position) {
    const char *content = "events: A\nfl=a.c\nfn=f\n1 1\njump=1 9\n2 10\n+-3 100\n";
    assert_contains(warnings_of(content), ":7: can't read the position in '+-3 100'");
    assert_string_equal(REPORT("line self", "--report=source", "-f", "f", profile(content)), "1|101\n2|10\n");
}

TEST(a_recursive_call_of_calltree_is_a_call) {
    const char *file = profile("events: A\nfn=f\n1 5\ncfn=f\nrcalls=2 1\n1 3\n");
    assert_string_equal(REPORT("self calls", file), "5|2\n");
}

TEST(an_id_that_is_never_defined_keeps_its_cost) {
    const char *content = "events: A\nfn=(7)\n1 5\nfn=(7)\n1 5\n";
    assert_contains(warnings_of(content), "callgrind.out:2: (7) is used before it is defined");
    assert_string_equal(REPORT("name self", profile(content)), "(7)|10\n");
}

TEST(functions_of_one_name_in_files_of_one_base_name_stay_apart) {
    const char *file =
        profile("events: A\nfl=disk/io.c\nfn=put\n1 2\nfl=net/io.c\nfn=put\n1 1\nfl=???\nfn=put\n0 4\n");
    assert_string_equal(REPORT("file self", file), "|4\ndisk/io.c|2\nnet/io.c|1\n");
}

TEST(parts_inherit_the_pid_are_sorted_and_match_events_by_name) {
    const char *file = profile("pid: 7\npart: 2\ndesc: Trigger: late\nevents: A B\nfn=f\n1 1 2\n"
                               "part: 1\nthread: 3\nevents: B\nfn=f\n1 10\npart: 3\nevents: B\n");
    assert_string_equal(REPORT("pid tid trigger self", "--report=parts", "-e", "B", file),
                        "7|3||10\n7||late|2\n7|||0\n");
}

TEST(positions_may_follow_events) {
    const char *file = profile("events: A\npositions: instr line\nfl=a.c\nfn=f\n0x10 3 5\n");
    assert_string_equal(REPORT("line self", "--report=source", "-f", "f", file), "3|5\n");
}

TEST(derived_events_may_use_ones_defined_further_down) {
    const char *file =
        profile("event: All = A + 10 * Twice : Everything\nevent: Twice = 2 B\nevent: A : First\n"
                "events: A B\nfn=f\n1 1 3\n");
    assert_string_equal(REPORT("name description total", "--report=events", file),
                        "A|First|1\nB||3\nTwice||6\nAll|Everything|61\n");
    assert_contains(warnings_of("events: A\nevent: X = Y\nfn=f\n1 1\n"), ":2: can't derive the event 'X'");
}

static const char *units_of(const char *file) {
    return REPORT("unit", "--report=events", file);
}

TEST(each_producer_gets_its_unit) {
    assert_string_equal(units_of(DATA "xdebug.cachegrind.gz"), "10ns\nbytes\n");
    assert_string_equal(units_of(DATA "ruby-wall.callgrind"), "us\n");
    assert_string_equal(units_of(DATA "pyprof2calltree.callgrind"), "ns\n");
    assert_string_equal(units_of(DATA "go-pprof.callgrind"), "ms\n");
}

TEST(pprof_has_no_call_counts) {
    const char *file = DATA "go-pprof.callgrind";
    assert_string_equal(REPORT("name inclusive calls", "-n1", file), "main.(*Sieve).Run|380|\n");
}

TEST(xdebug_2_has_its_summary_inside_the_last_block) {
    const char *content = "creator: xdebug 2.5.5\nevents: Time\n\nfl=a.php\nfn={main}\n\nsummary: 9\n\n0 9\n";
    assert_string_equal(warnings_of(content), "");
    assert_string_equal(REPORT("name self", profile(content)), "{main}|9\n");
    assert_string_equal(units_of(profile(content)), "us\n");
}

TEST(a_block_for_every_call_is_summed_by_line_over_many_pieces) {
    struct text text = {0};
    text_add(&text, "events: T\nfl=(1) a.php\nfn=(1) leaf\nfn=(2) top\n");
    text_add_repeated(
        &text, "fl=(1)\nfn=(1)\n2 3\n\nfl=(1)\nfn=(2)\n5 1\ncfl=(1)\ncfn=(1)\ncalls=1 0 0\n6 3\n\n", 20000);
    const char *file = profile(text.data);
    text_free(&text);
    assert_string_equal(REPORT("name self inclusive calls", file),
                        "leaf|60000|60000|20000\ntop|20000|80000|0\n");
    assert_string_equal(REPORT("line inclusive", "--report=source", "-f", "top", file), "5|20000\n6|60000\n");
}

TEST(crlf_a_bom_and_no_last_newline_change_nothing) {
    struct text text = {0};
    text_add(&text, "\xef\xbb\xbf");
    for (struct span rest = file_content(DATA "instr-jumps.callgrind"); rest.length;) {
        text_add_span(&text, span_take_line(&rest));
        text_add(&text, rest.length ? "\r\n" : "");
    }
    struct outcome saved = PROWL("--format=tsv", profile(text.data));
    text_free(&text);
    assert_string_equal(saved.err, "");
    assert_string_equal(saved.out, output_of(PROWL("--format=tsv", DATA "instr-jumps.callgrind")));
}

TEST(lines_that_end_in_cr_alone_are_refused_with_the_cause) {
    struct outcome outcome = PROWL("--report", profile("events: A\rfn=f\r1 1\r"));
    assert_int_equal(outcome.status, 1);
    assert_contains(outcome.err, "end in CR alone");
}

TEST(malformed_lines_are_counted_and_the_rest_loads) {
    const char *content = "events: A\nfn=f\n1 1\n2 1.5\nnonsense\n3 9223372036854775808\n4 2\n";
    assert_contains(warnings_of(content), ":4: can't read '2 1.5'; the line was skipped (3 times)");
    assert_string_equal(REPORT("self", profile(content)), "3\n");
}

TEST(the_cost_of_a_malformed_call_is_not_taken_for_self_cost) {
    const char *content = "events: A\nfn=f\ncfn=g\ncalls=many 1\n1 100\n2 1\ncfn=g\ncalls=1 1\nfn=h\n1 2\n";
    assert_contains(warnings_of(content), ":4: can't read 'calls=many 1'");
    assert_contains(warnings_of(content), ":9: the call or jump before 'fn=h' has no cost line");
    assert_string_equal(REPORT("name self", profile(content)), "h|2\nf|1\n");
}

TEST(surplus_costs_are_reported) {
    assert_contains(warnings_of("events: A\nfn=f\n1 1\n2 1 1\n"),
                    ":4: '2 1 1' has more costs than there are events");
}

TEST(a_sum_past_64_bits_is_reported) {
    assert_contains(warnings_of("events: A\nfn=f\n1 9223372036854775807\n2 1\n"), "too large for 64 bits");
}

TEST(a_cut_file_is_reported_wherever_it_is_cut) {
    struct span whole = file_content(DATA "default.callgrind");
    for (size_t length = 1000; length < whole.length - 30; length += 7001)
        assert_contains(PROWL("--report", scratch_bytes("cut", (struct span){whole.data, length})).err,
                        "so it is cut or still being written");
    assert_contains(warnings_of("creator: xdebug 3.2.0\nevents: T\nfn=f\n1 1\n"),
                    "without its 'summary:' line");
    assert_contains(warnings_of("events: A\nfn=f\n1 1\ncfn=g\ncalls=1 1\n"), "in the middle of a call");
    assert_contains(warnings_of("events: A\nfn=f\n1 1\npart: 2\n"), "in its header");
    assert_contains(warnings_of("events: A\nfn=f\n1 12"), "the last line has no newline");
}

TEST(too_many_events_are_refused) {
    struct text text = {0};
    text_add(&text, "events:");
    text_add_repeated(&text, " A", 257);
    struct outcome outcome = PROWL("--report", profile(text.data));
    text_free(&text);
    assert_int_equal(outcome.status, 1);
    assert_contains(outcome.err, ":1: names more than 256 events");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_are_decimal_or_hexadecimal_and_missing_costs_are_zero),
        cmocka_unit_test(a_line_that_turns_odd_halfway_counts_once_or_not_at_all),
        cmocka_unit_test(a_line_may_have_a_cost_for_as_many_events_as_are_allowed),
        cmocka_unit_test(only_a_self_cost_moves_the_base_of_relative_positions),
        cmocka_unit_test(a_callee_is_in_the_current_file_and_object_unless_they_are_given_for_that_call),
        cmocka_unit_test(inlined_lines_keep_their_file_and_their_cost_stays_with_the_function),
        cmocka_unit_test(ids_may_be_zero_huge_defined_by_a_jump_or_defined_again),
        cmocka_unit_test(ids_may_be_defined_up_front),
        cmocka_unit_test(an_id_under_two_files_or_objects_is_two_functions),
        cmocka_unit_test(a_call_without_a_file_goes_to_the_function_that_has_the_id),
        cmocka_unit_test(cachegrind_may_write_zero_as_a_dot),
        cmocka_unit_test(cachegrind_without_its_summary_is_cut),
        cmocka_unit_test(a_damaged_dump_tells_how_much_it_lacks),
        cmocka_unit_test(costs_count_on_a_jumps_source_and_behind_an_odd_position),
        cmocka_unit_test(a_recursive_call_of_calltree_is_a_call),
        cmocka_unit_test(an_id_that_is_never_defined_keeps_its_cost),
        cmocka_unit_test(functions_of_one_name_in_files_of_one_base_name_stay_apart),
        cmocka_unit_test(parts_inherit_the_pid_are_sorted_and_match_events_by_name),
        cmocka_unit_test(positions_may_follow_events),
        cmocka_unit_test(derived_events_may_use_ones_defined_further_down),
        cmocka_unit_test(each_producer_gets_its_unit),
        cmocka_unit_test(pprof_has_no_call_counts),
        cmocka_unit_test(xdebug_2_has_its_summary_inside_the_last_block),
        cmocka_unit_test(a_block_for_every_call_is_summed_by_line_over_many_pieces),
        cmocka_unit_test(crlf_a_bom_and_no_last_newline_change_nothing),
        cmocka_unit_test(lines_that_end_in_cr_alone_are_refused_with_the_cause),
        cmocka_unit_test(malformed_lines_are_counted_and_the_rest_loads),
        cmocka_unit_test(the_cost_of_a_malformed_call_is_not_taken_for_self_cost),
        cmocka_unit_test(surplus_costs_are_reported),
        cmocka_unit_test(a_sum_past_64_bits_is_reported),
        cmocka_unit_test(a_cut_file_is_reported_wherever_it_is_cut),
        cmocka_unit_test(too_many_events_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
