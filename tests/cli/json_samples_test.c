// V8 .cpuprofile and speedscope files.
#include "support/json_file.h"
#include "support/run.h"
#include "support/test.h"

static const char *warnings(const char *path) {
    return PROWL("--report", path).err;
}

#define NODES                                                                                                \
    "'nodes':[{'id':1,'callFrame':{'functionName':'(root)','url':''},'children':[20]},"                      \
    "{'id':20,'callFrame':{'functionName':'','url':'file:///app/a.js','lineNumber':0,'columnNumber':0}},"    \
    "{'parent':20,'callFrame':{'functionName':'draw','url':'a.js','lineNumber':3,'columnNumber':1},'id':3}," \
    "{'parent':20,'callFrame':{'functionName':'draw','url':'a.js','lineNumber':3,'columnNumber':9},'id':4}]"

TEST(a_cpuprofile_sample_lasts_until_the_next_one) {
    // The samples are at 10, 15, 15 (not 13) and 33 microseconds.
    const char *path = json_file("{'samples':[3,20,4,3],'timeDeltas':[10,5,-2,20]," NODES "}");
    assert_string_equal(REPORT("name file self inclusive", path),
                        "draw|a.js|18000|18000\ndraw|a.js|5000|5000\n(anonymous a.js:1)|/app/a.js|0|23000\n");
    assert_string_equal(REPORT("self", "--event=samples", "--range=11us..", path), "1\n1\n1\n");
    assert_string_equal(warnings(path), "");
}

TEST(a_cut_cpuprofile_still_counts_its_samples) {
    const char *path = json_file("{" NODES ",'samples':[3,3,20,2");
    assert_string_equal(REPORT("name self", path), "draw|2\n(anonymous a.js:1)|1\n");
    assert_contains(warnings(path), "the file is cut");
}

TEST(a_cpuprofile_with_a_loop_or_an_unknown_node_warns) {
    const char *path = json_file("{'nodes':[{'id':1,'callFrame':{'functionName':'a'},'children':[2]},"
                                 "{'id':2,'callFrame':{'functionName':'b'},'children':[1]}],"
                                 "'samples':[2,9,2],'timeDeltas':[0,1,1]}");
    assert_string_equal(REPORT("name inclusive", "--event=samples", path), "b|2\n[unknown]|1\na|2\n");
    assert_contains(warnings(path), "its own descendant");
    assert_contains(warnings(path), "a node that is not in the file");
}

TEST(a_real_cpuprofile_has_every_sample_and_no_root) {
    const char *report =
        output_of(PROWL("--format=json", "--event=samples", "tests/data/traces/node-render.cpuprofile.gz"));
    assert_contains(report, "254");
    assert_lacks(report, "(root)");
}

TEST(an_evented_export_has_the_weights_that_speedscope_shows) {
    const char *rows = REPORT("name self inclusive", "tests/data/traces/render.speedscope.json.gz");
    assert_contains(rows, "draw|159148000|163420000\n");
    assert_contains(rows, "draw|33170000|70807000\n");
    assert_contains(rows, "build|34293000|56827000\n");
    assert_string_equal(warnings("tests/data/traces/render.speedscope.json.gz"), "");
}

#define FRAMES "'shared':{'frames':[{'name':'a'},{'name':'b'}]}"

TEST(frames_and_units_may_come_after_the_samples) {
    const char *path =
        json_file("{'profiles':[{'samples':[[0,1],[],[0]],'weights':[0.25,1,0.0000005],"
                  "'startValue':3,'unit':'milliseconds','name':'late'},"
                  "{'samples':[[1]],'weights':[1],'startValue':1000,'unit':'microseconds'}]," FRAMES "}");
    assert_string_equal(REPORT("name self inclusive", path),
                        "[unknown]|1000000|1000000\nb|251000|251000\na|1|250001\n");
    assert_string_equal(REPORT("name self", "--range=2ms..2.2ms", path), "b|250000\na|0\n");
    assert_string_equal(REPORT("name self", "--event=samples", "--parts=1", "--sort=name", path),
                        "[unknown]|1\na|1\nb|1\n");
}

