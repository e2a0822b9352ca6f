#include "prowl/read/load.h"
#include "prowl/read/samples/perf_event.h"
#include "prowl/read/samples/perf_header.h"
#include "prowl/read/samples/perf_line.h"
#include "support/run.h"
#include "support/test.h"

#include <inttypes.h>

#define WHOLE(span) (int)(span).length, (span).data

// As "command|pid|tid|cpu|time|period|event|rest".
static const char *header_in(struct perf_layout layout, const char *line) {
    struct perf_header h;
    if (!perf_header_parse(span_of(line), layout, &h))
        return "none";
    return formatted("%.*s|%" PRId64 "|%" PRId64 "|%" PRId64 "|%" PRId64 "|%" PRId64 "|%.*s|%.*s",
                     WHOLE(h.command), h.pid, h.tid, h.cpu, h.timed ? h.time : -1, h.period, WHOLE(h.event),
                     WHOLE(h.rest));
}

static const char *header_of(const char *line) {
    return header_in((struct perf_layout){0}, line);
}

static const char *frame_of(const char *line) {
    struct perf_frame frame;
    assert_true(perf_frame_parse(span_of(line), &frame));
    return formatted("%.*s|%.*s", WHOLE(frame.symbol), WHOLE(frame.object));
}

static const char *event_of(const char *printed) {
    struct text name = {0};
    perf_event_add_name(&name, span_of(printed));
    const char *copy = formatted("%s", text_string(&name));
    text_free(&name);
    return copy;
}

// The addresses that the frames of `function` get, in hexadecimal, with a tick for each inner scope.
static const char *addresses_in(struct span bytes, const char *function) {
    struct diagnostics diagnostics = {0};
    struct profile *profile = load_bytes(bytes, (struct read_tuning){0}, &diagnostics);
    assert_non_null(profile);
    const char *found = "";
    VEC_EACH (const struct frame, frame, &profile->stacks.frames)
        if (strcmp(profile_string(profile, profile->functions.items[frame->function].name), function) == 0)
            found = formatted("%s%s%" PRIx64 "%.*s", found, *found ? " " : "", frame->address,
                              (int)frame->inner_scopes, "''''");
    diagnostics_free(&diagnostics);
    profile_free(profile);
    return found;
}

static const char *addresses_of(const char *text, const char *function) {
    return addresses_in(span_of(text), function);
}

TEST(a_thread_name_may_hold_spaces_digits_colons_and_brackets) {
    assert_string_equal(header_of("  io: 7 [disk] 25522  1807.548373:    1003009 cpu-clock:  4b f+0x3 (/a)"),
                        "io: 7 [disk]|-1|25522|-1|1807548373000|1003009|cpu-clock|4b f+0x3 (/a)");
    assert_string_equal(header_of("v 1.5: x\t10/11 [003] 2.000000001: 7 cycles:u: "),
                        "v 1.5: x|10|11|3|2000000001|7|cycles:u|");
    assert_string_equal(header_of(":-1    -1 [000] 1.5: sched:sched_switch: prev_pid=1"),
                        ":-1|-1|-1|0|1500000000|-1|sched:sched_switch|prev_pid=1");
}

TEST(time_period_and_event_are_each_optional) {
    assert_string_equal(header_of("  io: 7 [a] 5/6     250000 cpu-clock:  4b f (/a)"),
                        "io: 7 [a]|5|6|-1|-1|250000|cpu-clock|4b f (/a)");
    assert_string_equal(header_of("app 5/6 PERF_RECORD_LOST lost 1"),
                        "app|5|6|-1|-1|-1||PERF_RECORD_LOST lost 1");
    assert_string_equal(header_of("java 19983 cycles:"), "java|-1|19983|-1|-1|-1|cycles|");
    assert_string_equal(header_of("app 12     250000 cpu-clock: "), "app|-1|12|-1|-1|250000|cpu-clock|");
    assert_string_equal(header_of("app 12 1.0:     250000 "), "app|-1|12|-1|1000000000|250000||");
    assert_string_equal(header_of("app 12 1.0:            401177 f (/a)"),
                        "app|-1|12|-1|1000000000|-1||401177 f (/a)");
}

