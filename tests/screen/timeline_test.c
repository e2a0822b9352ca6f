#include "support/screen.h"
#include "support/test.h"
#include "support/traces.h"

enum { GUTTER = 17, FIRST_TRACK = 3 };

// At 68 columns the frames trace has 20 ms to a column. Without colours, boxes have outlines.
static struct screen *open_timeline(const char *path) {
    struct screen *screen = SCREEN(68, 24, path);
    screen->explorer->canvas.coloured = false;
    screen_keys(screen, "4gt");
    return screen;
}

// The line under the tracks, after some keys; in a scheduler trace, the second of two.
static const char *after(struct screen *screen, const char *keys) {
    screen_keys(screen, keys);
    struct area area = screen->explorer->tabs[TAB_TIMELINE].panels[SLOT_MAIN]->area;
    return screen_line(screen, area.y + area.height - 1);
}

TEST(the_tab_opens_on_the_longest_call_of_the_selected_function) {
    struct screen *screen = open_timeline(frames_trace());
    assert_contains(screen_text(screen),
                    " 20.0 ms/col     ├0s───────├200ms────├400ms────├600ms────├800ms─────\n"
                    "▾ui (1)          [frame───]     [─]       [frame─────────]    [fr…]\n"
                    "                  [──]                    ┊[layout─][pa…]\n"
                    "                                          ┊ [text]\n"
                    " ui (1) marks                ◆click       ┊              ◆warning:…\n"
                    " fetch (1) async             [fetch─────] ┊\n"
                    "▾heap used (1)                            ┊    ▇▇▇▇▇▇▇▇▇▇▇▇\n"
                    "           2,000      ▄▄▄▄▄▄▄▄▄▄▄▄▄▄▄▄▄▄▄▄▄▄▄▄▄████████████▁▁▁▁▁▁▁▁▁\n");
    assert_string_equal(after(screen, ""), " frame  310 ms  self 40.0 ms  at 500ms");
    screen_close(screen);
}

TEST(keys_step_to_neighbours_parents_and_children) {
    struct screen *screen = open_timeline(frames_trace());
    assert_contains(after(screen, "gj"), "layout  180 ms");
    assert_contains(after(screen, "w"), "paint  90.0 ms");
    assert_contains(after(screen, "2b"), "layout  80.0 ms");
    assert_contains(after(screen, "gk"), "frame  200 ms");
    screen_keys(screen, "b");
    assert_contains(screen_line(screen, -1), "nothing earlier");
    assert_contains(after(screen, "]c"), "frame  60.0 ms");
    assert_contains(after(screen, "gl"), "frame  310 ms");
    assert_contains(after(screen, "gh"), "text  120 ms");
    screen_close(screen);
}

TEST(the_selected_function_carries_to_the_calls_tab_and_back) {
    struct screen *screen = open_timeline(frames_trace());
    screen_keys(screen, "gjw<Enter>");
    assert_contains(screen_cursor(screen), "paint");
    assert_contains(after(screen, "<C-o>"), "paint  90.0 ms");
    assert_contains(after(screen, "1gt/layout<Enter>4gt"), "layout  180 ms");
    screen_close(screen);
}

TEST(a_slice_or_a_selection_becomes_the_window) {
    struct screen *screen = open_timeline(frames_trace());
    screen_keys(screen, "gjgw");
    assert_int_equal(screen->explorer->result->selection.window.from, 520000000);
    assert_int_equal(screen->explorer->result->selection.window.to, 700000000);
    assert_contains(after(screen, "0v4l"), "Selection  100 ms  0s..100ms");
    screen_keys(screen, "<Enter>");
    assert_int_equal(screen->explorer->result->selection.window.to, 100000000);
    screen_keys(screen, "<Esc>");
    assert_true(window_is_all(screen->explorer->result->selection.window));
    screen_close(screen);
}

TEST(zoom_goes_from_the_whole_trace_to_nanoseconds_and_fit_goes_back) {
    struct screen *screen = open_timeline(frames_trace());
    assert_contains(screen_keys(screen, "99+"), "1 ns/col");
    assert_contains(screen_line(screen, 2), "├499.99998ms────────├500ms");
    assert_contains(screen_keys(screen, "="), "6.90 ms/col");
    assert_contains(screen_cursor(screen), "[frame──");
    assert_contains(screen_keys(screen, "="), "20.0 ms/col");
    screen_close(screen);
}