TEST(weights_without_a_time_unit_are_bytes_or_samples) {
    const char *path = json_file("{" FRAMES ",'profiles':[{'unit':'bytes','samples':[[0]],'weights':[4096]},"
                                 "{'unit':'none','samples':[[1]],'weights':[7]}]}");
    assert_string_equal(REPORT("name self", path), "a|4096\n");
    assert_string_equal(REPORT("name self", "--event=samples", path), "b|7\na|1\n");
}

TEST(the_call_chart_of_events_has_their_gaps_and_their_end) {
    const char *path = json_file("{" FRAMES ",'profiles':[{'unit':'nanoseconds','startValue':0,'events':["
                                 "{'type':'O','frame':0,'at':2},{'type':'C','frame':0,'at':5},"
                                 "{'type':'O','frame':1,'at':9},{'type':'C','frame':1,'at':10}]}]}");
    assert_string_equal(REPORT("name start duration", "--report=slices", path), "a|2|3\nb|9|1\n");
}

TEST(unbalanced_events_and_unknown_frames_warn) {
    const char *path = json_file("{" FRAMES ",'profiles':[{'unit':'nanoseconds','events':[\n"
                                 "{'type':'C','frame':0,'at':0},{'type':'O','frame':5,'at':1},"
                                 "{'type':'O','frame':1,'at':4}]}]}");
    assert_string_equal(REPORT("name self", path), "[unknown]|3\n");
    assert_contains(warnings(path), ":2: a frame closes that was never opened");
    assert_contains(warnings(path), "still open");
    assert_contains(warnings(path), "a frame that is not in the file");
}

TEST(fractions_of_counts_keep_their_sum) {
    const char *path = json_file("{" FRAMES ",'profiles':[{'unit':'none','samples':[[0],[0],[0],[0],[0]],"
                                 "'weights':[0.4,0.4,0.4,0.4,0.4]},7,{'weights':[3]},{'samples':{}}]}");
    assert_string_equal(REPORT("name self", path), "a|2\n");
    assert_contains(warnings(path), "a profile is not an object");
    assert_contains(warnings(path), "has weights but no samples");
    assert_contains(warnings(path), "\"samples\" is an object, not a list");
}

#define HOT_NODE                                                                                             \
    "{'id':1,'hitCount':8,'callFrame':{'functionName':'hot','url':'a.js','lineNumber':0},"                   \
    "'positionTicks':[{'line':5,'ticks':6},{'line':9,'ticks':2}]}"

static const char *lines_of_hot(const char *path, const char *option) {
    return REPORT("line self", "--report=source", "--function=hot", option, path);
}

TEST(position_ticks_share_both_events_among_lines) {
    const char *path = json_file("{'nodes':[" HOT_NODE "],'samples':[1,1,1,1],'timeDeltas':[0,1,1,98]}");
    assert_string_equal(lines_of_hot(path, "--event=samples"), "5|3\n9|1\n");
    assert_string_equal(lines_of_hot(path, "--event=time"), "5|75000\n9|25000\n");
}

TEST(hit_counts_stand_in_for_missing_samples) {
    const char *path = json_file("{'nodes':[" HOT_NODE "],'startTime':0,'endTime':9000}");
    assert_string_equal(lines_of_hot(path, "--event=samples"), "5|6\n9|2\n");
    assert_contains(warnings(path), "hit counts but no samples");
}

TEST(the_layout_with_a_head_counts_lines_from_one_and_its_start_in_seconds) {
    const char *path = json_file("{'head':{'functionName':'(root)','hitCount':0,'children':[{'children':["
                                 "{'functionName':'inner','id':3}],'functionName':'','url':'a.js',"
                                 "'lineNumber':4,'id':2}],'id':1},'startTime':7.5,'samples':[3,2,1,1],"
                                 "'timestamps':[7500010,7500015,7500017,7500018]}");
    assert_string_equal(REPORT("name self inclusive", path),
                        "inner|5000|5000\n(anonymous a.js:4)|2000|7000\n(root)|1000|1000\n");
    assert_string_equal(REPORT("name self", "--range=15us..16us", path), "(anonymous a.js:4)|2000\n");
}