TEST(lines_of_stacks_and_lines_without_the_files_fields_are_no_headers) {
    assert_string_equal(header_of("400123 Stub:Entry (/tmp/perf-1.map)"), "none");
    assert_string_equal(header_of("  app.c:12"), "none");
    assert_string_equal(header_of(" insn: 7e dc"), "none");
    assert_string_equal(header_in((struct perf_layout){.timed = true}, "app 12 cycles:"), "none");
    assert_string_equal(header_in((struct perf_layout){.has_events = true}, "Processed 5"), "none");
    assert_string_equal(header_of(""), "none");
}

TEST(an_event_loses_its_modifiers_and_rate) {
    assert_string_equal(event_of("cycles:uppp"), "cycles");
    assert_string_equal(event_of("cpu-clock/freq=997/"), "cpu-clock");
    assert_string_equal(event_of("sched:sched_switch"), "sched:sched_switch");
    assert_string_equal(event_of("cpu/mem-loads/"), "cpu/mem-loads/");
    assert_string_equal(event_of("cpu-clock/period=500000/u"), "cpu-clock");
    assert_string_equal(event_of("cycles/call-graph=fp,freq=99/:Pu"), "cycles");
    assert_string_equal(event_of("cpu/event=0x3c,period=1000,umask=1/ppu"), "cpu/event=0x3c,umask=1/");
    assert_string_equal(event_of("mem:0x1000/8:w"), "mem:0x1000/8:w");
}

TEST(the_name_of_a_probe_is_no_modifier) {
    assert_string_equal(event_of("probe_app:peek"), "probe_app:peek");
    assert_string_equal(event_of("probe:up"), "probe:up");
    assert_string_equal(event_of("probe:up:k"), "probe:up");
    assert_string_equal(event_of("mine:keep"), "mine:keep");
}

TEST(the_kinds_of_core_share_named_events_but_not_raw_ones) {
    assert_string_equal(event_of("cpu_atom/cycles/P"), "cycles");
    assert_string_equal(event_of("cpu_core/cycles:Pu/"), "cycles");
    assert_string_equal(event_of("armv8_cortex_a53/cycles/"), "cycles");
    assert_string_equal(event_of("cpu_core/event=0x3c/u"), "cpu_core/event=0x3c/");
}

TEST(the_object_is_the_last_balanced_group_after_a_space) {
    assert_string_equal(frame_of("\t12d4 (anonymous namespace)::f(int) const+0x4 (/a b (deleted))"),
                        "(anonymous namespace)::f(int) const|/a b (deleted)");
    assert_string_equal(frame_of("\td70 _start+0xffff018fd5dce000 (/ld.so)"), "_start|/ld.so");
    assert_string_equal(frame_of("\t12 f(int)"), "f(int)|");
    assert_string_equal(frame_of("\t12 operator+ (inlined)"), "operator+|");
}

#define HEAD "app 7 1.0: 1 cycles: "
#define MAPPED(range, object) "app 7 0.5: PERF_RECORD_MMAP2 7/7: [" range " fe:00 1 0]: r-xp " object "\n"
#define PIE MAPPED("0x55eaeb363000(0x1000) @ 0x1000", "/app")
// So large that 0x500000 is both an address in it and an offset in its file.
#define LARGE                                                                                                \
    MAPPED("0x401000(0x800000) @ 0x1000", "/app") MAPPED("0x7f0000026000(0x9000) @ 0x26000", "/libc.so.6")

TEST(a_run_time_address_becomes_an_offset_through_its_mapping) {
    assert_string_equal(addresses_of(PIE HEAD "55eaeb363178 f+0x15 (/app)\n", "f"), "1178");
    assert_string_equal(addresses_of(PIE HEAD "\n\t55eaeb363178 f+0x15 (/app)\n\n", "f"), "1178");
    assert_string_equal(addresses_of(LARGE HEAD "500000 f (/app)\n", "f"), "100000");
}

