// heaptrack and massif. The totals of the recorded files are those of heaptrack_print and ms_print.
#include "prowl/base/text.h"
#include "support/run.h"
#include "support/test.h"

#define CACHE "tests/data/heap/cache.heaptrack.zst"
#define MASSIF "tests/data/heap/cache.massif"

// main calls fill, with grow inlined into it, which calls operator new. Kind 0 is 16 bytes from there, and
// kind 1 is 256 bytes from main.
#define TABLES                                                                                               \
    "X ./app 3\nI 1000 10\ns 3 app\ns 4 main\ns 5 app.c\ns 4 fill\ns 4 grow\n"                               \
    "s 1b operator new(unsigned long)\ns 6 _start\n"                                                         \
    "i 10 1 7\ni 20 1 2 3 a\ni 30 1 5 3 3 4 3 14\ni 40 1 6\n"                                                \
    "t 1 0\nt 2 1\nt 3 2\nt 4 3\na 10 4\na 100 2\n"
// Held: 16, 32, 288, 32 | at 10 ms: 48, 304 | at 20 ms: 48, 32
#define EVENTS "+ 0\n+ 0\n+ 1\n- 1\nc a\nR 2\n+ 0\n+ 1\nc 14\n- 1\n- 0\nc 1e\n"
#define ENDING "\n# strings: 7\n# ips: 4\n"

static const char *small(void) {
    return scratch_file("small", "v 10400 3\n" TABLES EVENTS ENDING);
}

TEST(recorded_files_have_the_totals_of_their_own_tools) {
    assert_string_equal(REPORT("name total", "--report=events", CACHE),
                        "peak|1037938\nleaked|4098\nallocated|1402466\nallocations|1273\ntemporary|408\n");
    assert_string_equal(REPORT("name total", "--report=events", MASSIF), "peak|965234\nlive|4034\n");
    assert_contains(REPORT("name file self", MASSIF),
                    "checked_alloc|cache.c|700000\nlog_grow|cache.c|262144\n[below threshold]||3090\n");
}

TEST(stacks_run_from_main_to_the_caller_of_operator_new) {
    assert_string_equal(output_of(PROWL("--report=folded", small())), "main 256\nmain;fill;grow 48\n");
    assert_string_equal(REPORT("line inclusive", "--report=source", "-f", "fill", small()), "20|48\n");
}

