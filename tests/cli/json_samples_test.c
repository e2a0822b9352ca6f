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
    assert_string_equal(REPORT("name inclusive", "--event=samples", path), "b|2\na|2\n");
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
    assert_string_equal(REPORT("name self inclusive", path), "b|251000|251000\na|1|250001\n");
    assert_string_equal(REPORT("name self", "--range=2ms..3ms", path), "b|250000\na|0\n");
    assert_string_equal(REPORT("name self", "--event=samples", "--parts=1", "--sort=name", path),
                        "a|1\nb|1\n");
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
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
