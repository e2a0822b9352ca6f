// Source and assembly from binaries that the tests build.
#include "prowl/base/span.h"
#include "support/screen.h"
#include "support/test.h"

#include <inttypes.h>
#include <sys/time.h>

static const char *const header = "static volatile unsigned sink;\n"
                                  "static inline __attribute__((always_inline)) void churn(void) {\n"
                                  "    for (int i = 0; i < 1000; i++) sink = sink * 3 + 1;\n"
                                  "}\n";

static const char *const program = "#include \"churn.h\"\n"
                                   "__attribute__((noinline)) void work(int rounds) {\n"
                                   "    while (rounds--) churn();\n"
                                   "}\n"
                                   "int main(int count, char **arguments) {\n"
                                   "    work(count > 1 ? 100000 : 10);\n"
                                   "    return !arguments;\n"
                                   "}\n";

static const char *build(const char *folder, const char *level, const char *option) {
    require_program("cc");
    require_program("objdump");
    scratch_file(formatted("%s/churn.h", folder), header);
    const char *source = scratch_file(formatted("%s/app.c", folder), program);
    const char *binary = scratch_path(formatted("%s/app", folder));
    output_of(RUN("cc", "-gdwarf-4", level, option, "-o", binary, source));
    return binary;
}

static const char *record_with_valgrind(const char *binary, const char *option) {
    require_program("valgrind");
    const char *profile = formatted("%s.callgrind", binary);
    output_of(RUN("valgrind", "-q", "--tool=callgrind", "--dump-instr=yes", option,
                  formatted("--callgrind-out-file=%s", profile), binary));
    return profile;
}

// From objdump's line "ADDRESS <work> (File Offset: 0xOFFSET):".
static void find_work(const char *binary, uint64_t *address, uint64_t *offset) {
    struct span rest = span_of(output_of(RUN("objdump", "-d", "-F", binary))), line;
    do
        line = span_take_line(&rest);
    while (rest.length && !(span_take_hex(&line, address) && span_skip(&line, " <work> (File Offset: 0x")));
    assert_true(span_take_hex(&line, offset));
}

static const char *one_sample(const char *binary, uint64_t offset) {
    return scratch_file("sample.txt",
                        formatted("app 1 1.0: 7 cycles:\n\t%" PRIx64 " work (%s)\n\n", offset, binary));
}

TEST(file_offsets_become_addresses_and_lines_wherever_the_code_is_linked) {
    static const char *const options[] = {"-fpie", "-no-pie"};
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        const char *binary = build("offsets", "-O0", options[i]);
        uint64_t address = 0, offset = 0;
        find_work(binary, &address, &offset);
        const char *profile = one_sample(binary, offset);
        assert_string_equal(REPORT("address self", "--report=asm", profile),
                            formatted("0x%" PRIx64 "|7\n", address));
        assert_string_equal(REPORT("line self text", "--report=source", profile),
                            "2|7|__attribute__((noinline)) void work(int rounds) {\n");
    }
}

TEST(a_stripped_binary_has_whole_functions_but_no_lines) {
    const char *binary = build("stripped", "-O0", "-fasynchronous-unwind-tables");
    uint64_t address = 0, offset = 0;
    find_work(binary, &address, &offset);
    output_of(RUN("strip", binary));
    const char *profile = one_sample(binary, offset);
    assert_contains(output_of(PROWL("--report=asm", "-n", "0", profile)), "ret");
    assert_contains(output_of(PROWL("--report=source", profile)), "build it with -g");
}

TEST(an_objdump_that_is_missing_or_fails_leaves_the_addresses) {
    const char *binary = build("objdump", "-O0", "-fpie");
    uint64_t address = 0, offset = 0;
    find_work(binary, &address, &offset);
    const char *profile = one_sample(binary, offset);
    const char *text =
        output_of(PROWL("--report=asm", "--objdump", scratch_path("no-such-objdump"), profile));
    assert_contains(text, formatted("0x%" PRIx64, address));
    assert_contains(text, "it is not installed");
    assert_contains(output_of(PROWL("--report=asm", "--objdump=false", profile)), "false failed");
}

TEST(a_binary_named_like_an_option_is_still_a_file) {
    const char *binary = build("dashed", "-O0", "-fpie");
    uint64_t address = 0, offset = 0;
    find_work(binary, &address, &offset);
    output_of(RUN("mv", binary, scratch_path("dashed/-app")));
    const char *profile = one_sample("/moved/-app", offset);
    struct command command = {ARGUMENTS(prowl_path(), "--report=mixed", "-n", "0", profile),
                              .directory = scratch_path("dashed")};
    assert_contains(output_of(run_command(command)), "while (rounds--)");
}

TEST(callgrind_jumps_are_counted_beside_their_instructions) {
    const char *profile = record_with_valgrind(build("jumps", "-O1", "-fpie"), "--collect-jumps=yes");
    // Ten rounds of a thousand turns, each leaving the inner loop once.
    const char *text = output_of(PROWL("--report=mixed", "-n", "0", "-f", "work", profile));
    assert_contains(text, "taken 9,990 of 10,000 times");
    assert_contains(text, "sink = sink * 3 + 1;  churn.h");
    assert_lacks(REPORT("self text", "--report=asm", "-f", "work", profile), "|\n");
}

