// The profiles of gperftools and jemalloc. Names are tested on a program that dumps its own stacks.
#include "prowl/base/text.h"
#include "support/run.h"
#include "support/test.h"

#include <stdlib.h>

#define TOTALS(file) REPORT("name total", "--report=events", file)
#define MAPS                                                                                                 \
    "MAPPED_LIBRARIES:\n1000-2000 r-xp 00000000 00:00 0 /none/app\n3000-4000 r-xp 00000000 00:00 0 "         \
    "/none/libjemalloc.so.2\n"

// Line 19 leaks as many bytes as the argument says. With a second argument a signal's handler allocates too.
#define PROGRAM                                                                                              \
    "#include <execinfo.h>\n#include <signal.h>\n#include <stdio.h>\n#include <stdlib.h>\n"                  \
    "void je_malloc_default(int size) {\n"                                                                   \
    "    void *stack[32];\n"                                                                                 \
    "    int depth = backtrace(stack, 32);\n"                                                                \
    "    printf(\"1: %d [1: %d] @\", size, size);\n"                                                         \
    "    for (int i = 0; i < depth; i++) printf(\" %p\", stack[i]);\n"                                       \
    "    puts(\"\");\n"                                                                                      \
    "}\n"                                                                                                    \
    "void handle(int number) { je_malloc_default(7); }\n"                                                    \
    "void trap(void) { __builtin_trap(); }\n"                                                                \
    "void end(int number);\n"                                                                                \
    "void serve(int leak) {\n"                                                                               \
    "    je_malloc_default(5000);\n"                                                                         \
    "    GROWTH;\n"                                                                                          \
    "    if (leak)\n"                                                                                        \
    "        je_malloc_default(leak);\n"                                                                     \
    "}\n"                                                                                                    \
    "int main(int count, char **words) {\n"                                                                  \
    "    puts(\"heap profile: 0: 0 [0: 0] @ heapprofile\");\n"                                               \
    "    serve(atoi(words[1]));\n"                                                                           \
    "    signal(SIGILL, end), signal(SIGTRAP, end);\n"                                                       \
    "    count > 2 ? trap() : end(0);\n"                                                                     \
    "}\n"                                                                                                    \
    "void end(int number) {\n"                                                                               \
    "    if (number) handle(number);\n"                                                                      \
    "    puts(\"MAPPED_LIBRARIES:\");\n"                                                                     \
    "    FILE *maps = fopen(\"/proc/self/maps\", \"r\");\n"                                                  \
    "    for (int c; (c = getc(maps)) != EOF;) putchar(c);\n"                                                \
    "    exit(0);\n"                                                                                         \
    "}\n"

static const char *compile(const char *name, const char *growth) {
    require_program("cc");
    unsetenv("DEBUGINFOD_URLS");
    output_of(RUN("cc", "-g", formatted("-DGROWTH=%s", growth), "-o", scratch_path(name),
                  scratch_file("app.c", PROGRAM)));
    return scratch_path(name);
}

TEST(the_totals_are_those_of_each_tool) {
    assert_string_equal(TOTALS("tests/data/dumps/tcmalloc.heap"),
                        "inuse_space|2000000\nalloc_space|2200000\ninuse_objects|2000\nalloc_objects|4000\n");
    // jeprof drops the fraction of the sum, and prints each as one less.
    assert_string_equal(
        TOTALS("tests/data/dumps/jemalloc.heap"),
        "inuse_space|53571351\nalloc_space|59339135\ninuse_objects|51770\nalloc_objects|103268\n");
    assert_string_equal(TOTALS("tests/data/dumps/store.prof"), "cpu|96000000\nsamples|24\n");
}

TEST(go_s_text_gives_what_its_protocol_buffer_does) {
    const char *keys = "name file self inclusive";
    assert_contains(REPORT(keys, "tests/data/dumps/go.pb.gz"), "main.remember|./keep.go|14211143|14211143\n");
    assert_contains(REPORT(keys, "tests/data/dumps/go.heap"), REPORT(keys, "tests/data/dumps/go.pb.gz"));
    assert_lacks(PROWL("tests/data/dumps/go.heap").err, "cut");
    assert_string_equal(REPORT("line", "--report=source", "-f", "main.remember", "tests/data/dumps/go.heap"),
                        "12\n");
}

// 1 / (1 - exp(-1000 / 1000)) is 1.58198.
TEST(sampling_is_undone_and_counts_that_say_nothing_are_no_events) {
    assert_string_equal(
        TOTALS(scratch_file(
            "v2", "heap profile: 1: 1000 [1: 1000] @ heap_v2/1000\n1: 1000 [1: 1000] @ 0x1100\n" MAPS)),
        "inuse_space|1581\ninuse_objects|1\n");
    assert_string_equal(TOTALS(scratch_file("je", "heap_v2/1000\r\n  t*: 1: 1000 [0: 0]\r\n@ 0x1100\r\n  t*: "
                                                  "1: 1000 [0: 0]\r\n  t4: 1: 1000 [0: 0]\r\n" MAPS)),
                        "inuse_space|1582\ninuse_objects|2\n");
    assert_string_equal(
        TOTALS(scratch_file("growth",
                            "heap profile: 1: 1000 [1: 1000] @ growth\n1: 1000 [1: 1000] @ 0x1100\n" MAPS)),
        "alloc_space|1000\nalloc_objects|1\n");
}

TEST(the_allocator_s_library_is_left_out_even_if_it_is_missing) {
    struct outcome outcome = PROWL(
        "--report=folded", scratch_file("je", "heap_v2/1\n@ 0x3100 0x3200 0x1100\n t*: 1: 64 [0: 0]\n" MAPS));
    assert_string_equal(outcome.out, "[app] 64\n");
    assert_contains(outcome.err, "can't find the binary");
}

