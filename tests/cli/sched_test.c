// Scheduler traces. tests/data/traces/SOURCES.md tells the story of PREEMPT.
#include "prowl/base/text.h"
#include "support/run.h"
#include "support/test.h"

#include <zlib.h>

#define PREEMPT "tests/data/traces/preempt.ftrace"

static const char *trace(const char *content) {
    return scratch_file("trace.txt", content);
}

static const char *threads(const char *path) {
    return REPORT("name tid running runnable sleeping uninterruptible switches", "--report=threads", path);
}

static const char *track(const char *keys, const char *name, const char *path) {
    return REPORT(keys, "--report=slices", "--track", name, path);
}

static const char *warnings(const char *path) {
    return PROWL("--report=tracks", path).err;
}

TEST(a_thread_s_states_add_up_from_its_first_event_to_the_end) {
    assert_string_equal(threads(PREEMPT), "render|101|11000000|3000000|6000000|0|2\n"
                                          "logger|200|6000000|1000000|4000000|8000000|2\n"
                                          "audio|102|3000000|1000000|10000000|0|1\n");
    assert_string_equal(warnings(PREEMPT), "");
}

TEST(a_wait_names_the_thread_that_took_the_cpu) {
    assert_string_equal(track("name start cpu taken_by", "(101) state", PREEMPT),
                        "running|0|0|102\nrunnable|7000000||102\nrunning|10000000|0|\nsleeping|14000000||\n");
    assert_string_equal(track("name duration tid", "CPU 0", PREEMPT),
                        "render|7000000|101\naudio|3000000|102\nrender|4000000|101\n");
}

static const char *waits(const char *keys, const char *path) {
    return REPORT(keys, "--report=waits", path);
}

TEST(waits_say_how_they_began_and_who_held_the_cpu) {
    assert_string_equal(waits("name start duration cpu holder holder_tid held", PREEMPT),
                        "render|7000000|3000000|0|audio|102|3000000\n"
                        "audio|6000000|1000000|0|render|101|1000000\n"
                        "logger|11000000|1000000|1|||0\n");
    assert_string_equal(waits("priority holder_priority left_in waker waker_tid", PREEMPT),
                        "120|98|runnable||\n98|120||render|101\n120||uninterruptible|interrupt|0\n");
    assert_string_equal(
        REPORT("start duration held", "--report=waits", "--thread=101", "--range=8ms..", PREEMPT),
        "8000000|2000000|2000000\n");
}

// "a" leaves CPU 0 to "x", and gets CPU 1 after "b" has had it for 2 + 2 and "c" for 3.
TEST(the_holder_ran_longest_in_all_on_the_cpu_that_the_thread_gets) {
    const char *path = trace("a-1 [000] 1.000000: sched_switch: a:1 [120] S ==> x:9 [120]\n"
                             "i-0 [001] 1.000000: sched_switch: i:0 [120] R ==> b:2 [120]\n"
                             "x-9 [000] d.h. 1.000010: sched_waking: a:1 [120]\n"
                             "b-2 [001] 1.000012: sched_switch: b:2 [120] S ==> c:3 [120]\n"
                             "c-3 [001] 1.000015: sched_switch: c:3 [120] S ==> b:2 [120]\n"
                             "b-2 [001] 1.000017: sched_switch: b:2 [120] R ==> a:1 [120]\n"
                             "a-1 [001] 1.000018: other: x\n");
    assert_string_equal(waits("name duration cpu holder held waker", path),
                        "a|7000|1|b|4000|interrupt\nb|1000||||\n");
}

TEST(chromium_s_arguments_and_category_are_no_part_of_a_name) {
    const char *path = trace("a-1 [000] 1.0: tracing_mark_write: B|1|Task|id=1;file=a.cc|toplevel\n"
                             "a-1 [000] 1.1: tracing_mark_write: E|1|Task||toplevel\n"
                             "a-1 [000] 1.2: tracing_mark_write: B|1|Task||toplevel,ipc\n"
                             "a-1 [000] 1.3: tracing_mark_write: E|1|Task|result=ok|toplevel,ipc\n"
                             "a-1 [000] 1.4: tracing_mark_write: B|1|ls|sort|uniq\n"
                             "a-1 [000] 1.5: tracing_mark_write: E|1\n");
    assert_string_equal(track("name detail", "(1)", path),
                        "Task|id: 1, file: a.cc\nTask|result: ok\nls|sort|uniq|\n");
}

