#include "support/json_file.h"
#include "support/run.h"
#include "support/test.h"

#include "prowl/base/text.h"

static const char *slices(const char *path) {
    return REPORT("name start duration depth", "--report=slices", path);
}

static const char *warnings(const char *path) {
    return PROWL("--report", path).err;
}

TEST(uftrace_costs_equal_those_of_uftrace_report) {
    const char *rows = REPORT("name self inclusive calls", "tests/data/traces/uftrace-pool.json.gz");
    assert_contains(rows, "fib|36892|65133|123\n");
    assert_contains(rows, "worker|299601|648915|2\n");
    assert_contains(REPORT("name self calls", "--thread=20343", "tests/data/traces/uftrace-pool.json.gz"),
                    "fib|23388|67\n");
    assert_contains(REPORT("name pid tid", "--report=parts", "tests/data/traces/uftrace-pool.json.gz"),
                    "[20343] pool|20340|20343\n");
}

TEST(files_of_clang_and_cmake_load_without_a_warning) {
    assert_string_equal(warnings("tests/data/traces/cmake-configure.json.gz"), "");
    assert_string_equal(warnings("tests/data/traces/clang-shapes.json.gz"), "");
    assert_string_equal(REPORT("name kind", "--report=tracks", "tests/data/traces/clang-shapes.json.gz"),
                        "clang++ (20266)|thread\n");
    assert_lacks(REPORT("name", "tests/data/traces/clang-shapes.json.gz"), "Total ");
}

TEST(node_gives_slices_marks_and_async_tracks) {
    const char *tracks = REPORT("name kind", "--report=tracks", "tests/data/traces/node-jobs.json.gz");
    assert_contains(tracks, "JavaScriptMainThread (20352)|thread\n");
    assert_contains(tracks, "JavaScriptMainThread (20352) marks|marks\n");
    assert_contains(tracks, "Environment (20352) async|async\n");
}

TEST(times_keep_every_digit_and_halves_round_up) {
    const char *path = json_file("[{'ph':'X','name':'a','ts':1798199157819408.001,'dur':0.0025},"
                                 "{'ph':'X','name':'b','ts':'1798199157819408.0074','dur':1e-3}]");
    assert_string_equal(slices(path), "a|0|3|0\nb|6|1|0\n");
}

TEST(an_end_closes_the_innermost_begin_whatever_its_name) {
    const char *path = json_file("[{'ph':'B','name':'a','ts':0,'dur':0},{'ph':'B','name':'b','ts':1},"
                                 "{'ph':'E','name':'a','ts':3},{'ph':'E','ts':7}]");
    assert_string_equal(REPORT("name self inclusive", path), "a|5000|7000\nb|2000|2000\n");
}

TEST(equal_slices_nest_in_file_order_and_longer_ones_come_first) {
    const char *path = json_file("[{'ph':'X','name':'short','ts':0,'dur':1},{'ph':'B','name':'first','ts':0},"
                                 "{'ph':'X','name':'second','ts':0,'tdur':2},{'ph':'E','ts':2}]");
    assert_string_equal(slices(path), "first|0|2000|0\nsecond|0|2000|1\nshort|0|1000|2\n");
}

TEST(a_slice_that_outlasts_its_parent_is_cut_with_a_warning) {
    const char *path =
        json_file("[{'ph':'X','name':'a','ts':0,'dur':10},{'ph':'X','name':'b','ts':5,'dur':10}]");
    assert_string_equal(slices(path), "a|0|10000|0\nb|5000|5000|1\n");
    assert_contains(warnings(path), "outlasts the one it starts in; cut 1 such, by 0.005 ms in all");
}

TEST(unsorted_edges_are_sorted_with_a_warning) {
    const char *path = json_file("[{'ph':'B','name':'b','ts':1},{'ph':'E','ts':9},\n"
                                 "{'ph':'B','name':'a','ts':0},{'ph':'E','ts':10}]");
    assert_string_equal(slices(path), "a|0|10000|0\nb|1000|8000|1\n");
    assert_contains(warnings(path), "trace.json:2: a begin or end is earlier");
}