TEST(a_baseline_points_at_the_leaking_line_and_a_sum_suggests_one) {
    const char *app = compile("leak/app", "");
    const char *older = scratch_file("leak/1.heap", output_of(RUN(app, "100"))),
               *newer = scratch_file("leak/2.heap", output_of(RUN(app, "900")));
    assert_string_equal(REPORT("name delta_self", "-n", "1", newer, "--base", older), "serve|800\n");
    assert_string_equal(REPORT("line delta_self", "--report=source", "-f", "serve", newer, "--base", older),
                        "16|0\n19|800\n");
    assert_string_equal(PROWL(newer, "--base", older).err, "");
    assert_contains(PROWL(older, newer).err, "--base");
    const char *empty = scratch_file("leak/0.heap", "heap_v2/1\n  t*: 0: 0 [0: 0]\n\n" MAPS);
    assert_string_equal(REPORT("name delta_self", "-n", "1", newer, "--base", empty), "serve|5900\n");
}

TEST(another_build_gives_no_names_and_the_right_one_is_found_past_it) {
    const char *app = compile("built/app", ""), *dump = scratch_file("1.heap", output_of(RUN(app, "100")));
    compile("kept/app", "");
    compile("built/app", "leak *= 3");
    // Its age must not be needed to tell.
    output_of(RUN("touch", "-r", dump, app, scratch_path("kept/app")));
    struct outcome outcome = PROWL("--format=tsv", "-n", "1", dump);
    assert_string_equal(columns_of(outcome.out, "name self"), "[app]|5100\n");
    assert_contains(outcome.err, "built/app: is not the build that wrote");
    assert_lacks(outcome.err, "unstripped");
    assert_string_equal(REPORT("name self", "-n", "1", "-I", scratch_path("kept"), dump), "serve|5100\n");
}

TEST(a_signal_s_frames_don_t_put_a_copied_binary_in_doubt) {
    const char *app = compile("signal/app", ""),
               *dump = scratch_file("signal.heap", output_of(RUN(app, "0", "trap")));
    output_of(RUN("touch", "-d", "2000-01-01", dump));
    assert_string_equal(REPORT("name self", "-n", "2", dump), "serve|5000\nhandle|7\n");
    assert_lacks(PROWL(dump).err, "is not the build");
}

TEST(a_cut_heap_keeps_its_cost_and_says_what_is_missing) {
    struct outcome outcome =
        PROWL("--report=folded",
              scratch_file(
                  "cut",
                  "heap profile: 3: 70 [3: 90] @ heapprofile\n1: 40 [1: 40] @ 0x1100\n1: 20 [1: 20] @ 0x11"));
    assert_string_equal(outcome.out, "[unknown] 60\n");
    assert_contains(outcome.err, "cut:3: a stack is cut");
    assert_contains(outcome.err, "counts 10 bytes in use and 30 allocated that no stack has");
    assert_contains(outcome.err, "list of mapped files");
    const char *whole = file_content("tests/data/dumps/tcmalloc.heap").data;
    assert_contains(PROWL(scratch_file("joined", formatted("%s%s", whole, whole))).err,
                    "only the first counts");
}

static const char *cpu_profile(size_t size, bool is_big_endian, size_t count) {
    // The second record has two frames of the signal's handler, and then its first address again.
    static const uint64_t words[] = {0, 3, 0,      500,    0,      7,      2, 0x3100, 0x1100,
                                     2, 4, 0x1200, 0x3300, 0x3400, 0x1200, 0, 1,      0};
    struct text bytes = {0};
    for (size_t i = 0; i < MIN(count, COUNT_OF(words)) * size; i++)
        text_add_char(&bytes,
                      (char)(words[i / size] >> 8 * (is_big_endian ? size - 1 - i % size : i % size)));
    text_add(&bytes, count < COUNT_OF(words) ? "" : strchr(MAPS, '\n') + 1);
    const char *path = scratch_bytes("cpu.prof", text_span(&bytes));
    text_free(&bytes);
    return path;
}

TEST(a_cpu_profile_may_have_any_kind_of_word_or_be_cut) {
    for (size_t layout = 0; layout < 4; layout++)
        assert_string_equal(
            REPORT("name self inclusive", cpu_profile(layout & 2 ? 4 : 8, layout & 1, SIZE_MAX)),
            "[libjemalloc.so.2]|3500000|3500000\n[app]|1000000|4500000\n");
    assert_string_equal(TOTALS(cpu_profile(8, false, 12)), "cpu|3500000\nsamples|7\n");
    assert_contains(PROWL(cpu_profile(8, false, 12)).err, "is cut or damaged at byte 72");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_totals_are_those_of_each_tool),
        cmocka_unit_test(go_s_text_gives_what_its_protocol_buffer_does),
        cmocka_unit_test(sampling_is_undone_and_counts_that_say_nothing_are_no_events),
        cmocka_unit_test(the_allocator_s_library_is_left_out_even_if_it_is_missing),
        cmocka_unit_test(a_baseline_points_at_the_leaking_line_and_a_sum_suggests_one),
        cmocka_unit_test(another_build_gives_no_names_and_the_right_one_is_found_past_it),
        cmocka_unit_test(a_signal_s_frames_don_t_put_a_copied_binary_in_doubt),
        cmocka_unit_test(a_cut_heap_keeps_its_cost_and_says_what_is_missing),
        cmocka_unit_test(a_cpu_profile_may_have_any_kind_of_word_or_be_cut),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
