// Work in the background: keys typed ahead, cancelling, writing, watching, and a profile that grows.
#include "prowl/tui/input/dispatch.h"
#include "prowl/tui/loading.h"
#include "support/screen.h"
#include "support/test.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#define SITE "tests/data/screen/site.callgrind"

static const char *type_ahead(struct screen *screen, const char *keys) {
    for (struct span rest = span_of(keys); rest.length;)
        explorer_key(screen->explorer, (struct keystroke){.key = key_take(&rest)});
    return screen_text(screen);
}

// Columns are as wide as the widest cell that has been on the screen.
static const char *squeezed(const char *text) {
    const char *words = "";
    for (struct span rest = span_of(text), word; (word = span_take_word(&rest)).length;)
        words = formatted("%s %.*s", words, (int)word.length, word.data);
    return words;
}

TEST(keys_typed_ahead_mean_what_they_would_one_at_a_time) {
    static const char *const stories[] = {
        "jx<Tab><Enter><Enter>j",
        "/e<Enter>n<Tab><Tab><Enter>K",
        "sssj<Enter>jj<Enter><C-o>",
        "ej<Enter>jb<Enter>j",
        "2gtzRG1gt<Enter>a",
        "G3gtj<Enter>5gtl<Enter>",
        "&a<Enter>jxu<C-r>6gtjj<Enter>",
        ":hide parse<Enter>:function alloc<Enter><Tab>j<Enter>",
        "4gt<Tab>jgtgTgTgTgT<C-w>j",
    };
    static const char *const profiles[] = {SITE, "tests/data/stacks/perf-threads.txt.gz",
                                           "tests/data/qml/gallery-creator.qzt"};
    for (size_t i = 0; i < COUNT_OF(stories) * COUNT_OF(profiles); i++) {
        const char *story = stories[i % COUNT_OF(stories)], *profile = profiles[i / COUNT_OF(stories)];
        struct screen *slow = SCREEN(100, 30, profile),
                      *fast = SCREEN(100, 30, "-j", i % 2 ? "1" : "0", profile);
        screen_keys(slow, story);
        type_ahead(fast, story);
        assert_string_equal(screen_line(fast, 0), screen_line(slow, 0));
        assert_int_equal(fast->explorer->query.function, slow->explorer->query.function);
        assert_string_equal(squeezed(screen_cursor(fast)), squeezed(screen_cursor(slow)));
        screen_close(slow);
        screen_close(fast);
    }
}

TEST(a_thread_stays_the_only_one_when_a_reload_brings_another) {
    static const char first[] =
        "app 1 1.0: 10 cycles:\n\t1 one (/app)\n\napp 2 1.1: 20 cycles:\n\t2 two (/app)\n\n";
    struct screen *screen = SCREEN(100, 24, "--thread=1", scratch_file("threads", first));
    assert_contains(screen_line(screen, 0), "cycles 10 ");
    scratch_file("threads", formatted("app 3 0.9: 40 cycles:\n\t3 three (/app)\n\n%s", first));
    assert_contains(screen_keys(screen, "R"), "parts 1/3");
    assert_contains(screen_line(screen, 0), "cycles 10 ");
    screen_close(screen);
}

TEST(rows_written_from_the_source_pane_are_those_of_the_report) {
    struct screen *screen = SCREEN(100, 24, "-f", "render", SITE);
    screen_keys(screen, formatted("<Enter>:write %s<Enter>", scratch_path("lines.tsv")));
    assert_string_equal(file_content(scratch_path("lines.tsv")).data,
                        output_of(PROWL("--report=source", "--format=tsv", "-f", "render", SITE)));
    screen_close(screen);
}

// It takes one look to see a change, and another to see it hold still.
static const char *watch(struct screen *screen) {
    explorer_watch(screen->explorer);
    explorer_watch(screen->explorer);
    return screen_text(screen);
}