TEST(a_run_time_address_without_its_mapping_is_dropped) {
    assert_string_equal(addresses_of(HEAD "401177 f (/app)\n", "f"), "0");
    assert_string_equal(addresses_of(HEAD "\n\t401177 f (/app)\n\t7f0000027000 g (/libc.so.6)\n\n", "f"),
                        "0");
    assert_string_equal(addresses_of(HEAD "\n\t401177 f (/app)\n\n", "f"), "0");
}

TEST(an_address_that_two_processes_map_differently_is_dropped) {
    assert_string_equal(addresses_of(PIE MAPPED("0x55eaeb362000(0x2000) @ 0x1000", "/app") HEAD
                                     "55eaeb363178 f (/app)\n",
                                     "f"),
                        "0");
}

TEST(a_later_frame_settles_an_address_that_fits_both_readings) {
#define AMBIGUOUS HEAD "\n\t500000 f (/app)\n\n" HEAD
    assert_string_equal(addresses_of(LARGE AMBIGUOUS "\n\t27000 g (/libc.so.6)\n\n", "f"), "500000");
    assert_string_equal(addresses_of(LARGE AMBIGUOUS "\n\t7f0000027000 g (/libc.so.6)\n\n", "f"), "100000");
    assert_string_equal(addresses_of(AMBIGUOUS "\n\t27000 g (/libc.so.6)\n\n", "f"), "500000");
}

TEST(an_offset_printed_with_the_object_is_used) {
    assert_string_equal(addresses_of(HEAD "55eaeb363178 f+0x15 (/app+0x1178)\n", "f"), "1178");
}

TEST(a_frame_knows_how_many_are_inlined_into_it) {
#define PLAIN HEAD "\n\t1294 f (/app)\n\t1078 main (/app)\n\n"
#define INLINED "\t1294 h (inlined)\n\t1294 g (inlined)\n\t1294 f (/app)\n"
    assert_string_equal(addresses_of(PLAIN PLAIN PLAIN HEAD "\n" INLINED "\t1078 main (/app)\n\n", "f"),
                        "1294 1294''");
    assert_string_equal(addresses_of(HEAD "\n" INLINED INLINED "\n", "g"), "1294'");
}

TEST(a_pprof_address_is_relative_to_its_mapping) {
    // `go tool pprof -raw` has main.walk at 0x4b17e4, in a mapping of offset 0 at 0x400000.
    assert_contains(addresses_in(file_content("tests/data/stacks/go-cpu-after.pb.gz"), "main.walk"),
                    " b17e4 ");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_thread_name_may_hold_spaces_digits_colons_and_brackets),
        cmocka_unit_test(time_period_and_event_are_each_optional),
        cmocka_unit_test(lines_of_stacks_and_lines_without_the_files_fields_are_no_headers),
        cmocka_unit_test(an_event_loses_its_modifiers_and_rate),
        cmocka_unit_test(the_name_of_a_probe_is_no_modifier),
        cmocka_unit_test(the_kinds_of_core_share_named_events_but_not_raw_ones),
        cmocka_unit_test(the_object_is_the_last_balanced_group_after_a_space),
        cmocka_unit_test(a_run_time_address_becomes_an_offset_through_its_mapping),
        cmocka_unit_test(a_run_time_address_without_its_mapping_is_dropped),
        cmocka_unit_test(an_address_that_two_processes_map_differently_is_dropped),
        cmocka_unit_test(a_later_frame_settles_an_address_that_fits_both_readings),
        cmocka_unit_test(an_offset_printed_with_the_object_is_used),
        cmocka_unit_test(a_frame_knows_how_many_are_inlined_into_it),
        cmocka_unit_test(a_pprof_address_is_relative_to_its_mapping),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
