// Samples inside trace-event JSON: V8's chunks, and Hermes's stack frames.
#include "support/json_file.h"
#include "support/run.h"
#include "support/test.h"

static const char *warnings(const char *path) {
    return PROWL("--report", path).err;
}

#define TASK "{'ph':'X','name':'RunTask','pid':1,'tid':2,'ts':0,'dur':100}"
#define PROFILE "{'ph':'P','name':'Profile','pid':1,'tid':2,'id':'0x1','ts':10,'args':{'data':{}}}"
#define NODES                                                                                                \
    "'nodes':[{'id':1,'callFrame':{'functionName':'(root)'}},"                                               \
    "{'id':2,'parent':1,'callFrame':{'functionName':'outer','url':'a.js','lineNumber':0}}]"
// Chrome sorts the keys, so the data comes before all that says whose it is.
#define FIRST_CHUNK                                                                                          \
    "{'args':{'data':{'cpuProfile':{" NODES ",'samples':[2,2]},'lines':[3,4],'timeDeltas':[5,10]}},"         \
    "'id':'0x1','name':'ProfileChunk','ph':'P','pid':1,'tid':9,'ts':30}"
#define LAST_CHUNK                                                                                           \
    "{'ph':'P','name':'ProfileChunk','pid':1,'tid':2,'id':'0x1','ts':90,'args':{'data':{'cpuProfile':{"      \
    "'nodes':[{'id':3,'parent':2,'callFrame':{'functionName':'inner'}}],'samples':[3,2]},"                   \
    "'timeDeltas':[-2,32]}}}"

TEST(chunks_join_in_time_order_on_the_profiled_thread) {
    // The samples are at 15, 25, 25 (not 23) and 55 microseconds.
    const char *path = json_file("[" LAST_CHUNK "," TASK "," PROFILE "," FIRST_CHUNK "]");
    assert_string_equal(REPORT("name self inclusive", "--event=js", path),
                        "inner|30000|30000\nouter|10000|40000\n");
    assert_string_equal(REPORT("name self", "--event=samples", "--range=20us..50us", path),
                        "outer|1\ninner|1\n");
    assert_string_equal(REPORT("tid", "--report=parts", path), "2\n");
    assert_string_equal(REPORT("name self", path), "RunTask|100000\n");
    assert_contains(REPORT("line self", "--report=source", "-fouter", "--event=samples", path), "3|1\n4|1\n");
    assert_string_equal(warnings(path), "");
}

TEST(profiles_of_two_processes_keep_their_own_nodes) {
    const char *path = json_file(
        "[" PROFILE "," FIRST_CHUNK ",{'ph':'P','name':'Profile','pid':5,'tid':5,'id':'0x1','ts':0},"
        "{'ph':'P','name':'ProfileChunk','pid':5,'id':'0x1','ts':9,'args':{'data':{'timeDeltas':[1,7],"
        "'cpuProfile':{'nodes':[{'id':2,'callFrame':{'functionName':'other'}}],'samples':[2,2]}}}}]");
    assert_string_equal(REPORT("name self", path), "outer|10000\nother|7000\n");
}

TEST(chunks_without_their_start_still_count) {
    const char *path = json_file("[" FIRST_CHUNK "]");
    assert_string_equal(REPORT("name self", path), "outer|10000\n");
    assert_contains(warnings(path), "lacks its start");
}

TEST(a_whole_profile_may_lie_in_one_event) {
    const char *path = json_file("[" TASK ",{'ph':'I','name':'CpuProfile','pid':1,'tid':2,'ts':99,'args':{"
                                 "'data':{'cpuProfile':{" NODES ",'startTime':40,'samples':[2,2,2],"
                                 "'timeDeltas':[0,5,20]}}}}]");
    assert_string_equal(REPORT("name self", "--event=samples", "--range=40us..50us", path), "outer|2\n");
}

TEST(hermes_samples_have_threads_files_and_lines) {
    const char *path = json_file(
        "{'traceEvents':[{'ph':'X','name':'js','ts':'0','dur':'0','pid':1,'tid':'9'}],'samples':["
        "{'name':'','ts':'10','pid':1,'tid':'9','weight':'1','sf':2},{'ts':'11','pid':1,'tid':'8','sf':2},"
        "{'name':'','ts':'12','pid':1,'tid':'9','weight':'3','sf':3},"
        "{'name':'','ts':'17','pid':1,'tid':'9','weight':'1','sf':1}],'stackFrames':{"
        "'1':{'name':'[root]','category':'root'},"
        "'2':{'line':'7','funcLine':'5','name':'row(/app/list.js:7:3)','category':'JavaScript','parent':1},"
        "'3':{'line':'8','funcLine':'5','name':'row(/app/"
        "list.js:8:1)','category':'JavaScript','parent':1}}}");
    assert_string_equal(REPORT("name file self calls", path), "row|/app/list.js|7000|\n");
    assert_contains(REPORT("name inclusive", "--event=samples", "--thread=9", path), "row|4\n[root]|1\n");
    assert_contains(REPORT("line self", "--report=source", "-frow", path), "7|2000\n8|5000\n");
}

TEST(a_named_sample_weighs_in_the_event_of_that_name) {
    const char *path = json_file("{'samples':[{'name':'cycles','ts':1,'tid':1,'weight':900,'sf':'b'}],"
                                 "'stackFrames':{'a':{'name':'main()'},'b':{'name':'f(int)','parent':'a'}},"
                                 "'traceEvents':[{'ph':'P','ts':2,'tid':1,'sf':'a'},{'ph':'P','stack':[]}]}");
    assert_string_equal(REPORT("name self", "--event=cycles", path), "f(int)|900\nmain()|0\n");
    assert_string_equal(REPORT("name inclusive", "--event=samples", path), "main()|2\nf(int)|1\n");
    assert_contains(warnings(path), "a sample is in a layout that isn't read");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(chunks_join_in_time_order_on_the_profiled_thread),
        cmocka_unit_test(profiles_of_two_processes_keep_their_own_nodes),
        cmocka_unit_test(chunks_without_their_start_still_count),
        cmocka_unit_test(a_whole_profile_may_lie_in_one_event),
        cmocka_unit_test(hermes_samples_have_threads_files_and_lines),
        cmocka_unit_test(a_named_sample_weighs_in_the_event_of_that_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