TEST(stray_and_missing_ends_get_one_counted_warning_each) {
    const char *path =
        json_file("[\n{'ph':'E','ts':0},\n{'ph':'E','ts':1},\n{'ph':'B','name':'open','ts':2},\n"
                  "{'ph':'X','name':'endless','tid':2,'ts':3},{'ph':'C','ts':9,'args':{}}]");
    assert_string_equal(slices(path), "open|2000|7000|0\nendless|3000|6000|0\n");
    assert_contains(warnings(path),
                    "trace.json:2: a slice ends that never began; the end is dropped (2 times)");
    assert_contains(warnings(path), "\"open\" never ends; it lasts to the end of the trace (2 times)");
}

#define EVENT_A "{'ph':'X','name':'a','ts':0,'dur':1}"
#define EVENT_B "{'ph':'X','name':'b','ts':1,'dur':1}"
#define BOTH "a|0|1000|0\nb|1000|1000|0\n"

TEST(the_ways_that_tracers_leave_an_array_need_no_warning) {
    const char *const contents[] = {
        "[" EVENT_A "," EVENT_B,
        "[" EVENT_A "," EVENT_B ",\n",
        "[" EVENT_A "," EVENT_B ",]",
        "[" EVENT_A "," EVENT_B ",{}]",
        "[" EVENT_A "\n" EVENT_B "]",
        EVENT_A "\n" EVENT_B "\n",
        "\xef\xbb\xbf\r\n[" EVENT_A ",\r\n" EVENT_B "]\r\n",
        "{'otherData':{'a':[1]},'traceEvents':[" EVENT_A "," EVENT_B ",],'more':1}",
    };
    for (size_t i = 0; i < COUNT_OF(contents); i++) {
        const char *path = json_file(contents[i]);
        assert_string_equal(slices(path), BOTH);
        assert_string_equal(warnings(path), "");
    }
}

TEST(an_event_cut_short_is_dropped_with_a_warning) {
    const char *path = json_file("[" EVENT_A ",\n" EVENT_B ",\n{'ph':'X','name':'c','ts':2,'dur':12");
    assert_string_equal(slices(path), BOTH);
    assert_contains(warnings(path), "trace.json:3: the JSON ends too soon");
    assert_contains(warnings(json_file("{'traceEvents':[" EVENT_A ",")), "the file is cut");
}

TEST(events_after_a_malformed_one_still_load) {
    const char *path = json_file("{'traceEvents':[" EVENT_A ",\n{'ph':'C','ts':0,'args':{'v' 1}},\n"
                                 "{'ph':'X','na\n" EVENT_B ",7,{'ph':'B'},\n"
                                 "{'ph':'M','name':'thread_name','args':{'name':'main'}}]}");
    assert_string_equal(slices(path), BOTH);
    assert_string_equal(REPORT("name", "--report=tracks", path), "main (0)\n");
    const char *said = warnings(path);
    assert_contains(said, "trace.json:2: malformed JSON");
    assert_contains(said, "skipped to the next event (2 times)");
    assert_contains(said, "trace.json:4: an event is not an object");
    assert_contains(said, "trace.json:4: an event's time is missing");
}

TEST(a_malformed_first_event_does_not_hide_the_format) {
    assert_string_equal(slices(json_file("[{'pid':,'ph':'i'}," EVENT_A "," EVENT_B "]")), BOTH);
}

TEST(documents_in_a_row_count_as_files_of_their_own) {
    const char *path = json_file("[" EVENT_A ",\n[" EVENT_A "]\xef\xbb\xbf{'traceEvents':[" EVENT_A "]}\n"
                                 "{'nodes':[{'id':1,'callFrame':{'functionName':'js'}}],'samples':[1,1],"
                                 "'timeDeltas':[0,2]}{'traceEvents':[]}");
    assert_string_equal(REPORT("name self", path), "a|3000\njs|2000\n");
    assert_string_equal(warnings(path), "");
    assert_contains(
        warnings(json_file("[" EVENT_A "]\nDone.\n")),
        "trace.json:2: malformed JSON (what follows its end is no profile); the last 6 bytes are");
}

TEST(lines_are_counted_and_long_names_kept_across_reads) {
    struct text content = {0};
    text_add(&content, "[{'ph':'X','ts':0,'dur':1,'name':'");
    text_add_repeated(&content, "n", 300000);
    text_add(&content, "\\u00e9'},\n");
    text_add_repeated(&content, "{'ph':'i','ts':1,'name':'mark'},\n", 20000);
    text_add(&content, "{'ph':'E','ts':2}]");
    const char *path = json_file(text_string(&content));
    text_free(&content);
    assert_int_equal(strlen(REPORT("name", path)), 300000 + strlen("\xc3\xa9\n"));
    assert_contains(warnings(path), "trace.json:20002: a slice ends");
}

