// Folded stacks, pprof and simpleperf.
#include "prowl/base/text.h"
#include "support/run.h"
#include "support/test.h"

static struct outcome open_bytes(struct span bytes) {
    return PROWL("--format=tsv", scratch_bytes("profile", bytes));
}

static const char *costs_in(struct outcome outcome) {
    return columns_of(output_of(outcome), "name self inclusive");
}

static struct span start_of(struct span bytes, size_t length) {
    return (struct span){bytes.data, length};
}

TEST(folded_stacks_add_up_and_keep_their_names) {
    struct outcome outcome = open_bytes(
        SPAN("# a comment 9\r\nmain;f (a.py:1);f (a.py:1) 3\r\n\r\nmain;sys_[k]\t4\r\nmain;sys_[k] 1\r\n"));
    assert_string_equal(costs_in(outcome), "sys_[k]|5|5\nf (a.py:1)|3|3\nmain|0|8\n");
    assert_string_equal(outcome.err, "");
}

TEST(a_folded_line_without_a_usable_count_is_skipped_with_a_warning) {
    struct outcome outcome = open_bytes(SPAN("a;b 1\na;c\na;b 2\na;d 99999999999999999999\n"));
    assert_string_equal(costs_in(outcome), "b|3|3\na|0|3\n");
    assert_contains(outcome.err, "profile:2: not a stack and a count");
    assert_contains(outcome.err, "(2 times)");
}

TEST(a_folded_count_that_may_be_cut_is_kept_with_a_warning) {
    struct outcome outcome = open_bytes(SPAN("a;b 12"));
    assert_string_equal(costs_in(outcome), "b|12|12\na|0|12\n");
    assert_contains(outcome.err, "no newline");
}

TEST(folded_fractions_are_summed_before_they_are_rounded) {
    struct outcome outcome = open_bytes(SPAN("a;b 0.4\na;b .4\na;b 4e-1\na;b 0.8\na;c 6.\n"));
    assert_string_equal(costs_in(outcome), "c|6|6\nb|2|2\na|0|8\n");
    assert_string_equal(outcome.err, "");
    outcome = open_bytes(SPAN("a;b 10.4\na;c 20.3\na;d 30.3\n"));
    assert_string_equal(costs_in(outcome), "d|30|30\nc|20|20\nb|11|11\na|0|61\n");
    assert_contains(outcome.err, "3 of the stacks have a fraction");
}

TEST(a_folded_profile_in_seconds_gets_a_finer_unit) {
    struct outcome outcome = open_bytes(SPAN("a;b 1.42\na;c 0.31\na 0.02\n"));
    assert_string_equal(costs_in(outcome), "b|1420|1420\nc|310|310\na|20|1750\n");
    assert_contains(outcome.err, "shown times 1000");
    assert_string_equal(costs_in(open_bytes(SPAN("a;b 2e-5\na;c 1e-6\n"))), "b|20|20\nc|1|1\na|0|21\n");
    assert_string_equal(REPORT("unit", "--report=events", scratch_path("profile")), "1/1000000\n");
}

TEST(folded_files_that_are_compared_or_added_share_one_unit) {
    const char *small = scratch_file("small", "parse 0.9\nwork 0.8\n"),
               *large = scratch_file("large", "parse 4.5\nwork 4.3\n"),
               *whole = scratch_file("whole", "parse 5\n");
    assert_string_equal(REPORT("name delta_self", "--base", small, large), "parse|3600\nwork|3500\n");
    assert_string_equal(REPORT("name self", whole, small), "parse|5900\nwork|800\n");
    assert_string_equal(REPORT("name self", small, whole), "parse|5900\nwork|800\n");
    assert_contains(PROWL("--fail-over", "parse=5%", "--base", scratch_file("old", "parse 1.6\n"),
                          scratch_file("new", "parse 2.4\n"))
                        .err,
                    "50");
}

