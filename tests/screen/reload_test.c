// Reloading files that have become something else, with every pane open.
#include "support/screen.h"
#include "support/test.h"

#define TIMED "tests/data/stacks/perf-threads.txt.gz"
#define DUMPS "tests/data/callgrind/combined.callgrind"

static const char *profile_from(const char *sample) {
    return scratch_bytes("profile", file_content(sample));
}

TEST(no_pane_holds_on_to_the_old_profile) {
    static const char *const samples[] = {
        "tests/data/callgrind/cycles.callgrind",
        "tests/data/qml/dashboard-creator.qzt",
        "tests/data/traces/preempt.ftrace",
        DUMPS,
        TIMED,
        "tests/data/stacks/shop.folded",
        "tests/data/callgrind/instr-jumps.callgrind",
    };
    // Each leaves a cursor, a zoom, a search, a group or an overlay behind.
    static const char *const places[] = {
        "1gtG<Enter>jma",
        "1gt<C-w>kbb<Enter>/a<Enter>",
        "2gtzRG/a<Enter>",
        "3gtjj<Enter>",
        "4gtGwwv",
        "5gtlj",
        "6gtG",
        "1gtt$v",
        "1gtp",
        ":slices<Enter>G",
        ":lines<Enter>jK",
    };
    struct screen *screen = SCREEN(120, 40, profile_from(samples[0]));
    for (size_t i = 0; i < 2 * COUNT_OF(places); i++) {
        screen_keys(screen, places[i % COUNT_OF(places)]);
        profile_from(samples[(i + 1) % COUNT_OF(samples)]);
        screen_keys(screen, "RjK1gtjgtjgtjgtjgtjgtj'a<C-o>");
        assert_contains(screen_line(screen, 0), "profile");
    }
    screen_close(screen);
}

TEST(the_strip_suits_the_new_profile) {
    struct screen *screen = SCREEN(100, 24, profile_from(TIMED));
    assert_contains(screen_keys(screen, "t"), "/col");
    profile_from(DUMPS);
    assert_lacks(screen_keys(screen, "R"), "/col");
    assert_contains(screen_line(screen, 1), "Parts");
    profile_from(TIMED);
    assert_contains(screen_keys(screen, "R"), "/col");
    screen_close(screen);
}

TEST(the_function_named_on_the_command_line_may_have_gone) {
    struct screen *screen = SCREEN(100, 24, "-f", "slow", scratch_file("stacks", "main;slow 9\nmain 1\n"));
    scratch_file("stacks", "main;quick 2\nmain 1\n");
    assert_contains(screen_keys(screen, "R"), "reloaded");
    assert_contains(screen_cursor(screen), "quick");
    screen_close(screen);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_pane_holds_on_to_the_old_profile),
        cmocka_unit_test(the_strip_suits_the_new_profile),
        cmocka_unit_test(the_function_named_on_the_command_line_may_have_gone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
