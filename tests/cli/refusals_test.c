// What is said about files that prowl doesn't read, and whether the advice works.
#include "support/run.h"
#include "support/test.h"

#define PROFILE "events: Ir\\nfn=work\\n1 7\\n"

static struct outcome shell(const char *script) {
    const char *prowl = "prowl() { \"$0\" --format=tsv \"$@\"; }";
    return run_command(
        (struct command){ARGUMENTS("sh", "-c", formatted("%s; %s", prowl, script), prowl_path()),
                         .directory = scratch_path(".")});
}

TEST(a_known_format_is_named_with_what_to_do) {
    const char *const cases[][3] = {
        {"gmon\\1\\0\\0\\0\\0", "gprof", "perf record -g"},
        {"Flat profile:\\n\\nEach sample counts as 0.01 seconds.\\n", "gprof", "perf record -g"},
        {"go 1.19 trace\\0\\0\\0A", "Go execution trace", "`go tool trace -pprof=sync known | prowl`"},
        {"\\55-- mutex:\\ncycles/second=2\\n", "Go profile as text", "debug=1"},
        {"jdk.ExecutionSample {\\n  startTime = 10:00\\n", "`jfr print`", "that it was made from"},
        {"   ncalls  tottime  percall  cumtime\\n", "cProfile", "-o app.prof"},
        {"v8-version,11,3,244,8,-node.38,0\\n", "V8 log", "--cpu-prof"},
        {"{\"snapshot\":{\"meta\":{\"node_fields\":[]}},\"nodes\":[1],\"samples\":[]}", "heap snapshot",
         "--heap-prof"},
        {"{\"libs\":[],\"meta\":{\"stackwalk\":1},\"threads\":[{\"samples\":{}}]}", "Firefox",
         "profiler.firefox.com"},
        {"CPU ID\\n 0 1\\n\\n    libc`read+0x1\\n    app`main+0x2\\n      5\\n", "DTrace",
         "`stackcollapse.pl < known | prowl`"},
        {"Attaching 1 probe...\\r\\n@[\\r\\n    read+1\\r\\n]: 3\\r\\n", "bpftrace",
         "stackcollapse-bpftrace.pl"},
        {"Weight\\tSelf Weight\\tSymbol Names\\n1 s 100.0\\t0 s\\tstart\\n", "Instruments", "xctrace export"},
        {"\\4\\42M\\30@@\\300\\370+\\0\\0\\372\\4memray\\0", "memray", "`memray summary known`"},
        {"Nettrace\\24\\0\\0\\0!FastSerialization.1", ".NET", "--format speedscope known`"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct outcome outcome = shell(formatted("printf '%s' >known; prowl known", cases[i][0]));
        assert_int_equal(outcome.status, 1);
        assert_contains(outcome.err, cases[i][1]);
        assert_contains(outcome.err, cases[i][2]);
    }
}

static const char *advised(struct outcome outcome) {
    assert_int_equal(outcome.status, 1);
    assert_contains(outcome.err, "`");
    const char *command = strchr(outcome.err, '`') + 1;
    return formatted("%.*s", (int)strcspn(command, "`"), command);
}

TEST(advice_works_for_a_file_a_compressed_file_and_a_pipe) {
    const char *const spoilers[] = {"(echo ==7== Callgrind; cat)", "printf 'work 3\\rwork 4\\r'",
                                    "iconv -t UTF-16", "xz | gzip"};
    for (size_t i = 0; i < COUNT_OF(spoilers); i++) {
        for (int packed = 0; packed <= !strstr(spoilers[i], "gzip"); packed++) {
            const char *make =
                formatted("printf '" PROFILE "' | %s | %s", spoilers[i], packed ? "bzip2" : "cat");
            const char *for_file = advised(shell(formatted("%s >\"-it's \\$x\"; prowl -- -it*", make)));
            assert_string_equal(columns_of(output_of(shell(for_file)), "self"), "7\n");
            const char *for_pipe = advised(shell(formatted("%s | prowl", make)));
            assert_string_equal(columns_of(output_of(shell(formatted("%s | %s", make, for_pipe))), "self"),
                                "7\n");
        }
    }
}

TEST(a_command_that_needs_a_plain_file_says_so) {
    assert_contains(shell("printf Nettrace | prowl").err, "save it as FILE, then convert it with");
    assert_contains(shell("printf Nettrace | gzip >z; prowl z").err, "unpack it to FILE, then");
}

TEST(binary_data_above_a_profile_is_not_taken_for_lines) {
    assert_lacks(shell("printf '070701\\0\\0\\n" PROFILE "' | prowl").err, "tail");
}

TEST(a_known_format_in_a_directory_is_skipped_by_name) {
    scratch_file("mixed/stacks", "a;b 1\n");
    scratch_file("mixed/app.nettrace", "Nettrace");
    struct outcome outcome = shell("prowl mixed");
    assert_int_equal(outcome.status, 0);
    assert_contains(outcome.err, "mixed/app.nettrace: skipped, as it is a .NET trace");
    outcome = shell("rm mixed/stacks; prowl mixed");
    assert_int_equal(outcome.status, 1);
    assert_contains(outcome.err, "is a .NET trace");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_known_format_is_named_with_what_to_do),
        cmocka_unit_test(advice_works_for_a_file_a_compressed_file_and_a_pipe),
        cmocka_unit_test(a_command_that_needs_a_plain_file_says_so),
        cmocka_unit_test(binary_data_above_a_profile_is_not_taken_for_lines),
        cmocka_unit_test(a_known_format_in_a_directory_is_skipped_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