TEST(a_count_without_a_stack_is_unknown_but_makes_no_profile) {
    assert_string_equal(costs_in(open_bytes(SPAN("a;b 3\n 60\n4\n"))), "[unknown]|64|64\nb|3|3\na|0|3\n");
    assert_int_equal(open_bytes(SPAN("1\n2\n3\n")).status, 1);
}

TEST(a_semicolon_in_square_brackets_is_part_of_the_name) {
    assert_string_equal(REPORT("depth name", "--report=tree",
                               scratch_file("f", "[x];f::<[[u8; 4]; 8]>;g<[T;N]>;[B;h_[k];i 1\n")),
                        "0|[x]\n1|f::<[[u8; 4]; 8]>\n2|g<[T;N]>\n3|[B\n4|h_[k]\n5|i\n");
}

TEST(a_folded_stack_taken_for_a_comment_is_not_dropped_silently) {
    assert_contains(open_bytes(SPAN("a;b 1\n#<Class:App>#run;b 7\n")).err, "its count of 7 was left out");
}

TEST(prose_with_numbers_is_not_taken_for_folded_stacks) {
    assert_int_equal(open_bytes(SPAN("Chapter 1\nIt was a dark night.\n")).status, 1);
}

TEST(lines_that_end_in_cr_alone_are_refused_with_the_cause) {
    assert_contains(open_bytes(SPAN("a;b 1\ra;c 2\r")).err, "end in CR alone");
    assert_contains(open_bytes(SPAN("a 1 1.0: c: 1 f (/a)\ra 1 2.0: c: 1 f (/a)\r")).err, "end in CR alone");
}

TEST(a_folded_stack_100000_deep_loads) {
    struct text text = {0};
    text_add_repeated(&text, "ping;pong;", 50000);
    text_add(&text, "leaf 7\n");
    assert_string_equal(REPORT("name self inclusive", "--sort=name", scratch_file("deep", text.data)),
                        "leaf|7|7\nping|0|7\npong|0|7\n");
    text_free(&text);
}

TEST(pprof_costs_are_those_of_go_tool_pprof) {
    assert_string_equal(REPORT("name unit total", "--report=events", "tests/data/stacks/go-cpu-before.pb.gz"),
                        "samples||160\ncpu|ns|1600000000\n");
    assert_contains(
        REPORT("name self inclusive", "tests/data/stacks/go-cpu-before.pb.gz"),
        "main.mix|540000000|600000000\ncmpbody|200000000|200000000\nsort.partition|180000000|480000000\n");
}

// Each message is its field's tag, a length and the content.
#define PPROF_TYPE "\x0a\x04\x08\x01\x10\x02"                               // "space", in "bytes"
#define PPROF_MAPPING "\x1a\x04\x08\x01\x28\x03"                            // 1: "/lib/x.so"
#define PPROF_PACKED "\x12\x07\x0a\x02\x07\x09\x12\x01\x05"                 // 5 bytes at 7, called from 9
#define PPROF_UNPACKED "\x12\x04\x08\x09\x10\x02"                           // 2 bytes at 9
#define PPROF_LOCATION_7 "\x22\x04\x08\x07\x10\x01"                         // in mapping 1, without lines
#define PPROF_LOCATION_9 "\x22\x0a\x08\x09\x22\x02\x08\x01\x22\x02\x08\x02" // function 1, inlined in 2
#define PPROF_FUNCTIONS "\x2a\x04\x08\x01\x10\x04\x2a\x04\x08\x02\x10\x05"
#define PPROF_STRINGS                                                                                        \
    "\x32\x00\x32\x05space\x32\x05"                                                                          \
    "bytes\x32\x09/lib/x.so\x32\x05inner\x32\x05outer"
#define PPROF_TABLES PPROF_TYPE PPROF_MAPPING PPROF_LOCATION_7 PPROF_LOCATION_9 PPROF_FUNCTIONS PPROF_STRINGS