TEST(tracks_fold_and_hide_but_one_always_stays) {
    struct screen *screen = open_timeline(frames_trace());
    assert_lacks(screen_keys(screen, "za"), "[layout");
    assert_contains(screen_keys(screen, "/text<Enter>"), "[layout");
    assert_contains(screen_keys(screen, "xxxxxx"), "(3 hidden)");
    assert_contains(screen_line(screen, FIRST_TRACK), "heap used");
    assert_contains(screen_keys(screen, "X"), "[layout");
    screen_close(screen);
}

TEST(a_search_moves_as_it_is_typed_and_goes_back_if_given_up) {
    struct screen *screen = open_timeline(frames_trace());
    assert_contains(after(screen, "/pa"), "paint  90.0 ms");
    assert_contains(after(screen, "<Esc>"), "frame  310 ms");
    assert_contains(after(screen, "/layout<Enter>n"), "layout  80.0 ms");
    assert_contains(after(screen, "/heap<Enter>"), "heap used (1)");
    screen_close(screen);
}

TEST(samples_have_a_call_chart_that_is_called_an_estimate) {
    struct screen *screen = SCREEN(80, 24, "tests/data/stacks/perf-threads.txt.gz");
    assert_contains(after(screen, "4gt/^decode<Enter>gk"), "worker  about ");
    assert_contains(screen_keys(screen, "K"), "estimated from samples");
    screen_close(screen);
}

TEST(a_counter_shows_its_value_at_the_cursor) {
    struct screen *screen = open_timeline(frames_trace());
    assert_contains(after(screen, "G0"), "heap used (1)  -  at 0s");
    assert_contains(after(screen, "2w"), "8,000  at 600ms");
    assert_contains(after(screen, "w"), "0.5  at 850ms");
    screen_close(screen);
}

TEST(details_have_exact_times_and_the_functions_durations) {
    struct screen *screen = open_timeline(frames_trace());
    const char *text = screen_keys(screen, "K");
    assert_contains(text, "310 ms (310,000,000 ns)");
    assert_contains(text, "Median      150 ms");
    screen_close(screen);
}

TEST(the_longest_binding_is_a_search_away) {
    struct screen *screen = SCREEN(80, 24, "tests/data/qml/dashboard-creator.qzt");
    assert_contains(after(screen, "4gt/^binding<Enter>gm"), "binding average (main.qml:13)  6.46 ms");
    assert_contains(after(screen, "0D&binding<Enter><Enter>"), "binding average (main.qml:13)  6.46 ms");
    screen_close(screen);
}

TEST(the_message_list_and_the_timeline_follow_each_other) {
    struct screen *screen = SCREEN(80, 24, "tests/data/qml/dashboard-creator.qzt");
    assert_contains(after(screen, "4gt<Tab>a/tick 8<Enter>"), "warning: alarm at tick 8");
    screen_keys(screen, "<Enter>b");
    assert_contains(screen_emphasised(screen, STYLE_CHOSEN), "clicked at 50,90");
    screen_close(screen);
}

TEST(a_scheduler_trace_opens_on_its_runners_and_waits) {
    struct screen *screen = SCREEN(100, 24, scheduler_trace());
    assert_contains(screen_line(screen, 0), "lasts 100 ms");
    // worker runs for 30 and 20 ms, disk for 10 and 20, and audio for 10.
    assert_contains(screen_line(screen, FIRST_TRACK + 2), "worker (10) 50.0 ms");
    assert_contains(screen_line(screen, FIRST_TRACK + 3), "disk (30)   30.0 ms");
    assert_contains(screen_line(screen, FIRST_TRACK + 4), "audio (20)  10.0 ms");
    assert_contains(after(screen, ""), "running  ~ runnable  · sleeping  ! uninterruptible");
    assert_contains(screen_text(screen), "Waits 2  (also threads)");
    assert_contains(screen_keys(screen, "a"), "Threads 3  (also waits)");
    screen_close(screen);
}

TEST(a_wait_names_its_holder_and_leads_there_and_back) {
    struct screen *screen = SCREEN(80, 24, scheduler_trace());
    const char *wait =
        "runnable  10.0 ms  at 30ms  audio (20) held CPU 0 for 10.0 ms\n prio 120  pre-empted by audio (20)";
    assert_contains(screen_keys(screen, "<Tab>/worker<Enter><Enter>"), wait);
    assert_contains(screen_keys(screen, "<Enter>"),
                    "running  10.0 ms  at 30ms  on CPU 0\n prio 120  then sleeping");
    assert_contains(screen_line(screen, 1), "audio (20) state");
    assert_contains(screen_keys(screen, "<Enter>"), "audio  10.0 ms");
    assert_contains(screen_line(screen, 1), "CPU 0");
    assert_contains(screen_keys(screen, "<C-o><C-o>"), wait);
    assert_contains(screen_keys(screen, "<Tab>/disk<Enter><Enter>"),
                    "at 70ms  nothing seen on CPU 1\n prio 120  was uninterruptible  woken by interrupt");
    screen_keys(screen, "<Enter>");
    assert_contains(screen_line(screen, -1), "no thread is known");
    screen_close(screen);
}

