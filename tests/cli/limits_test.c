// Input past a stated limit, sums past 64 bits, and a machine that runs short.
#include "support/run.h"
#include "support/test.h"
#include "support/views.h"

#define MILLION_AND_ONE "1000001"
// Shell text that writes input. `&` in a numbered line stands for its number.
#define SAY(text) "printf '" text "';"
#define REPEATED(line) "yes '" line "' | head -n " MILLION_AND_ONE ";"
#define NUMBERED(count, line) "seq " count " | sed 's|.*|" line "|';"
#define ENDLESS_LINE "tr '\\0' x </dev/zero"

#define PERF_SAMPLE "app 7 1.0: 5 cycles: 11 f (/a)"
#define MARKER "a-1 [000] 1.0: tracing_mark_write: B|1|f"
#define SIMPLEPERF "sample:\\n  event_type: cycles\\n  time: 1\\n"
#define EVENTS "{\"traceEvents\":["
#define NODES "{\"nodes\":[{\"id\":0,\"callFrame\":{},"
#define SPEEDSCOPE "{\"shared\":{\"frames\":[{\"name\":\"f\"}]},\"profiles\":["
#define QTD_TYPES                                                                                            \
    "<trace version=\"1.02\"><eventData><event index=\"0\"><type>Javascript</type></event></eventData>"

// Sanitizers reserve terabytes of addresses, so they can't run under `ulimit -v`.
static bool is_sanitized(void) {
    return RUN("sh", "-c", "ulimit -v 2000000; exec \"$0\" --version", prowl_path()).status != 0;
}

// The time limit is of the CPU, so a busy machine doesn't reach it.
static struct outcome fed_by(const char *script, int megabytes) {
    const char *limits = is_sanitized() ? ":" : formatted("ulimit -t 30; ulimit -v %d000", megabytes);
    return RUN("sh", "-c", formatted("(%s) 2>/dev/null | (%s; exec \"$0\" -j2 --report)", script, limits),
               prowl_path());
}

static void assert_refused(struct outcome outcome, const char *cause) {
    assert_contains(outcome.err, cause);
    assert_string_equal(strchr(outcome.err, '\n'), "\n");
    assert_string_equal(outcome.out, "");
    assert_int_equal(outcome.status, 1);
}

static void assert_all_refused(const char *cause, const char *const *scripts) {
    for (; *scripts; scripts++)
        assert_refused(fed_by(*scripts, 1500), cause);
}

TEST(a_line_without_end_is_refused) {
    assert_all_refused("longer than 64 MiB",
                       ARGUMENTS(SAY("events: A\\nfn=") ENDLESS_LINE, SAY(PERF_SAMPLE "\\n") ENDLESS_LINE,
                                 SAY("a;b 1\\n") ENDLESS_LINE, SAY(SIMPLEPERF) ENDLESS_LINE,
                                 SAY(MARKER "\\n") ENDLESS_LINE, SAY(EVENTS "\"") ENDLESS_LINE,
                                 SAY(QTD_TYPES) ENDLESS_LINE));
}

TEST(syntax_that_nests_without_end_is_refused) {
    assert_all_refused("more than 1000 deep",
                       ARGUMENTS(SAY(EVENTS) REPEATED("["), SAY(NODES "\"x\":") REPEATED("["),
                                 SAY(SPEEDSCOPE) REPEATED("["), SAY(QTD_TYPES) REPEATED("<a>")));
}

TEST(a_stack_past_a_million_frames_is_refused) {
    assert_all_refused(" 1000000 ",
                       ARGUMENTS("yes 'f;' | head -n " MILLION_AND_ONE " | tr -d '\\n'; echo 'f 1'",
                                 SAY("app 7 1.0: 5 cycles:\\n") REPEATED("\t11 f (/a)"),
                                 SAY(SIMPLEPERF) REPEATED("  symbol: f"), REPEATED(MARKER),
                                 SAY(EVENTS) REPEATED("{\"ph\":\"B\",\"ts\":1,\"name\":\"f\"},"),
                                 SAY(SPEEDSCOPE "{\"type\":\"sampled\",\"samples\":[[") REPEATED("0,")
                                     SAY("0]]}]}"),
                                 SAY(QTD_TYPES "<profilerDataModel>")
                                     REPEATED("<range startTime=\"1\" duration=\"5\" eventIndex=\"0\"/>")));
}

TEST(too_many_events_are_refused) {
    assert_all_refused("more than 256 events",
                       ARGUMENTS(SAY("events: ") "seq -s ' e' 257",
                                 SAY("events: A\\n") NUMBERED("257", "event: e& = A"),
                                 NUMBERED("257", "app 7 1.0: 5 e&: 11 f (/a)"),
                                 SAY("meta_info:\\n") NUMBERED("257", "  event_type: e&")));
}

TEST(too_many_parts_are_refused) {
    assert_all_refused(
        "more than 1000000 dumps or threads",
        ARGUMENTS(REPEATED("events: A"), NUMBERED(MILLION_AND_ONE, "app & 1.0: 5 cycles: 11 f (/a)"),
                  SAY(EVENTS) NUMBERED(MILLION_AND_ONE, "{\"ph\":\"X\",\"ts\":1,\"dur\":1,\"tid\":&},")));
}

TEST(a_large_id_takes_no_memory) {
    const char *const scripts[] = {
        SAY("events: A\\nfn=(4000000000) f\\n1 1\\n"),
        SAY("a-2000000000 [2000000000] 1.0: tracing_mark_write: B|1|f\\n"),
        SAY("{\"nodes\":[{\"id\":2000000000,\"callFrame\":{}}],\"samples\":[2000000000],\"timeDeltas\":[1]}"),
    };
    for (size_t i = 0; i < COUNT_OF(scripts); i++)
        assert_int_equal(fed_by(scripts[i], 200).status, 0);
}