TEST(pprof_has_sparse_ids_inlined_frames_and_both_kinds_of_list) {
    struct outcome outcome = open_bytes(SPAN(PPROF_PACKED PPROF_UNPACKED PPROF_TABLES));
    assert_string_equal(costs_in(outcome), "[x.so]|5|5\ninner|2|7\nouter|0|7\n");
    assert_string_equal(REPORT("name unit total", "--report=events", scratch_path("profile")),
                        "space|bytes|7\nsamples||2\n");
}

TEST(a_cut_pprof_keeps_the_samples_that_it_can_name) {
    struct span bytes = SPAN(PPROF_TABLES PPROF_UNPACKED PPROF_PACKED);
    struct outcome outcome = open_bytes(start_of(bytes, bytes.length - 1));
    assert_string_equal(costs_in(outcome), "inner|2|2\nouter|0|2\n");
    assert_contains(outcome.err, "is cut at byte");

    outcome = open_bytes(SPAN(PPROF_TYPE PPROF_PACKED PPROF_MAPPING));
    assert_int_equal(outcome.status, 1);
    assert_contains(outcome.err, "without its table of names");
}

TEST(a_pprof_sample_at_an_unknown_location_is_skipped_with_a_warning) {
    struct outcome outcome = open_bytes(SPAN(PPROF_TABLES PPROF_UNPACKED "\x12\x04\x08\x63\x10\x02"));
    assert_string_equal(costs_in(outcome), "inner|2|2\nouter|0|2\n");
    assert_contains(outcome.err, "left out 1 of the samples, with at least 2 bytes of space");
}

// A profile of the given types, "NAME UNIT" each, with the value 3 of each at location 9.
static const char *pprof_of_types(const char *name, const char *const *types) {
    struct text bytes = {0};
    text_add_span(&bytes, SPAN(PPROF_MAPPING PPROF_LOCATION_9 PPROF_FUNCTIONS PPROF_STRINGS));
    int count = 0;
    for (; types[count]; count++) {
        struct span unit = span_of(types[count]), type = span_take_until(&unit, ' ');
        text_addf(&bytes, "\x0a\x04\x08%c\x10%c\x32%c%.*s\x32%c%s", 6 + 2 * count, 7 + 2 * count,
                  (int)type.length, SPAN_QUOTE(type), (int)unit.length, unit.data);
    }
    text_addf(&bytes, "\x12%c\x08\x09", 2 + 2 * count);
    text_add_repeated(&bytes, "\x10\x03", (size_t)count);
    const char *path = scratch_bytes(name, text_span(&bytes));
    text_free(&bytes);
    return path;
}

TEST(pprof_units_have_many_spellings) {
    const char *path = pprof_of_types("units", ARGUMENTS("a ms", "b Nanoseconds", "c kilobytes", "d byte",
                                                         "e hours", "f s", "g count", "h MB"));
    assert_string_equal(
        REPORT("name unit total", "--report=events", path),
        "a|ms|3\nb|ns|3\nc|bytes|3072\nd|bytes|3\ne|s|10800\nf|s|3\ng||3\nh|bytes|3145728\nsamples||1\n");
}

TEST(of_pprof_types_with_one_name_the_default_keeps_it) {
    const char *path = pprof_of_types("twins", ARGUMENTS("cpu count", "cpu count", "cpu nanoseconds"));
    assert_string_equal(REPORT("name unit", "--report=events", path),
                        "cpu_count|\ncpu_count_2|\ncpu|ns\nsamples|\n");
}

TEST(a_count_of_pprof_records_is_not_one_of_samples) {
    const char *summed = pprof_of_types("summed", ARGUMENTS("cpu ns"));
    assert_lacks(output_of(PROWL("--report=summary", summed)), "Only 1 sample");
    const char *counted = pprof_of_types("counted", ARGUMENTS("samples count"));
    assert_contains(output_of(PROWL("--report=summary", counted)), "Only 3 samples");
}