TEST(slow_frames_are_listed_and_a_key_away) {
    struct screen *screen = SCREEN(80, 24, "tests/data/qml/recursion-qt6.4.qtd.gz");
    assert_contains(screen_keys(screen, "]f"), "Frames 7  2 over 25 ms");
    assert_contains(after(screen, ""), "slow frame  25.5 ms  at 97.9ms  2.68 ms in js table");
    assert_contains(after(screen, "]f"), "slow frame  26.7 ms");
    assert_contains(screen_emphasised(screen, STYLE_CHOSEN), "26.7 ms");
    assert_contains(after(screen, "[f"), "slow frame  25.5 ms");
    assert_contains(after(screen, "j"), "signal ");
    screen_close(screen);
}

TEST(each_image_has_its_row_and_counters_have_units) {
    struct screen *screen = SCREEN(120, 50, "tests/data/qml/gallery-qt6.4.qtd.gz");
    const char *text = screen_keys(screen, "4gta");
    assert_contains(text, "missing.png failed");
    assert_contains(text, "\n logo.png ");
    assert_contains(text, " MiB ");
    assert_contains(text, "Pixmaps ");
    screen_close(screen);
}

TEST(a_handler_stands_for_its_expression) {
    struct screen *screen = SCREEN(160, 50, "tests/data/qml/recursion-qt6.4.qtd.gz");
    assert_lacks(screen_text(screen), "expression for");
    const char *total = screen_line(screen, 0);
    assert_contains(screen_keys(screen, ":set nomerge-twins<Enter>"), "js expression for onTriggered");
    assert_string_equal(screen_line(screen, 0), total);
    screen_close(screen);
}

// In the first half second, each millisecond has one call of "rare", which is the longest, and seven of
// "often", which take twice its time. The second half has only "alone".
TEST(a_run_of_columns_is_labelled_with_what_takes_most_of_its_time) {
    struct text json = {0};
    for (int us = 0; us < 1000000; us += 100)
        if (us % 1000 <= 700)
            text_addf(&json, "%c{\"ph\":\"X\",\"name\":\"%s\",\"pid\":1,\"ts\":%d,\"dur\":%d}\n",
                      us ? ',' : '[',
                      us >= 500000       ? "alone"
                      : us % 1000 == 700 ? "rare"
                                         : "often",
                      us, us % 1000 == 700 ? 280 : 90);
    struct screen *screen = open_timeline(scratch_file("crowd.json", json.data));
    text_free(&json);
    assert_contains(screen_line(screen, FIRST_TRACK), "█~often█");
    assert_contains(screen_line(screen, FIRST_TRACK), "█alone█");
    screen_close(screen);
}

static const char *tenants_trace(void) {
    return scratch_file(
        "tenants.json",
        "[{\"ph\":\"X\",\"name\":\"serve\",\"pid\":1,\"ts\":0,\"dur\":400000,\"args\":{\"tenant\":\"acme\"}},"
        "\n"
        "{\"ph\":\"X\",\"name\":\"query\",\"pid\":1,\"ts\":0,\"dur\":300000},\n"
        "{\"ph\":\"i\",\"name\":\"info: hello\",\"pid\":1,\"ts\":10,\"args\":{\"tenant\":\"acme\"}},\n"
        "{\"ph\":\"i\",\"name\":\"warning: late\",\"pid\":1,\"ts\":700000,\"args\":{\"tenant\":\"zeta\"}},\n"
        "{\"ph\":\"X\",\"name\":\"serve\",\"pid\":1,\"ts\":500000,\"dur\":350000,\"args\":{\"tenant\":"
        "\"zeta\"}}]\n");
}

TEST(arguments_are_shown_searched_and_narrow_the_tracks) {
    struct screen *screen = open_timeline(tenants_trace());
    assert_contains(after(screen, "/zeta<Enter>"), "serve  350 ms  at 500ms  tenant: zeta");
    assert_contains(after(screen, "<C-o>"), "at 0s");
    const char *text = screen_keys(screen, ":label tenant=zeta<Enter>");
    assert_lacks(text, "[query");
    assert_lacks(text, "hello");
    assert_contains(text, "warning  ");
    assert_contains(screen_keys(screen, "u"), "[query");
    screen_close(screen);
}