TEST(a_window_counts_what_happened_in_it) {
    static const char *const cases[][2] = {
        {"0..", "304\n32\n560\n5\n2\n"},
        {"..10ms", "0\n32\n288\n3\n1\n"},
        {"10ms..20ms", "304\n272\n272\n2\n0\n"},
        {"20ms..", "0\n-272\n0\n0\n1\n"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(REPORT("total", "--report=events", "--range", cases[i][0], small()), cases[i][1]);
    assert_string_equal(REPORT("track time value", "--report=counters", small()),
                        "Heap size|0|288\nHeap size|10000000|304\nHeap size|20000000|304\n"
                        "Heap size|30000000|32\nRSS|10000000|8192\n");
}

TEST(the_peak_may_lie_in_a_temporary_block) {
    const char *file = scratch_file("brief", "v 10400 3\n" TABLES "+ 0\n+ 1\n- 1\n+ 0\n" ENDING);
    assert_string_equal(output_of(PROWL("--report=folded", file)), "main 256\nmain;fill;grow 16\n");
}

TEST(a_kind_has_any_number_of_digits_and_nothing_else) {
    const char *file = scratch_file(
        "digits", "v 10400 3\n" TABLES "+ 0000001\n+ 000000001\n+ 1 \n+ g\n+ p\n+ !\n+ 1 1\n+ \n" ENDING);
    assert_string_equal(REPORT("total", "--report=events", file), "768\n768\n768\n3\n0\n");
}

TEST(format_2_and_crlf_are_read) {
    struct outcome old =
        PROWL("--report=folded", scratch_file("old", "v 10000 2\r\ns a b\r\ns 1 f \r\ni 1 1 2\r\n"
                                                     "t 1 0\r\na 8 1\r\na 4 0\r\n+ 0\r\n+ 1\r\n# ips: 1"));
    assert_contains(old.out, "1 f 8\n");
    assert_contains(old.out, "[unknown] 4\n");
    assert_string_equal(old.err, "");
}

TEST(a_cut_or_damaged_heaptrack_file_keeps_what_is_whole) {
    struct outcome cut = PROWL("--report=folded", scratch_file("cut", "v 10400 3\n" TABLES "+ 0\n+ 7\n+ 1"));
    assert_string_equal(output_of(cut), "main;fill;grow 16\n");
    assert_contains(cut.err, "cut:22: ");
    assert_contains(cut.err, "the line is damaged");
    assert_contains(cut.err, "the recording is cut");
}

TEST(what_cannot_be_read_is_named) {
    static const char *const cases[][2] = {
        {"v 10400 3\nx 8 /bin/app\nm 1 -\n", "heaptrack_interpret"},
        {"desc: xtree.produce_report\ncmd: a\ntime_unit: ms\n", ".kcg"},
        {"v 20000 4\n", "format 4"},
        {"v 10400 3\n" TABLES ENDING "v 10400 3\n", "a second recording"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct outcome refused = PROWL(scratch_file("refused", cases[i][0]));
        assert_int_equal(refused.status, 1);
        assert_contains(refused.err, cases[i][1]);
    }
    assert_contains(PROWL(scratch_file("attached", "v 10400 3\nA\n" TABLES EVENTS ENDING)).err,
                    "was attached");
    assert_contains(PROWL(scratch_file("static", "v 10400 3\n" ENDING)).err, "has no allocations");
}

#define SNAPSHOT(time, bytes, tree)                                                                          \
    "#---\nsnapshot=0\n#---\ntime=" time "\nmem_heap_B=" bytes "\nmem_heap_extra_B=8\nmem_stacks_B=0\n"      \
    "heap_tree=" tree "\n"
#define TWO_TREES                                                                                            \
    "desc: (none)\ncmd: ./app\ntime_unit: ms\n" SNAPSHOT(                                                    \
        "1", "100",                                                                                          \
        "detailed") "n2: 100 (heap allocation functions) malloc/new/new[], --alloc-fns, etc.\n"              \
                    " n1: 90 0x10: f(int (*)(a)) (a (old).c:3)\n  n0: 70 0x20: ??? (in /bin/app)\n"          \
                    " n0: 10 in 2 places, all below massif's threshold (1.00%)\n" SNAPSHOT("2", "70",        \
                                                                                           "empty")          \
                        SNAPSHOT("3", "40",                                                                  \
                                 "detailed") "n1: 40 (heap allocation functions)\n n0: 40 0x30: g (int)\n"

TEST(massif_trees_are_turned_over_and_a_window_has_their_difference) {
    const char *file = scratch_file("trees", TWO_TREES);
    assert_string_equal(REPORT("name file self inclusive", file),
                        "f(int (*)(a))|a (old).c|90|90\n[below threshold]||10|10\n[app]||0|70\n");
    assert_string_equal(REPORT("total", "--report=events", file), "100\n40\n");
    const char *grown = REPORT("name self", "-e", "live", "--range=2ms..", file);
    assert_contains(grown, "g (int)|40\n");
    assert_contains(grown, "f(int (*)(a))|-90\n");
    assert_contains(output_of(PROWL("--report=functions", "-e", "live", "--range=2ms..", file)),
                    "(snapshots at 1ms and 3ms)");
}

TEST(a_cut_or_damaged_massif_snapshot_is_left_out_whole) {
    static const char *const endings[] = {
        "n2: 900 (heap)\n n0: 500 0x30: g\n", "n1: 900 (heap)\n n0: 900 0x30: gro",
        "n1: 900 (heap)\n n0: 901 0x30: g\n", "n2: 900 (heap)\n n0: 5 0x30: g\nx\ny\n"};
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        const char *file =
            scratch_file("cut", formatted("%s%s", TWO_TREES SNAPSHOT("4", "900", "peak"), endings[i]));
        assert_string_equal(REPORT("total", "--report=events", file), "100\n40\n");
        assert_contains(PROWL(file).err, "it is left out");
    }
}

TEST(a_small_file_cannot_make_endless_stacks) {
    struct text massif = {0}, heaptrack = {0};
    text_add(&massif, TWO_TREES SNAPSHOT("4", "9000", "peak"));
    for (int depth = 3000; depth >= 0; depth--)
        text_addf(&massif, "n%d: %d 0x1: f%d\n", depth > 0, depth + 1, depth);
    text_add(&heaptrack, "v 10400 3\ns 1 f\ni 1 1");
    text_add_repeated(&heaptrack, " 1 1 1", 1001);
    text_add(&heaptrack, "\nt 1 0\n");
    assert_contains(PROWL(scratch_file("deep", massif.data)).err, "frames for each line");
    assert_contains(PROWL(scratch_file("deep", heaptrack.data)).err, "frames for each line");
    text_free(&massif);
    text_free(&heaptrack);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(recorded_files_have_the_totals_of_their_own_tools),
        cmocka_unit_test(stacks_run_from_main_to_the_caller_of_operator_new),
        cmocka_unit_test(a_window_counts_what_happened_in_it),
        cmocka_unit_test(the_peak_may_lie_in_a_temporary_block),
        cmocka_unit_test(a_kind_has_any_number_of_digits_and_nothing_else),
        cmocka_unit_test(format_2_and_crlf_are_read),
        cmocka_unit_test(a_cut_or_damaged_heaptrack_file_keeps_what_is_whole),
        cmocka_unit_test(what_cannot_be_read_is_named),
        cmocka_unit_test(massif_trees_are_turned_over_and_a_window_has_their_difference),
        cmocka_unit_test(a_cut_or_damaged_massif_snapshot_is_left_out_whole),
        cmocka_unit_test(a_small_file_cannot_make_endless_stacks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