TEST(a_decompression_bomb_is_refused) {
    require_program("zstd");
    const char *script = "(" SAY("a;b 1\\n") "yes \"#$(printf %08190d 0)\") | zstd -1";
    assert_refused(fed_by(script, 200), "unpacks to over 1000 times its size");
}

TEST(repeated_folded_stacks_take_no_more_memory) {
    struct outcome outcome = fed_by("yes 'a 1\nb 2' | head -n 6000000", 100);
    assert_contains(output_of(outcome), "9,000,000");
}

TEST(running_out_of_memory_is_said_in_one_line) {
    if (is_sanitized())
        skip();
    assert_refused(fed_by(SAY("events: A\\n") NUMBERED("999999999", "fn=f&"), 150), "out of memory");
}

TEST(a_file_loads_where_no_thread_can_start) {
    if (is_sanitized())
        skip();
    // Each thread would take a stack larger than the address space.
    const char *script = "(echo 'events: A'; yes 'fn=f\n1 1' | head -n 2000000) |"
                         "(ulimit -s 500000 || exit 77; ulimit -v 300000; exec \"$0\" -j4 --format=tsv)";
    struct outcome outcome = RUN("sh", "-c", script, prowl_path());
    if (outcome.status == 77)
        skip();
    assert_string_equal(columns_of(output_of(outcome), "name self"), "f|1000000\n");
}

#define LARGEST "9223372036854775807"

TEST(a_sum_past_64_bits_is_reported_in_every_view_and_export) {
    const char *const profiles[] = {
        scratch_file("calls", "events: A\nfn=f\ncfn=g\ncalls=1 1\n1 " LARGEST "\n2 1\nfn=g\n1 1\n"),
        scratch_file("stacks", "a;b " LARGEST "\na;b 1\n"),
        scratch_file("threads", "[{\"ph\":\"X\",\"ts\":0,\"dur\":4e15,\"tid\":1,\"name\":\"f\"},"
                                "{\"ph\":\"X\",\"ts\":0,\"dur\":4e15,\"tid\":2,\"name\":\"f\"},"
                                "{\"ph\":\"X\",\"ts\":0,\"dur\":4e15,\"tid\":3,\"name\":\"f\"}]"),
    };
    for (size_t i = 0; i < COUNT_OF(profiles); i++)
        for (size_t view = 0; report_option(view); view++)
            assert_contains(PROWL(report_option(view), profiles[i]).err, "too large for 64 bits");
}

TEST(a_full_disk_is_an_error_in_every_view_and_export) {
    for (size_t view = 0; report_option(view); view++) {
        struct outcome outcome = RUN("sh", "-c", "exec \"$0\" \"$@\" >/dev/full", prowl_path(),
                                     report_option(view), scratch_file("small", "a;b 1\n"));
        assert_refused(outcome, "No space left");
    }
}

TEST(a_closed_pipe_ends_a_report_quietly) {
    const char *script = "seq 200000 | sed 's/.*/a;f& 1/' | \"$0\" --format=tsv | head -n 1";
    struct outcome outcome = RUN("sh", "-c", script, prowl_path());
    assert_contains(outcome.out, "name\t");
    // Where the caller ignores SIGPIPE, the write fails instead.
    if (outcome.err[0])
        assert_string_equal(outcome.err, "prowl: can't write the report: Broken pipe\n");
}

TEST(exporting_many_functions_and_parts_takes_no_quadratic_time) {
    const char *path = scratch_path("many");
    const char *script = "seq 60000 | sed 's/.*/events: A\\nfn=f&\\n& 2/' >\"$1\"; ulimit -t 30;"
                         "\"$0\" --report=callgrind --merge-templates \"$1\" >\"$1.out\"";
    output_of(RUN("sh", "-c", script, prowl_path(), path));
    assert_string_equal(REPORT("line self", "--report=source", "-f", "f777", formatted("%s.out", path)),
                        "777|2\n");
}

TEST(a_library_without_memory_is_not_taken_for_a_damaged_file) {
    if (is_sanitized())
        skip();
    // A pprof file of one sample type and six million empty samples.
    assert_refused(
        fed_by(SAY("\\n\\2\\10\\1") "yes \"$(printf '\\22')\" | head -n 6000000 | tr '\\n' '\\0'", 200),
        "out of memory");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_line_without_end_is_refused),
        cmocka_unit_test(syntax_that_nests_without_end_is_refused),
        cmocka_unit_test(a_stack_past_a_million_frames_is_refused),
        cmocka_unit_test(too_many_events_are_refused),
        cmocka_unit_test(too_many_parts_are_refused),
        cmocka_unit_test(a_large_id_takes_no_memory),
        cmocka_unit_test(a_decompression_bomb_is_refused),
        cmocka_unit_test(repeated_folded_stacks_take_no_more_memory),
        cmocka_unit_test(running_out_of_memory_is_said_in_one_line),
        cmocka_unit_test(a_file_loads_where_no_thread_can_start),
        cmocka_unit_test(a_sum_past_64_bits_is_reported_in_every_view_and_export),
        cmocka_unit_test(a_full_disk_is_an_error_in_every_view_and_export),
        cmocka_unit_test(a_closed_pipe_ends_a_report_quietly),
        cmocka_unit_test(exporting_many_functions_and_parts_takes_no_quadratic_time),
        cmocka_unit_test(a_library_without_memory_is_not_taken_for_a_damaged_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