TEST(adding_up_heap_snapshots_gets_a_warning) {
    const char *const *types = ARGUMENTS("alloc_space bytes", "inuse_space bytes");
    const char *older = pprof_of_types("older", types), *newer = pprof_of_types("newer", types);
    assert_contains(PROWL("--report", older, newer).err, "inuse_space is a snapshot");
    assert_contains(PROWL("--report", older, newer).err, "--base");
    assert_string_equal(PROWL("--report", newer, "--base", older).err, "");
}

#define PPROF_LOCATION_8 "\x22\x06\x08\x08\x22\x02\x08\x03" // function 3
#define PPROF_MAIN PPROF_LOCATION_8 "\x2a\x04\x08\x03\x10\x06\x32\x04main"
// 5 bytes in the stack main, outer, inner, main.
#define PPROF_DEEP "\x12\x08\x0a\x03\x08\x09\x08\x12\x01\x05"

static const char *stacks_after_dropping(const char *drop, const char *keep) {
    struct text bytes = {0};
    text_add_span(&bytes, SPAN(PPROF_TABLES PPROF_MAIN PPROF_DEEP "\x38\x07\x40\x08"));
    text_addf(&bytes, "\x32%c%s\x32", (int)strlen(drop), drop);
    text_add_char(&bytes, (char)strlen(keep));
    text_add(&bytes, keep);
    const char *path = scratch_bytes("profile", text_span(&bytes));
    text_free(&bytes);
    return output_of(PROWL("--report=folded", path));
}

TEST(pprof_stacks_end_before_the_frames_that_the_file_drops) {
    assert_string_equal(stacks_after_dropping("out\\w+", ""), "main 5\n");
    assert_string_equal(stacks_after_dropping("(?:inn|out)er", "outer"), "main;outer 5\n");
    assert_string_equal(stacks_after_dropping("main", ""), "main;outer;inner 5\n");
    assert_string_equal(stacks_after_dropping("OUTER|inn", ""), "main;outer;inner;main 5\n");
    assert_string_equal(stacks_after_dropping("(", ""), "main;outer;inner;main 5\n");
    assert_contains(PROWL("--report", scratch_path("profile")).err, "drop_frames was not applied");
}

// Strings 7 to 9, after those of PPROF_MAIN.
#define PPROF_LABEL_STRINGS "\x32\x0bpprof::base\x32\x04true\x32\x04size"

TEST(pprof_samples_carry_text_and_numbers_as_labels) {
    open_bytes(SPAN(PPROF_TABLES PPROF_MAIN PPROF_LABEL_STRINGS PPROF_UNPACKED
                    "\x12\x10\x08\x08\x10\x07\x1a\x04\x08\x01\x10\x06\x1a\x04\x08\x09\x18\x40"));
    assert_string_equal(REPORT("name self", "--label=size=64", "--label=space=main", scratch_path("profile")),
                        "main|7\n");
}

#define MINUS_20 "\xec\xff\xff\xff\xff\xff\xff\xff\xff\x01"

TEST(shares_in_a_pprof_difference_are_of_the_base) {
    // main went from 20 to 15, and inner from 0 to 2.
    const char *path =
        scratch_bytes("diff", SPAN(PPROF_TABLES PPROF_MAIN PPROF_LABEL_STRINGS PPROF_UNPACKED
                                   "\x12\x04\x08\x08\x10\x0f"
                                   "\x12\x13\x08\x08\x10" MINUS_20 "\x1a\x04\x08\x07\x10\x08"));
    const char *report = output_of(PROWL("--report", path));
    assert_contains(report, "-25.0");
    assert_contains(report, " 10.0");
    // Without the mark, they are of 20 + 2.
    path =
        scratch_bytes("diff", SPAN(PPROF_TABLES PPROF_MAIN PPROF_UNPACKED "\x12\x0d\x08\x08\x10" MINUS_20));
    assert_contains(output_of(PROWL("--report", path)), "-90.9");
}