TEST(the_inspectors_reply_opens_and_a_file_url_is_decoded) {
    const char *path = json_file("{'id':1,'result':{'profile':{'nodes':[{'id':1,'callFrame':{'functionName':"
                                 "'a','url':'file:///my%20app/b%C3%A9.js'}},{'id':2,'callFrame':{"
                                 "'functionName':'b','url':'/100%25.js'}}],'samples':[1,1,2]}}}");
    assert_string_equal(REPORT("file self", path), "/my app/b\xc3\xa9.js|2\n/100%25.js|1\n");
}

// One function, sampled at `start` and 10 microseconds later.
static const char *profile_at(const char *file, const char *function, int start) {
    return scratch_file(file, formatted("{\"nodes\":[{\"id\":1,\"callFrame\":{\"functionName\":\"%s\"}}],"
                                        "\"startTime\":%d,\"samples\":[1,1],\"timeDeltas\":[0,10]}",
                                        function, start));
}

TEST(the_workers_of_a_process_share_a_clock_and_have_names) {
    const char *worker = profile_at("CPU.20260101.120000.44.2.003.cpuprofile", "resize", 1050);
    const char *first = profile_at("CPU.20260101.120001.44.0.001.cpuprofile", "serve", 1000);
    assert_string_equal(REPORT("name pid tid", "--report=parts", worker, first),
                        "worker 2|44|2\nmain|44|0\n");
    assert_string_equal(REPORT("name", "--range=..50us", worker, first), "serve\n");
    assert_string_equal(REPORT("name", "--range=50us..", worker, first), "resize\n");
}

TEST(other_profiles_share_a_clock_only_if_they_overlap) {
    const char *first = profile_at("a.cpuprofile", "a", 1000),
               *during = profile_at("b.cpuprofile", "b", 1005);
    const char *later = profile_at("c.cpuprofile", "c", 9000);
    assert_string_equal(REPORT("name", "--range=..5us", "--sort=name", during, later, first), "a\nc\n");
}

TEST(idle_time_is_not_the_first_selection) {
    const char *path = json_file("{'nodes':[{'id':1,'callFrame':{'functionName':'(idle)'}},"
                                 "{'id':2,'callFrame':{'functionName':'work'}}],'samples':[1,1,2]}");
    assert_contains(PROWL("--report=callers", path).out, "work");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cpuprofile_sample_lasts_until_the_next_one),
        cmocka_unit_test(a_cut_cpuprofile_still_counts_its_samples),
        cmocka_unit_test(a_cpuprofile_with_a_loop_or_an_unknown_node_warns),
        cmocka_unit_test(a_real_cpuprofile_has_every_sample_and_no_root),
        cmocka_unit_test(an_evented_export_has_the_weights_that_speedscope_shows),
        cmocka_unit_test(frames_and_units_may_come_after_the_samples),
        cmocka_unit_test(weights_without_a_time_unit_are_bytes_or_samples),
        cmocka_unit_test(the_call_chart_of_events_has_their_gaps_and_their_end),
        cmocka_unit_test(unbalanced_events_and_unknown_frames_warn),
        cmocka_unit_test(fractions_of_counts_keep_their_sum),
        cmocka_unit_test(position_ticks_share_both_events_among_lines),
        cmocka_unit_test(hit_counts_stand_in_for_missing_samples),
        cmocka_unit_test(the_layout_with_a_head_counts_lines_from_one_and_its_start_in_seconds),
        cmocka_unit_test(the_inspectors_reply_opens_and_a_file_url_is_decoded),
        cmocka_unit_test(the_workers_of_a_process_share_a_clock_and_have_names),
        cmocka_unit_test(other_profiles_share_a_clock_only_if_they_overlap),
        cmocka_unit_test(idle_time_is_not_the_first_selection),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