// As `atrace -z` prints it, through a terminal that writes `newline` for each LF.
static const char *packed_trace(const char *text, const char *newline) {
    Bytef packed[4096];
    uLongf length = sizeof packed;
    assert_int_equal(compress(packed, &length, (const Bytef *)text, strlen(text)), Z_OK);
    assert_non_null(memchr(packed, '\n', length));
    struct text file = {0};
    text_addf(&file, "capturing trace... done%sTRACE:%s", newline, newline);
    for (size_t i = 0; i < length; i++)
        text_add_span(&file,
                      packed[i] == '\n' ? span_of(newline) : (struct span){(const char *)&packed[i], 1});
    const char *path = scratch_bytes("trace.z", text_span(&file));
    text_free(&file);
    return path;
}

TEST(compressed_atrace_output_reads_like_its_text) {
    const char *const newlines[] = {"\n", "\r\n", "\r\r\n"};
    for (size_t i = 0; i < COUNT_OF(newlines); i++) {
        const char *path = packed_trace(file_content(PREEMPT).data, newlines[i]);
        assert_string_equal(threads(path), threads(PREEMPT));
        assert_string_equal(warnings(path), "");
    }
    struct span whole = file_content(packed_trace(file_content(PREEMPT).data, "\n"));
    assert_contains(warnings(scratch_bytes("cut.z", (struct span){whole.data, whole.length - 40})),
                    "cut or damaged");
}

TEST(what_is_left_out_is_counted) {
    const char *said = warnings(trace("<html>\n<script class=\"trace-data\">\n"
                                      "a-1 [000] 1.0: tracing_mark_write: C|1|queue|2\n"
                                      "a-1 [000] 1.1: tracing_mark_write: S|1|launch|7\n"
                                      "a-1 [000] 1.2: irq_handler_entry: irq=3\n"
                                      "a-1 [000] 1.3: irq_handler_exit: irq=3\n"
                                      "i-0 [000] 1.4: tracing_mark_write: B|1|lost\n"
                                      "</script>\n<script class=\"trace-data\">\n"
                                      "[{\"ph\":\"B\"},{\"ph\":\"E\"},\n{\"ph\":\"X\"}]</script>\n"));
    assert_contains(said, "left out 1 of the markers");
    assert_contains(said,
                    "left out 2 of the events, whose kinds prowl doesn't show, such as irq_handler_entry");
    assert_contains(said, "trace.txt:7: a begin or an end has no thread");
    assert_contains(said, "left out 3 of the events, which are JSON, from line 10 on");
}

TEST(markers_are_functions_and_threads_are_parts) {
    assert_string_equal(REPORT("name self inclusive", "--thread=101", PREEMPT),
                        "paint|7000000|7000000\nframe|3000000|12000000\nlayout|2000000|2000000\n");
    assert_string_equal(REPORT("name pid tid", "--report=parts", PREEMPT),
                        "render|100|101\nlogger|200|200\naudio|100|102\n");
}

TEST(power_events_belong_to_the_cpu_that_they_name) {
    const char *path = trace("a-1 [000] 1.0: cpu_frequency: state=800000 cpu_id=3\n"
                             "a-1 [000] 1.5: cpu_idle: state=4294967295 cpu_id=2\n"
                             "a-1 [000] 2.0: print: tracing_mark_write: C|1|a|b|2.5|gfx\n");
    assert_string_equal(REPORT("track time value", "--report=counters", path),
                        "CPU 3 frequency|0|800000\nCPU 2 idle|500000000|-1\na|b (1)|1000000000|2.5\n");
}

#define ODD "io: 7-[2] x"
#define SWITCH_IN                                                                                            \
    "sched_switch: prev_comm=swapper prev_pid=0 prev_prio=120 prev_state=R ==> next_comm=" ODD               \
    " next_pid=5 next_prio=120"
#define SWITCH_OUT                                                                                           \
    "sched_switch: prev_comm=" ODD                                                                           \
    " prev_pid=5 prev_prio=120 prev_state=D ==> next_comm=swapper next_pid=0 next_prio=120"