// Each record is a length of four bytes and a message.
#define SIMPLEPERF_START                                                                                     \
    "SIMPLEPERF\x01\0"                                                                                       \
    "\x0f\0\0\0\x2a\x0d\x0a\x0b"                                                                             \
    "cpu-clock:u"
// Thread 7 at time 10, count 5: symbol 1 of file 0, called from symbol 0.
#define SIMPLEPERF_NAMED                                                                                     \
    "\x14\0\0\0\x0a\x12\x08\x0a\x10\x07\x1a\x04\x10\0\x18\x01\x1a\x04\x10\0\x18\0\x20\x05"
// Thread 7 at time 20, count 3: symbol -1 of file 0.
#define SIMPLEPERF_UNNAMED                                                                                   \
    "\x17\0\0\0\x0a\x15\x08\x14\x10\x07\x1a\x0d\x10\0\x18\xff\xff\xff\xff\xff\xff\xff\xff\xff\x01\x20\x03"
#define SIMPLEPERF_FILE "\x17\0\0\0\x1a\x15\x08\0\x12\x05/x.so\x1a\x04main\x1a\x04work"
#define SIMPLEPERF_THREAD "\x0a\0\0\0\x22\x08\x08\x07\x10\x06\x1a\x02ui"
#define SIMPLEPERF_SAMPLES SIMPLEPERF_START SIMPLEPERF_NAMED SIMPLEPERF_UNNAMED

TEST(simpleperf_names_its_files_and_threads_after_the_samples) {
    struct outcome outcome =
        open_bytes(SPAN(SIMPLEPERF_SAMPLES SIMPLEPERF_FILE SIMPLEPERF_THREAD "\0\0\0\0"));
    assert_string_equal(costs_in(outcome), "work|5|5\n[x.so]|3|3\nmain|0|5\n");
    assert_lacks(outcome.err, "cut");
    const char *path = scratch_path("profile");
    assert_string_equal(REPORT("name pid tid", "--report=parts", path), "ui|6|7\n");
    assert_string_equal(REPORT("name unit total", "--report=events", path), "cpu-clock|ns|8\nsamples||2\n");
    assert_string_equal(REPORT("name", "--range=10ns..", path), "[x.so]\n");
    assert_string_equal(REPORT("key value self", "--report=labels", path), "comm|ui|8\npid|6|8\n");
}

TEST(a_cut_simpleperf_keeps_its_whole_samples) {
    struct span bytes = SPAN(SIMPLEPERF_SAMPLES);
    struct outcome outcome = open_bytes(start_of(bytes, bytes.length - 1));
    assert_string_equal(costs_in(outcome), "[unknown]|5|5\n");
    assert_contains(outcome.err, "is cut or damaged");
}

#define TEXT_META "meta_info:\n  event_type: cpu-cycles\n  event_type: cpu-clock\n"
#define TEXT_HEAD(event)                                                                                     \
    "sample:\n  event_type: " event "\n  time: 10\n  event_count: 5\n  thread_id: 7\n  thread_name: a: b\n"
#define TEXT_FRAME(symbol) "  vaddr_in_file: 1a\n  file: /x.so\n  symbol: " symbol "\n"
#define TEXT_CHAIN TEXT_HEAD("cpu-cycles") TEXT_FRAME("*x.so[+1a]") "  callchain:\n" TEXT_FRAME("ns::main")

TEST(simpleperf_text_starts_a_stack_with_the_samples_own_frame) {
    struct outcome outcome = open_bytes(
        SPAN(TEXT_META TEXT_HEAD("cpu-clock") TEXT_FRAME("other") "context_switch:\n  time: 1\n" TEXT_CHAIN));
    assert_string_equal(costs_in(outcome), "[x.so]|5|5\nns::main|0|5\n");
    assert_string_equal(REPORT("name tid", "--report=parts", scratch_path("profile")), "a: b|7\n");
    assert_string_equal(REPORT("key value self", "--report=labels", scratch_path("profile")),
                        "comm|a: b|5\n");
}