TEST(the_report_of_slices_obeys_labels_and_the_function) {
    const char *all =
        output_of(PROWL("--report=slices", "--format=tsv", "--label=tenant=acme", tenants_trace()));
    assert_string_equal(columns_of(all, "name start"), "serve|0\nquery|0\ninfo: hello|10000\n");
    const char *calls = output_of(
        PROWL("--report=slices", "--format=tsv", "--label=tenant=zeta", "-f", "serve", tenants_trace()));
    assert_string_equal(columns_of(calls, "name start"), "serve|500000000\n");
}

TEST(idle_time_is_no_box_and_not_the_first_selection) {
    struct screen *screen = SCREEN(
        80, 24,
        scratch_file("idle.cpuprofile",
                     "{\"nodes\":[{\"id\":1,\"callFrame\":{\"functionName\":\"(root)\"},\"children\":[2,3]},"
                     "{\"id\":2,\"callFrame\":{\"functionName\":\"(idle)\"}},{\"id\":3,\"callFrame\":{"
                     "\"functionName\":\"work\"}}],"
                     "\"startTime\":0,\"endTime\":5000,\"samples\":[2,2,2,3,3],\"timeDeltas\":[0,1000,1000,"
                     "1000,1000]}"));
    assert_contains(screen_cursor(screen), "work");
    screen_keys(screen, "4gt");
    assert_contains(screen_line(screen, FIRST_TRACK), "········▏work");
    screen_close(screen);
}

TEST(the_mouse_picks_a_slice_and_drags_a_window) {
    struct screen *screen = open_timeline(frames_trace());
    screen_mouse(screen, MOUSE_PRESS, GUTTER + 36, FIRST_TRACK + 1);
    assert_contains(after(screen, ""), "paint  90.0 ms");
    screen_mouse(screen, MOUSE_DRAG, GUTTER + 39, FIRST_TRACK + 1);
    screen_mouse(screen, MOUSE_RELEASE, GUTTER + 39, FIRST_TRACK + 1);
    assert_int_equal(screen->explorer->result->selection.window.from, 720000000);
    assert_int_equal(screen->explorer->result->selection.window.to, 800000000);
    screen_close(screen);
}

TEST(a_reload_keeps_the_place) {
    struct screen *screen = open_timeline(frames_trace());
    assert_contains(after(screen, "gjw++R"), "paint  90.0 ms");
    assert_contains(screen_text(screen), "5.00 ms/col");
    screen_close(screen);
}

TEST(a_profile_without_a_clock_says_so) {
    struct screen *screen = SCREEN(80, 24, "tests/data/stacks/shop.folded");
    assert_contains(screen_keys(screen, "4gtjlw+=x/a<Enter>gm<Enter>"), "no timestamps");
    screen_close(screen);
}

TEST(a_stack_of_100000_frames_draws_and_takes_no_rows_elsewhere) {
    struct text json = {0};
    text_add(&json, "[{\"ph\":\"X\",\"name\":\"late\",\"pid\":1,\"ts\":900000,\"dur\":100000}");
    for (int depth = 0; depth < 100000; depth++)
        text_addf(&json, ",{\"ph\":\"X\",\"name\":\"f\",\"pid\":1,\"ts\":%d,\"dur\":%d}\n", depth,
                  300000 - 2 * depth);
    text_add(&json, ",{\"ph\":\"X\",\"name\":\"other\",\"pid\":2,\"ts\":900000,\"dur\":100000}]");
    struct screen *screen = open_timeline(scratch_file("deep.json", json.data));
    text_free(&json);
    assert_contains(after(screen, "gh"), "f  100 ms  at 0.100s");
    assert_contains(screen_keys(screen, "gg/late<Enter>="), "[other");
    screen_close(screen);
}

TEST(ascii_needs_no_other_characters) {
    struct screen *screen = SCREEN(80, 24, "--ascii", "tests/data/qml/gallery-creator.qzt");
    const char *const stories[] = {"tv9l<Enter>", "4gt", "v9l", "G"};
    for (size_t i = 0; i < COUNT_OF(stories); i++)
        for (const char *text = screen_keys(screen, stories[i]); *text; text++)
            assert_in_range(*text, 1, 126);
    screen_close(screen);
}