TEST(a_watched_file_may_be_removed_and_written_again) {
    const char *path = scratch_file("watched", "main;old 5\n");
    struct screen *screen = SCREEN(100, 24, "--watch", path);
    assert_int_equal(unlink(path), 0);
    assert_contains(watch(screen), "old");
    scratch_file("watched", "main;fresh 77\n");
    assert_contains(watch(screen), "fresh");
    screen_close(screen);
}

TEST(what_is_written_into_a_watched_directory_is_not_loaded) {
    scratch_file("dumps/first", "main;work 123\n");
    struct screen *screen = SCREEN(100, 24, "--watch", scratch_path("dumps"));
    screen_keys(screen, formatted(":write %s<Enter>", scratch_path("dumps/copy.folded")));
    assert_string_equal(file_content(scratch_path("dumps/copy.folded")).data, "main;work 123\n");
    watch(screen);
    screen_keys(screen, "R");
    assert_contains(screen_line(screen, 0), " 123 ");
    screen_close(screen);
}

TEST(escape_cancels_a_reload_and_the_old_figures_stay_in_use) {
    const char *path = scratch_file("turning", "main;one 5\nmain;two 3\n");
    struct screen *screen = SCREEN(100, 24, path);
    assert_int_equal(unlink(path), 0);
    assert_int_equal(mkfifo(path, 0600), 0);
    int silent = open(path, O_RDWR | O_CLOEXEC);
    screen_press_until(screen, "R", "reloading (Esc cancels)");
    screen_press_until(screen, "j", "Functions 2/3");
    assert_contains(screen_keys(screen, "<Esc>"), "cancelled");
    assert_contains(screen_cursor(screen), "two");
    close(silent);
    screen_close(screen);
}

TEST(a_filter_that_gives_up_leaves_the_figures_as_they_were) {
    const char *stacks = scratch_file("long", "main;aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaab 5\n");
    struct screen *screen = SCREEN(160, 24, stacks);
    screen_keys(screen, ":hide ^(a*)*\\1(a*)*\\2$<Enter>");
    assert_contains(screen_line(screen, -1), "^(a*)*");
    assert_int_equal(screen->explorer->result->selection.filters.count, 0);
    assert_contains(screen_keys(screen, "u"), "nothing to undo");
    screen_close(screen);
}

struct stream {
    struct screen *screen;
    int writer;
};

static void feed(const struct stream *stream, const char *text) {
    assert_int_equal(write(stream->writer, text, strlen(text)), strlen(text));
}

static struct stream open_stream(const char *name, const char *option, const char *start) {
    assert_int_equal(mkfifo(scratch_path(name), 0600), 0);
    struct stream stream = {.writer = open(scratch_path(name), O_RDWR | O_CLOEXEC)};
    feed(&stream, start);
    stream.screen = SCREEN(120, 24, option, scratch_path(name));
    return stream;
}

TEST(a_growing_profile_keeps_the_cursor_and_the_folds_and_can_be_paused) {
    struct stream stream = open_stream("growing", "--absolute", "main;a;deep 50\nmain;b;inner 30\n");
    struct screen *screen = stream.screen;
    assert_contains(screen_line(screen, -1), "live");
    screen_keys(screen, "2gtzRG");
    assert_contains(screen_cursor(screen), "inner");
    feed(&stream, "first 1\nmain;b;inner 100\n");
    screen_press_until(screen, "", "samples 181");
    assert_contains(screen_cursor(screen), "inner");
    assert_contains(screen_cursor(screen), "130");
    assert_contains(screen_text(screen), "deep");

    assert_contains(screen_keys(screen, "P"), "paused");
    feed(&stream, "main;late 19\n");
    close(stream.writer);
    while (screen->explorer->duties[DUTY_LOADING])
        job_queue_collect(screen->explorer->jobs, -1);
    assert_contains(screen_text(screen), "samples 181");
    assert_contains(screen_keys(screen, "P"), "samples 200");
    assert_lacks(screen_line(screen, -1), "live");
    screen_close(screen);
}