TEST(lines_from_the_binary_agree_with_those_that_valgrind_records) {
    const char *binary = build("lines", "-O0", "-fpie");
    const char *recorded = REPORT("file line self inclusive", "--report=source", "-f", "main",
                                  record_with_valgrind(binary, "--dump-line=yes"));
    assert_contains(recorded, "app.c|6|");
    assert_string_equal(REPORT("file line self inclusive", "--report=source", "-f", "main",
                               record_with_valgrind(binary, "--dump-line=no")),
                        recorded);
}

TEST(a_rebuilt_binary_is_not_shown_as_the_one_profiled) {
    const char *profile = record_with_valgrind(build("rebuilt", "-O0", "-fpie"), "--dump-line=yes");
    const char *costs = REPORT("address self", "--report=asm", "-f", "work", profile);
    assert_int_equal(utimes(profile, (struct timeval[]){{1000, 0}, {1000, 0}}), 0);
    build("rebuilt", "-O2", "-fpie");
    assert_contains(output_of(PROWL("--report=asm", "-f", "work", profile)),
                    formatted("%s is n", scratch_path("rebuilt/app")));
    assert_string_equal(REPORT("address self", "--report=asm", "-f", "work", profile), costs);
#ifdef __x86_64__
    assert_contains(output_of(PROWL("--report=asm", "-f", "work", profile)),
                    "not the build that was profiled");
#endif
}

TEST(a_sampled_baseline_has_no_lines_once_its_binary_is_rebuilt) {
    const char *binary = build("compared", "-O0", "-fpie");
    uint64_t address = 0, offset = 0;
    find_work(binary, &address, &offset);
    const char *profile = one_sample(binary, offset),
               *base = scratch_bytes("base.txt", file_content(profile));
    assert_string_equal(REPORT("line self base_self", "--report=source", "--base", base, profile), "2|7|7\n");
    assert_int_equal(utimes(base, (struct timeval[]){{1000, 0}, {1000, 0}}), 0);
    struct outcome outcome = PROWL("--report=source", "--format=tsv", "--base", base, profile);
    assert_lacks(outcome.out, "base_self");
    assert_contains(outcome.err, "another build's");
    assert_contains(output_of(PROWL("--report=lines", "--base", base, profile)), "are left out");
}

TEST(perf_data_has_inlined_lines_in_their_own_file_and_calls_on_theirs) {
    const char *binary = build("perf", "-O0", "-fno-omit-frame-pointer"),
               *profile = scratch_path("perf/perf.data");
    require_program("perf");
    if (RUN("perf", "record", "-q", "-N", "-e", "cpu-clock:u", "-g", "-o", profile, binary, "long").status !=
        0)
        skip();
    assert_string_equal(REPORT("name file line", "--report=lines", "-n", "1", profile),
                        formatted("work|%s|3\n", scratch_path("perf/churn.h")));
    assert_string_equal(REPORT("line", "--report=source", "-f", "main", "--focus=^work$", profile), "6\n");
    assert_contains(REPORT("text", "--report=asm", "-f", "main", "--focus=^work$", profile), "<work>");
}

TEST(the_cursor_stays_when_a_file_that_only_the_binary_names_is_looked_for_again) {
    const char *binary = build("moved", "-O0", "-fpie");
    uint64_t address = 0, offset = 0;
    find_work(binary, &address, &offset);
    output_of(RUN("rm", scratch_path("moved/app.c")));
    struct screen *screen = SCREEN(100, 30, one_sample(binary, offset));
    screen_keys(screen, "<Enter>a2j");
    const char *chosen = screen_cursor(screen);
    assert_lacks(chosen, formatted("0x%" PRIx64 " ", address));
    screen_keys(screen, formatted(":source-dir %s<Enter>", scratch_path("moved")));
    assert_string_equal(screen_cursor(screen), chosen);
    screen_close(screen);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(file_offsets_become_addresses_and_lines_wherever_the_code_is_linked),
        cmocka_unit_test(a_stripped_binary_has_whole_functions_but_no_lines),
        cmocka_unit_test(an_objdump_that_is_missing_or_fails_leaves_the_addresses),
        cmocka_unit_test(a_binary_named_like_an_option_is_still_a_file),
        cmocka_unit_test(callgrind_jumps_are_counted_beside_their_instructions),
        cmocka_unit_test(lines_from_the_binary_agree_with_those_that_valgrind_records),
        cmocka_unit_test(a_rebuilt_binary_is_not_shown_as_the_one_profiled),
        cmocka_unit_test(a_sampled_baseline_has_no_lines_once_its_binary_is_rebuilt),
        cmocka_unit_test(perf_data_has_inlined_lines_in_their_own_file_and_calls_on_theirs),
        cmocka_unit_test(the_cursor_stays_when_a_file_that_only_the_binary_names_is_looked_for_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