TEST(every_key_works_at_every_small_size) {
    const char *const files[] = {frames_trace(), scheduler_trace(),
                                 "tests/data/callgrind/combined.callgrind"};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        struct screen *screen = SCREEN(80, 24, files[i]);
        for (int size = 1; size < 14; size++) {
            screen_resize(screen, 1 + (size - 1) * size % 47, size);
            screen_keys(screen, "1gttl+vl=<Enter>t<Esc>t4gtjl+>vl=<Enter>wgjgkGzMkzRxX<C-f>L<Esc>");
        }
        assert_contains(screen_resize(screen, 80, 24), "Timeline");
        screen_close(screen);
    }
}

TEST(a_stray_deep_sample_gets_rows_only_when_zoomed_in_on) {
    struct text samples = {0};
    for (int i = 0; i < 1000; i++) {
        text_addf(&samples, "app 1 10.%03d000: 1000000 cpu-clock:\n", i);
        for (int depth = i == 500 ? 12 : 0; depth > 0; depth--)
            text_addf(&samples, "\t%d0 deep%d (app)\n", depth, depth);
        text_addf(&samples, "\t1 main (app)\n\nother 2 10.%03d000: 1000000 cpu-clock:\n\t2 idle (app)\n\n",
                  i);
    }
    struct screen *screen = open_timeline(scratch_file("stray.perf", samples.data));
    assert_int_equal(screen_find(screen, "other (2)  ").y, FIRST_TRACK + 4);
    assert_contains(screen_keys(screen, "/deep12<Enter>="), "deep11");
    text_free(&samples);
    screen_close(screen);
}

TEST(perf_sched_without_stacks_opens_on_the_timeline) {
    struct screen *screen = SCREEN(
        80, 24,
        scratch_file("sched.txt", " a 10 [000] 1.000000: sched:sched_switch: a:10 [120] R ==> b:20 [120]\n"
                                  " b 20 [000] 1.010000: sched:sched_switch: b:20 [120] S ==> a:10 [120]\n"));
    assert_contains(screen_line(screen, 1), "Timeline");
    assert_contains(screen_text(screen), "CPU 0");
    screen_close(screen);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_tab_opens_on_the_longest_call_of_the_selected_function),
        cmocka_unit_test(keys_step_to_neighbours_parents_and_children),
        cmocka_unit_test(the_selected_function_carries_to_the_calls_tab_and_back),
        cmocka_unit_test(a_slice_or_a_selection_becomes_the_window),
        cmocka_unit_test(zoom_goes_from_the_whole_trace_to_nanoseconds_and_fit_goes_back),
        cmocka_unit_test(tracks_fold_and_hide_but_one_always_stays),
        cmocka_unit_test(a_search_moves_as_it_is_typed_and_goes_back_if_given_up),
        cmocka_unit_test(samples_have_a_call_chart_that_is_called_an_estimate),
        cmocka_unit_test(a_counter_shows_its_value_at_the_cursor),
        cmocka_unit_test(details_have_exact_times_and_the_functions_durations),
        cmocka_unit_test(the_longest_binding_is_a_search_away),
        cmocka_unit_test(the_message_list_and_the_timeline_follow_each_other),
        cmocka_unit_test(a_scheduler_trace_opens_on_its_runners_and_waits),
        cmocka_unit_test(a_wait_names_its_holder_and_leads_there_and_back),
        cmocka_unit_test(slow_frames_are_listed_and_a_key_away),
        cmocka_unit_test(each_image_has_its_row_and_counters_have_units),
        cmocka_unit_test(a_handler_stands_for_its_expression),
        cmocka_unit_test(a_run_of_columns_is_labelled_with_what_takes_most_of_its_time),
        cmocka_unit_test(arguments_are_shown_searched_and_narrow_the_tracks),
        cmocka_unit_test(the_report_of_slices_obeys_labels_and_the_function),
        cmocka_unit_test(idle_time_is_no_box_and_not_the_first_selection),
        cmocka_unit_test(the_mouse_picks_a_slice_and_drags_a_window),
        cmocka_unit_test(a_reload_keeps_the_place),
        cmocka_unit_test(a_profile_without_a_clock_says_so),
        cmocka_unit_test(a_stack_of_100000_frames_draws_and_takes_no_rows_elsewhere),
        cmocka_unit_test(ascii_needs_no_other_characters),
        cmocka_unit_test(every_key_works_at_every_small_size),
        cmocka_unit_test(a_stray_deep_sample_gets_rows_only_when_zoomed_in_on),
        cmocka_unit_test(perf_sched_without_stacks_opens_on_the_timeline),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