TEST(advice_that_takes_more_samples_is_given_once_and_leaves_the_state_in_sight) {
    struct stream stream = open_stream("advised", "--absolute", "app 1 1.0: 10 cycles:\n\t1 work (/app)\n\n");
    feed(&stream, "app 1 2.0: 90 cycles:\n\t2 [unknown] (/tmp/perf-1.map)\n\n");
    screen_press_until(stream.screen, "", "90% of the cost has no symbol");
    assert_contains(screen_line(stream.screen, -1), "live");
    feed(&stream, "app 1 3.0: 20 cycles:\n\t1 work (/app)\n\n");
    screen_press_until(stream.screen, "", "75% of the cost has no symbol");
    feed(&stream, "app 1 4.0: 30 cycles:\n\t1 work (/app)\n\n");
    screen_press_until(stream.screen, "j", "cycles 150 ");
    assert_lacks(screen_text(stream.screen), "has no symbol");
    screen_close(stream.screen);
    close(stream.writer);
}

TEST(a_zoom_and_a_fixed_window_stay_as_samples_come) {
    static const char sample[] = "app 1 %s: %d cycles:\n\t1 %s (/app)\n\t2 main (/app)\n\n";
    struct stream stream = open_stream(
        "fixed", "--range=..2s",
        formatted("%s%s", formatted(sample, "1.0", 30, "large"), formatted(sample, "1.5", 10, "small")));
    screen_press_until(stream.screen, "", "cycles 40 ");
    assert_contains(screen_keys(stream.screen, "3gtggjl<Enter>"), "zoomed to 25.0%");
    feed(&stream,
         formatted("%s%s", formatted(sample, "2.5", 60, "small"), formatted(sample, "9.0", 900, "late")));
    screen_press_until(stream.screen, "", "zoomed to 70.0%");
    assert_contains(screen_line(stream.screen, 0), "cycles 100 ");
    screen_close(stream.screen);
    close(stream.writer);
}

TEST(a_window_follows_the_newest_samples) {
    struct stream stream =
        open_stream("timed", "--last=2s",
                    "app 1 1.0: 10 cycles:\n\t1 early (/app)\n\napp 1 2.0: 20 cycles:\n\t1 early (/app)\n\n");
    screen_press_until(stream.screen, "", "cycles 30 ");
    feed(&stream, "app 1 8.0: 300 cycles:\n\t2 late (/app)\n\napp 1 9.0: 400 cycles:\n\t2 late (/app)\n\n");
    screen_press_until(stream.screen, "", "cycles 700 ");
    assert_lacks(screen_text(stream.screen), "early");
    feed(&stream, "app 1 99.0: 5 cycles:\n\t2 late (/app)\n\n");
    screen_press_until(stream.screen, "", "cycles 5 ");
    assert_contains(screen_text(stream.screen), "├90s");
    assert_lacks(screen_text(stream.screen), "├0s");
    assert_contains(screen_keys(stream.screen, ":range<Enter>"), "├0s");
    screen_close(stream.screen);
    close(stream.writer);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(keys_typed_ahead_mean_what_they_would_one_at_a_time),
        cmocka_unit_test(a_thread_stays_the_only_one_when_a_reload_brings_another),
        cmocka_unit_test(rows_written_from_the_source_pane_are_those_of_the_report),
        cmocka_unit_test(a_watched_file_may_be_removed_and_written_again),
        cmocka_unit_test(what_is_written_into_a_watched_directory_is_not_loaded),
        cmocka_unit_test(escape_cancels_a_reload_and_the_old_figures_stay_in_use),
        cmocka_unit_test(a_filter_that_gives_up_leaves_the_figures_as_they_were),
        cmocka_unit_test(a_growing_profile_keeps_the_cursor_and_the_folds_and_can_be_paused),
        cmocka_unit_test(advice_that_takes_more_samples_is_given_once_and_leaves_the_state_in_sight),
        cmocka_unit_test(a_zoom_and_a_fixed_window_stay_as_samples_come),
        cmocka_unit_test(a_window_follows_the_newest_samples),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