TEST(json_that_nests_too_deep_is_refused) {
    struct text content = {0};
    text_add(&content, "[" EVENT_A ",{'ph':'i','args':{'deep':");
    text_add_repeated(&content, "[", 5000);
    struct outcome outcome = PROWL("--report", json_file(text_string(&content)));
    text_free(&content);
    assert_int_equal(outcome.status, 1);
    assert_contains(outcome.err, "nests more than 1000 deep");
}

TEST(other_json_is_not_taken_for_a_trace) {
    assert_contains(warnings(json_file("{'name':'app','nodes':[1,2],'profiles':[]}")), "is not a profile");
    assert_contains(warnings(json_file("[{'name':'app'}]")), "is not a profile");
}

TEST(threads_take_their_last_name_and_ids_may_be_words) {
    const char *path = json_file("[{'ph':'M','name':'thread_name','pid':1,'tid':2,'args':{'name':'old'}},"
                                 "{'ph':'X','name':'a','pid':1.0,'tid':'2','ts':0,'dur':1},"
                                 "{'ph':'X','name':'a','pid':'GPU','tid':'stream 7','ts':0,'dur':1},"
                                 "{'args':{'name':'new'},'name':'thread_name','pid':1,'tid':2,'ph':'M'}]");
    assert_string_equal(REPORT("name", "--report=tracks", path), "new (2)\nthread (stream 7)\n");
}

TEST(async_slices_pair_by_category_and_id_and_cost_nothing) {
    const char *path = json_file("[{'ph':'b','name':'get','cat':'net','id':1,'ts':0},"
                                 "{'ph':'S','name':'get','cat':'net','id2':{'local':'0x2'},'ts':1},"
                                 "{'ph':'e','name':'get','cat':'disk','id':1,'ts':2},"
                                 "{'ph':'e','name':'get','cat':'net','id':1,'ts':3},"
                                 "{'ph':'F','name':'get','cat':'net','id2':{'local':'0x2'},'ts':6},"
                                 "{'ph':'b','name':'get','cat':'net','id':1,'ts':4}]");
    assert_string_equal(slices(path), "get|0|3000|0\nget|1000|5000|1\nget|4000|2000|0\n");
    assert_string_equal(REPORT("name", path), "");
    assert_contains(warnings(path), "an async slice ends that never began");
    assert_contains(warnings(path), "async slice \"get\" never ends");
}

TEST(each_numeric_argument_of_a_counter_is_a_track) {
    const char *path =
        json_file("[{'args':{'used':1.5,'unit':'MB','free':8},'name':'heap','pid':4,'ts':0,'ph':'C'},"
                  "{'ph':'C','name':'heap','id':'gpu','pid':4,'ts':2,'args':{'used':-3}}]");
    assert_string_equal(REPORT("track time value", "--report=counters", path),
                        "heap used (4)|0|1.5\nheap free (4)|0|8\nheap[gpu] used (4)|2000|-3\n");
}

TEST(system_events_share_threads_and_the_clock_with_the_program) {
    // The kernel's 5 s is the program's 1 s.
    const char *path =
        json_file("{'systemTraceEvents':'# tracer: nop\\n"
                  " app-7 [000] .... 5.000000: tracing_mark_write: trace_event_clock_sync: parent_ts=1.0\\n"
                  " <idle>-0 [000] .... 5.000002: sched_switch: swapper:0 [120] R ==> app:7 [120]\\n',"
                  "'traceEvents':[{'ph':'X','name':'work','pid':7,'ts':1000000,'dur':10}]}");
    assert_string_equal(REPORT("name start duration", "--report=slices", "--track=CPU", path),
                        "app|2000|8000\n");
    assert_string_equal(REPORT("tid", "--report=parts", path), "7\n");
}

TEST(counters_may_be_strings_and_what_is_no_number_is_counted) {
    const char *path = json_file("[{'ph':'C','name':'c','ts':0,'args':{'v':'1.5','w':NaN,'x':{'y':1}}}]");
    assert_string_equal(REPORT("track value", "--report=counters", path), "c v (0)|1.5\n");
    assert_contains(warnings(path), "counter \"c\" is no finite number; left it out (2 times)");
}