TEST(a_cut_sample_in_simpleperf_text_is_skipped) {
    struct outcome outcome = open_bytes(SPAN(TEXT_META TEXT_CHAIN TEXT_CHAIN "  vaddr_in_file: 1a\n"));
    assert_string_equal(costs_in(outcome), "[x.so]|5|5\nns::main|0|5\n");
    assert_contains(outcome.err, "profile:17: a sample is cut");
    assert_contains(outcome.err, "left out 1 of the samples, with at least 5 of cpu-cycles");
}

TEST(differential_folded_stacks_are_not_misread_silently) {
    assert_contains(open_bytes(SPAN("a;b 10 12\na;c 5 0\n")).err, "every line has two counts");
    assert_string_equal(open_bytes(SPAN("a;worker 1 12\na;c 5\n")).err, "");
}

TEST(a_second_simpleperf_recording_in_a_file_is_not_dropped_silently) {
    struct span twice = SPAN(SIMPLEPERF_SAMPLES SIMPLEPERF_FILE "\0\0\0\0" SIMPLEPERF_SAMPLES);
    assert_contains(open_bytes(twice).err, "there is more after the end");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(folded_stacks_add_up_and_keep_their_names),
        cmocka_unit_test(a_folded_line_without_a_usable_count_is_skipped_with_a_warning),
        cmocka_unit_test(a_folded_count_that_may_be_cut_is_kept_with_a_warning),
        cmocka_unit_test(folded_fractions_are_summed_before_they_are_rounded),
        cmocka_unit_test(a_folded_profile_in_seconds_gets_a_finer_unit),
        cmocka_unit_test(folded_files_that_are_compared_or_added_share_one_unit),
        cmocka_unit_test(a_count_without_a_stack_is_unknown_but_makes_no_profile),
        cmocka_unit_test(a_semicolon_in_square_brackets_is_part_of_the_name),
        cmocka_unit_test(a_folded_stack_taken_for_a_comment_is_not_dropped_silently),
        cmocka_unit_test(prose_with_numbers_is_not_taken_for_folded_stacks),
        cmocka_unit_test(lines_that_end_in_cr_alone_are_refused_with_the_cause),
        cmocka_unit_test(a_folded_stack_100000_deep_loads),
        cmocka_unit_test(pprof_costs_are_those_of_go_tool_pprof),
        cmocka_unit_test(pprof_has_sparse_ids_inlined_frames_and_both_kinds_of_list),
        cmocka_unit_test(a_cut_pprof_keeps_the_samples_that_it_can_name),
        cmocka_unit_test(a_pprof_sample_at_an_unknown_location_is_skipped_with_a_warning),
        cmocka_unit_test(pprof_units_have_many_spellings),
        cmocka_unit_test(of_pprof_types_with_one_name_the_default_keeps_it),
        cmocka_unit_test(a_count_of_pprof_records_is_not_one_of_samples),
        cmocka_unit_test(adding_up_heap_snapshots_gets_a_warning),
        cmocka_unit_test(pprof_stacks_end_before_the_frames_that_the_file_drops),
        cmocka_unit_test(pprof_samples_carry_text_and_numbers_as_labels),
        cmocka_unit_test(shares_in_a_pprof_difference_are_of_the_base),
        cmocka_unit_test(simpleperf_names_its_files_and_threads_after_the_samples),
        cmocka_unit_test(a_cut_simpleperf_keeps_its_whole_samples),
        cmocka_unit_test(simpleperf_text_starts_a_stack_with_the_samples_own_frame),
        cmocka_unit_test(a_cut_sample_in_simpleperf_text_is_skipped),
        cmocka_unit_test(differential_folded_stacks_are_not_misread_silently),
        cmocka_unit_test(a_second_simpleperf_recording_in_a_file_is_not_dropped_silently),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
