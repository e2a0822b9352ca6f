// Scheduler traces. tests/data/traces/SOURCES.md tells the story of PREEMPT.
#include "support/run.h"
#include "support/test.h"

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
                             "i-0 [001] 1.000001: sched_waking: a:1 [120]\n"
                             "a-1 [000] 1.000002: sched_switch: a:1 [120] S ==> i:0 [120]\n"
                             "i-0 [001] 1.000005: sched_wakeup: a:1 [120]\n"
                             "i-0 [001] 1.000009: sched_wakeup: a:1 [120]\n");
    assert_string_equal(threads(path), "a|1|2000|4000|3000|0|1\n");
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