TEST(an_event_with_nan_or_raw_text_keeps_its_place) {
    const char *path =
        json_file("[{'ph':'B','name':'a','ts':0},{'args':{'x':NaN,'y':-inf},'ph':'B','ts':1,"
                  "'name':'m\\net\\layers.py: 'f' in g'},{'ph':'E','ts':2},{'ph':'E','ts':9}]");
    assert_string_equal(slices(path), "a|0|9000|0\nm\\net\\layers.py: \"f\" in g|1000|1000|1\n");
    assert_string_equal(warnings(path), "");
}

TEST(a_begin_with_damaged_arguments_does_not_let_its_end_close_the_parent) {
    const char *path = json_file("[{'ph':'B','name':'a','pid':0,'tid':0,'ts':0},"
                                 "{'ph':'B','name':'b','pid':0,'tid':0,'ts':1,'args':{'x':<object at 0x7>}},"
                                 "{'ph':'E','ts':2},{'ph':'E','ts':9}]");
    assert_string_equal(slices(path), "a|0|9000|0\nb|1000|1000|1\n");
    assert_contains(warnings(path), "malformed JSON");
}

TEST(a_scope_parts_async_ids_and_a_global_id_joins_processes) {
    const char *path = json_file("[{'ph':'b','name':'a','id':1,'scope':'A','ts':0},"
                                 "{'ph':'b','name':'a','id':1,'scope':'B','ts':1},"
                                 "{'ph':'e','name':'a','id':1,'scope':'A','ts':2},"
                                 "{'ph':'e','name':'a','id':1,'scope':'B','ts':5},"
                                 "{'ph':'b','name':'rpc','id2':{'global':'1'},'pid':1,'ts':6},"
                                 "{'ph':'e','name':'rpc','id2':{'global':'1'},'pid':2,'ts':8}]");
    assert_string_equal(slices(path), "a|0|2000|0\na|1000|4000|1\nrpc|6000|2000|0\n");
    assert_string_equal(warnings(path), "");
}

TEST(the_source_pairs_of_clang_19_are_slices_of_their_thread) {
    const char *path = json_file("[{'ph':'b','name':'Source','cat':'Source','id':0,'ts':1},"
                                 "{'ph':'e','name':'Source','cat':'Source','id':0,'ts':3},"
                                 "{'ph':'b','name':'Source','cat':'Source','id':0,'ts':1},"
                                 "{'ph':'e','name':'Source','cat':'Source','id':0,'ts':8},"
                                 "{'ph':'X','name':'Frontend','ts':0,'dur':10}]");
    assert_string_equal(REPORT("name self inclusive calls", path),
                        "Source|7000|7000|2\nFrontend|3000|10000|1\n");
}

TEST(an_unfinished_whole_event_lasts_to_the_end) {
    const char *path = json_file("[{'ph':'X','name':'a','ts':0,'tdur':0}," EVENT_B "]");
    assert_string_equal(slices(path), "a|0|2000|0\nb|1000|1000|1\n");
}

TEST(a_thread_name_stays_in_its_process) {
    const char *path = json_file("[{'ph':'M','name':'thread_name','pid':1,'tid':1,'args':{'name':'ui'}},"
                                 "{'ph':'X','pid':1,'tid':1,'ts':0,'dur':1},"
                                 "{'ph':'X','pid':2,'tid':1,'ts':0,'dur':1}]");
    assert_string_equal(REPORT("name pid", "--report=parts", path), "ui|1\nthread|2\n");
}

TEST(a_note_counts_the_phases_that_are_left_out) {
    assert_contains(warnings(json_file("[" EVENT_A ",{'ph':'s'},{'ph':'f'},{'ph':'s'}]")),
                    "1 \"f\", 2 \"s\"");
}

TEST(a_source_gives_lines_but_does_not_split_the_function) {
    const char *path = json_file("[{'ph':'X','name':'a','ts':0,'dur':1,'src':'a.c:3'},"
                                 "{'ph':'B','name':'a','ts':1,'src':'a.c:8'},{'ph':'E','ts':3}]");
    assert_string_equal(REPORT("name file self", path), "a|a.c|3000\n");
    assert_string_equal(REPORT("line self", "--report=source", "-fa", path), "3|1000\n8|2000\n");
}

