#include "support/run.h"
#include "support/test.h"
#include "support/traces.h"

#define MS "000000"

static const char *two_threads_of_samples(void) {
    return scratch_file("perf.txt", "app 1 1.000: 1 cycles:\n\t10 parse (/app)\n\t20 main (/app)\n\n"
                                    "io 2 1.001: 1 cycles:\n\t30 poll (/app)\n\n"
                                    "app 1 1.002: 1 cycles:\n\t11 parse (/app)\n\t20 main (/app)\n\n"
                                    "app 1 1.003: 1 faults:\n\t50 grow (/app)\n\n"
                                    "app 1 1.004: 1 cycles:\n\t40 emit (/app)\n\t21 main (/app)\n\n"
                                    "app 1 1.005: 1 cycles:\n\t40 emit (/app)\n\t21 main (/app)\n\n"
                                    "io 2 1.007: 1 cycles:\n\t30 poll (/app)\n\n");
}

TEST(tracks_come_threads_first_and_count_what_is_in_the_window) {
    assert_string_equal(
        REPORT("name kind count", "--report=tracks", frames_trace()),
        "ui (1)|thread|8\nui (1) marks|marks|2\nfetch (1) async|async|1\nheap used (1)|counter|3\n");
    assert_string_equal(REPORT("name count", "--report=tracks", "--range=..250ms", frames_trace()),
                        "ui (1)|2\nheap used (1)|1\n");
}

TEST(slices_are_clipped_to_the_window_and_one_that_only_touches_it_is_left_out) {
    assert_string_equal(
        REPORT("name start duration depth", "--report=slices", "--range=700ms..810ms", frames_trace()),
        "frame|700" MS "|110" MS "|0\npaint|700" MS "|90" MS "|1\n");
    assert_string_equal(REPORT("name duration", "--report=slices", "--range=810ms..900ms", frames_trace()),
                        "warning: slow frame|0\n");
}

TEST(a_baseline_adds_no_tracks) {
    const char *base =
        scratch_file("base.json", "[{\"ph\":\"X\",\"name\":\"old\",\"pid\":9,\"ts\":0,\"dur\":5},"
                                  "{\"ph\":\"C\",\"name\":\"old\",\"pid\":9,\"ts\":0,\"args\":{\"v\":1}}]");
    assert_string_equal(REPORT("name", "--report=tracks", "--base", base, frames_trace()),
                        "ui (1)\nui (1) marks\nfetch (1) async\nheap used (1)\n");
}

TEST(a_track_that_is_not_there_is_named) {
    struct outcome outcome = PROWL("--report=slices", "--track=gpu", frames_trace());
    assert_contains(formatted("%s%s", outcome.out, outcome.err), "No track has \"gpu\" in its name");
}

TEST(a_script_is_told_that_filters_leave_slices_alone) {
    struct outcome outcome = PROWL("--report=slices", "--format=tsv", "--focus=paint", frames_trace());
    assert_contains(outcome.out, "layout");
    assert_contains(outcome.err, "tracks are shown as recorded");
}

TEST(counters_keep_their_fractions) {
    assert_string_equal(REPORT("time value", "--report=counters", "--range=600ms..", frames_trace()),
                        "600" MS "|8000\n850" MS "|0.5\n");
}

TEST(messages_have_their_level_apart) {
    assert_string_equal(REPORT("time level text", "--report=messages", frames_trace()),
                        "250" MS "||click\n810" MS "|warning|slow frame\n");
}

TEST(a_call_chart_follows_the_event_and_the_threads_chosen) {
    assert_string_equal(
        REPORT("track name start duration depth", "--report=slices", two_threads_of_samples()),
        "app (1)|main|0|5" MS "|0\napp (1)|parse|0|4" MS "|1\napp (1)|emit|4" MS "|1" MS "|1\n"
        "io (2)|poll|1" MS "|6" MS "|0\n");
    assert_string_equal(REPORT("name", "--report=slices", "--thread=2", two_threads_of_samples()), "poll\n");
    assert_string_equal(REPORT("name", "--report=slices", "--event=faults", two_threads_of_samples()),
                        "grow\n");
}

TEST(threads_add_up_their_states_within_the_window) {
    const char *keys = "name running runnable sleeping uninterruptible switches";
    assert_string_equal(REPORT(keys, "--report=threads", scheduler_trace()),
                        "worker|50" MS "|10" MS "|40" MS "|0|2\n"
                        "disk|30" MS "|10" MS "|0|50" MS "|2\n"
                        "audio|10" MS "|0|60" MS "|0|1\n");
    assert_string_equal(REPORT(keys, "--report=threads", "--range=15ms..30ms", scheduler_trace()),
                        "worker|15" MS "|0|0|0|0\ndisk|5" MS "|0|0|10" MS "|1\n");
}

TEST(durations_are_those_of_the_calls_that_count) {
    // The frames take 60, 100, 200 and 310 ms.
    assert_contains(REPORT("name calls min median mean max", "--report=durations", frames_trace()),
                    "frame|4|60" MS "|150" MS "|167500000|310" MS "\n");
    // From 150 ms to 550 ms they take 50, 60 and 50.
    assert_contains(
        REPORT("name calls min median max", "--report=functions", "--range=150ms..550ms", frames_trace()),
        "frame|3|50" MS "|50" MS "|60" MS "\n");
    assert_string_equal(
        REPORT("name", "--report=durations", "--hide=layout", "--ignore=paint", frames_trace()),
        "frame\ntext\n");
}

TEST(samples_have_no_durations) {
    assert_string_equal(REPORT("name", "--report=durations", two_threads_of_samples()), "");
    assert_lacks(output_of(PROWL("--format=tsv", two_threads_of_samples())), "median");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tracks_come_threads_first_and_count_what_is_in_the_window),
        cmocka_unit_test(slices_are_clipped_to_the_window_and_one_that_only_touches_it_is_left_out),
        cmocka_unit_test(a_baseline_adds_no_tracks),
        cmocka_unit_test(a_track_that_is_not_there_is_named),
        cmocka_unit_test(a_script_is_told_that_filters_leave_slices_alone),
        cmocka_unit_test(counters_keep_their_fractions),
        cmocka_unit_test(messages_have_their_level_apart),
        cmocka_unit_test(a_call_chart_follows_the_event_and_the_threads_chosen),
        cmocka_unit_test(threads_add_up_their_states_within_the_window),
        cmocka_unit_test(durations_are_those_of_the_calls_that_count),
        cmocka_unit_test(samples_have_no_durations),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