#define WAKEUP "sched_wakeup: comm=" ODD " pid=5 prio=120 target_cpu=000"
#define KERNEL_LINES(END)                                                                                    \
    "<idle>-0 (-----) [000] d..2 1.000000: " SWITCH_IN END ODD                                               \
    "-5 (    5) [000] d..2 1.000001: " SWITCH_OUT END "<idle>-0 (-----) [000] d..2 1.000003: " WAKEUP END    \
    "<idle>-0 (-----) [000] d..2 1.000007: irq_handler_entry: irq=3" END

TEST(every_spelling_and_wrapper_gives_the_same_states) {
    const char *const contents[] = {
        KERNEL_LINES("\n"),
        "capturing trace... done\r\nTRACE:\r\n# tracer: nop\r\n" KERNEL_LINES("\r\n"),

        "version = 6\nCPU 1 is empty\ncpus=2\n"
        "<idle>-0 [000] 1.000000: sched_switch:   prev_comm=swapper prev_pid=0 prev_prio=120 prev_state=0 "
        "next_comm=" ODD " next_pid=5 next_prio=120\n"
        "<...>-5 [000] 1.000001: sched_switch:   prev_comm=" ODD " prev_pid=5 prev_prio=120 prev_state=130 "
        "next_comm=swapper next_pid=0 next_prio=120\n"
        "<idle>-0 [000] 1.000003: " WAKEUP "\n<idle>-0 [000] 1.000007: print: 0xffff: free text\n",

        "cpus=1\n<idle>-0 [000] 1.000000000: sched_switch: swapper/0:0 [120] R ==> " ODD ":5 [120]\n"
        "<...>-5 [000] 1.000001000: sched_switch: " ODD ":5 [120] D ==> swapper/0:0 [120]\n"
        "<idle>-0 [000] 1.000003000: sched_wakeup: " ODD ":5 [120] CPU:000\n"
        "<idle>-0 [000] 1.000007000: sched_waking: " ODD ":5 [120] CPU:000\n",

        ":-1 -1 [000] 1.000000: sched:" SWITCH_IN "\n" ODD " 5 [000] 1.000001: sched:" SWITCH_OUT "\n"
        "swapper 0 [000] 1.000003: sched:" WAKEUP
        "\nswapper 0 [000] 1.000007: sched:sched_migrate_task: pid=9\n",

        "<!DOCTYPE html>\n<script>find('<script class=\"trace-data\">');</script>\n"
        "<script class=\"trace-data\" type=\"application/text\">\nPROCESS DUMP\nUSER PID\n</script>\n"
        "<script class=\"trace-data\" type=\"application/text\">\n" KERNEL_LINES(
            "\n") "</script>\n"
                  "<script class=\"trace-data\">\n{\"traceEvents\": []}</script>\n",

        "<html>\n<script>\nvar linuxPerfData = \"\\\n# tracer: nop\\n\\\n" KERNEL_LINES(
            "\\n\\\n") "dummy-0000 [000] 0.0: 0: trace_event_clock_sync: parent_ts=0.0\\n\";\n</script>\n",
    };
    for (size_t i = 0; i < COUNT_OF(contents); i++) {
        const char *path = trace(contents[i]);
        assert_string_equal(threads(path), ODD "|5|1000|4000|0|2000|1\n");
        assert_lacks(warnings(path), "skipped");
    }
}

TEST(a_perf_recording_of_switches_keeps_its_stacks) {
    const char *path = trace("app 5 [001] 1.000000: sched:sched_switch: app:5 [120] S ==> db:6 [120]\n"
                             "\t1000 read (/lib/libc.so)\n\t2000 main (/bin/app)\n\n"
                             "db 6 [001] 1.000004: sched:sched_switch: db:6 [120] Z ==> app:5 [120]\n"
                             "\t3000 exit (/lib/libc.so)\n\n");
    assert_string_equal(REPORT("name inclusive", "--thread=5", path), "read|1\nmain|1\n");
    assert_string_equal(threads(path), "db|6|4000|0|0|0|1\napp|5|0|0|4000|0|1\n");
    assert_string_equal(REPORT("tid", "--report=parts", path), "5\n6\n");
}