TEST(a_begin_that_is_damaged_before_its_fields_or_has_no_time_still_takes_its_end) {
    const char *path =
        json_file("[{'name':'a','ph':'B','pid':1,'tid':2,'ts':0},"
                  "{'args':{'x':<object at 0x7>},'name':'b','ph':'B','pid':1,'tid':2,'ts':1},"
                  "{'args':{'x' 1},'ph':'E','pid':1,'tid':2,'ts':2},"
                  "{'name':'c','ph':'B','pid':1,'tid':2,'ts':NaN},{'ph':'E','pid':1,'tid':2,'ts':4},"
                  "{'name':'key': 'value','ph':'X','pid':1,'tid':2,'ts':5,'dur':1},"
                  "{'ph':'E','pid':1,'tid':2,'ts':9,'args':{'x' 1}}]");
    assert_string_equal(slices(path), "a|0|9000|0\nb|1000|1000|1\nc|2000|2000|1\n[unknown]|5000|1000|1\n");
    assert_contains(warnings(path), "it gets that of the one before it");
}

TEST(a_name_that_ends_in_a_backslash_or_holds_a_list_of_strings_keeps_its_slice) {
    const char *path =
        json_file("[{'ph':'B','name':'a','pid':1,'ts':0},{'ph':'B','name':'dir\\','pid':1,'ts':1},"
                  "{'name':'f('x', 'y')', "
                  "'ph':'B','pid':1,'ts':2},{'ph':'E','pid':1,'ts':3},{'ph':'E','pid':1,'ts':5},{'ph':'E','"
                  "pid':1,'ts':9}]");
    assert_string_equal(REPORT("name self", path), "a|5000\ndir\\|3000\nf(\"x|1000\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(uftrace_costs_equal_those_of_uftrace_report),
        cmocka_unit_test(files_of_clang_and_cmake_load_without_a_warning),
        cmocka_unit_test(node_gives_slices_marks_and_async_tracks),
        cmocka_unit_test(times_keep_every_digit_and_halves_round_up),
        cmocka_unit_test(an_end_closes_the_innermost_begin_whatever_its_name),
        cmocka_unit_test(equal_slices_nest_in_file_order_and_longer_ones_come_first),
        cmocka_unit_test(a_slice_that_outlasts_its_parent_is_cut_with_a_warning),
        cmocka_unit_test(unsorted_edges_are_sorted_with_a_warning),
        cmocka_unit_test(stray_and_missing_ends_get_one_counted_warning_each),
        cmocka_unit_test(the_ways_that_tracers_leave_an_array_need_no_warning),
        cmocka_unit_test(an_event_cut_short_is_dropped_with_a_warning),
        cmocka_unit_test(events_after_a_malformed_one_still_load),
        cmocka_unit_test(a_malformed_first_event_does_not_hide_the_format),
        cmocka_unit_test(documents_in_a_row_count_as_files_of_their_own),
        cmocka_unit_test(lines_are_counted_and_long_names_kept_across_reads),
        cmocka_unit_test(json_that_nests_too_deep_is_refused),
        cmocka_unit_test(other_json_is_not_taken_for_a_trace),
        cmocka_unit_test(threads_take_their_last_name_and_ids_may_be_words),
        cmocka_unit_test(async_slices_pair_by_category_and_id_and_cost_nothing),
        cmocka_unit_test(each_numeric_argument_of_a_counter_is_a_track),
        cmocka_unit_test(system_events_share_threads_and_the_clock_with_the_program),
        cmocka_unit_test(counters_may_be_strings_and_what_is_no_number_is_counted),
        cmocka_unit_test(an_event_with_nan_or_raw_text_keeps_its_place),
        cmocka_unit_test(a_begin_with_damaged_arguments_does_not_let_its_end_close_the_parent),
        cmocka_unit_test(a_scope_parts_async_ids_and_a_global_id_joins_processes),
        cmocka_unit_test(the_source_pairs_of_clang_19_are_slices_of_their_thread),
        cmocka_unit_test(an_unfinished_whole_event_lasts_to_the_end),
        cmocka_unit_test(a_thread_name_stays_in_its_process),
        cmocka_unit_test(a_note_counts_the_phases_that_are_left_out),
        cmocka_unit_test(a_source_gives_lines_but_does_not_split_the_function),
        cmocka_unit_test(a_begin_that_is_damaged_before_its_fields_or_has_no_time_still_takes_its_end),
        cmocka_unit_test(a_name_that_ends_in_a_backslash_or_holds_a_list_of_strings_keeps_its_slice),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