TEST(a_waking_before_the_switch_out_leaves_the_wakeup_to_count) {
    const char *path = trace("i-0 [000] 1.000000: sched_switch: i:0 [120] R ==> a:1 [120]\n"
                             "b-2 [001] 1.000001: sched_waking: a:1 [120]\n"
                             "a-1 [000] 1.000002: sched_switch: a:1 [120] S ==> i:0 [120]\n"
                             "i-0 [001] 1.000005: sched_wakeup: a:1 [120]\n"
                             "i-0 [001] 1.000009: sched_wakeup: a:1 [120]\n");
    assert_string_equal(threads(path), "a|1|2000|4000|3000|0|1\n");
    assert_string_equal(waits("waker", path), "b\n");
}

TEST(lost_switches_end_the_runs_that_they_hide) {
    const char *path = trace("i-0 [000] 1.000000: sched_switch: i:0 [120] R ==> a:1 [120]\n"
                             "CPU:0 [LOST 12 EVENTS]\n"
                             "b-2 [000] 1.000002: sched_switch: b:2 [120] X ==> c:3 [120]\n"
                             "i-0 [001] 1.000005: sched_switch: i:0 [120] R ==> c:3 [120]\n"
                             "i-0 [001] 1.000009: other: x\n");
    assert_string_equal(track("track name start duration", "CPU", path),
                        "CPU 0|a|0|2000\nCPU 0|c|2000|3000\nCPU 1|c|5000|4000\n");
    assert_string_equal(track("name duration", "(1) state", path), "running|2000\n");
    assert_contains(warnings(path), "trace.txt:2: the kernel lost events");
    assert_contains(warnings(path), "trace.txt:3: a switch is missing");
    assert_contains(warnings(path), "(2 times)");
}

TEST(unsorted_damaged_and_cut_lines_each_get_a_warning) {
    const char *path = trace("a-1 [000] 1.000004: sched_switch: a:1 [120] S ==> i:0 [120]\n"
                             "i-0 [000] 1.000000: sched_switch: i:0 [120] R ==> a:1 [120]\n"
                             "rubbish\n"
                             "i-0 [000] 1.000006: sched_wakeup: comm=b pid=1");
    assert_string_equal(threads(path), "a|1|4000|0|2000|0|1\n");
    const char *said = warnings(path);
    assert_contains(said, "trace.txt:2: an event is earlier");
    assert_contains(said, "trace.txt:3: not a trace event");
    assert_contains(said, "trace.txt:4: cannot read the fields of a sched_wakeup");
    assert_contains(said, "trace.txt:4: the last line has no newline");
}

TEST(a_systrace_cut_in_its_data_says_so) {
    assert_contains(warnings(trace("<html>\n<script class=\"trace-data\">\n" KERNEL_LINES("\n"))),
                    "the file is cut");
}

TEST(a_trace_of_other_events_is_refused_with_what_to_enable) {
    struct outcome outcome = PROWL("--report", trace("a-1 [000] 1.0: irq_handler_entry: irq=3\n"));
    assert_int_equal(outcome.status, 1);
    assert_contains(outcome.err, "enable sched_switch");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_thread_s_states_add_up_from_its_first_event_to_the_end),
        cmocka_unit_test(a_wait_names_the_thread_that_took_the_cpu),
        cmocka_unit_test(waits_say_how_they_began_and_who_held_the_cpu),
        cmocka_unit_test(the_holder_ran_longest_in_all_on_the_cpu_that_the_thread_gets),
        cmocka_unit_test(chromium_s_arguments_and_category_are_no_part_of_a_name),
        cmocka_unit_test(compressed_atrace_output_reads_like_its_text),
        cmocka_unit_test(what_is_left_out_is_counted),
        cmocka_unit_test(markers_are_functions_and_threads_are_parts),
        cmocka_unit_test(power_events_belong_to_the_cpu_that_they_name),
        cmocka_unit_test(every_spelling_and_wrapper_gives_the_same_states),
        cmocka_unit_test(a_perf_recording_of_switches_keeps_its_stacks),
        cmocka_unit_test(a_waking_before_the_switch_out_leaves_the_wakeup_to_count),
        cmocka_unit_test(lost_switches_end_the_runs_that_they_hide),
        cmocka_unit_test(unsorted_damaged_and_cut_lines_each_get_a_warning),
        cmocka_unit_test(a_systrace_cut_in_its_data_says_so),
        cmocka_unit_test(a_trace_of_other_events_is_refused_with_what_to_enable),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
